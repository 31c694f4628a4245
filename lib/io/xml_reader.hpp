#pragma once

#include <filesystem>
#include <string_view>

namespace followspot {

// The attributes of one element, with errors that name them.
class XmlAttributes {
 public:
  // Both lists end with a null.
  XmlAttributes(const char** names, const char** values) : names_(names), values_(values) {}

  // Empty if there is none of that name.
  std::string_view text(std::string_view name) const;
  bool flag(std::string_view name) const;
  float coordinate(std::string_view name) const;
  int64_t whole(std::string_view name, int64_t high) const;

 private:
  const char **names_, **values_;
};

// Is told of a document's elements, in order.
class XmlHandler {
 public:
  virtual ~XmlHandler() = default;
  virtual void open(std::string_view element, const XmlAttributes& attributes) = 0;
  // `text` is what came just before the closing tag.
  virtual void close(std::string_view element, std::string_view text) = 0;
};

// Whatever the handler throws gets the file's name and the line's number. Entities that a document defines
// are never expanded.
void read_xml(const std::filesystem::path& path, XmlHandler& handler);

// These throw unless all the text is one such number. `name` is for the error.
float parse_coordinate(std::string_view text, std::string_view name);
int64_t parse_whole(std::string_view text, std::string_view name, int64_t low, int64_t high);

}  // namespace followspot
