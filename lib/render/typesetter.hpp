#pragma once

#include <memory>
#include <string>

#include "render/drawing.hpp"

namespace followspot {

// Sets single lines of plain text, in any script that an installed font has, and keeps the recent ones.
class Typesetter {
 public:
  Typesetter();
  ~Typesetter();
  Typesetter(const Typesetter&) = delete;
  Typesetter& operator=(const Typesetter&) = delete;

  // Takes a Pango font description, such as "Ubuntu Bold 28".
  void set_font(const std::string& description);
  // The size in that description, or 0.
  float font_size() const;

  // `size` is the font's, in pixels. Text that is wider than `max_width` ends in an ellipsis.
  std::shared_ptr<const Mask> set(const std::string& text, int size, int max_width);

  // The contents of the file that the font was found in. Other scripts may come from other files.
  std::string font_file() const;

  size_t cached_bytes() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace followspot
