#include "io/xml_reader.hpp"

#include "core/error.hpp"
#include "core/owned.hpp"
#include "core/text.hpp"
#include "io/line_reader.hpp"
#include "io/value_text.hpp"

namespace followspot {
namespace {

constexpr int max_nesting = 32;

struct Reading {
  XmlHandler& handler;
  std::string text;
  int depth = 0;
};

// No exception may pass through GLib.
void guarded(gpointer data, GError** error, auto work) {
  try {
    work(*static_cast<Reading*>(data));
  } catch (const std::exception& problem) {
    g_set_error_literal(error, G_MARKUP_ERROR, G_MARKUP_ERROR_INVALID_CONTENT, problem.what());
  }
}

void on_open(GMarkupParseContext*, const char* element, const char** names, const char** values,
             gpointer data, GError** error) {
  guarded(data, error, [&](Reading& reading) {
    if (++reading.depth > max_nesting) throw Error("it is nested more than {} deep", max_nesting);
    reading.text.clear();
    reading.handler.open(element, {names, values});
  });
}

void on_close(GMarkupParseContext*, const char* element, gpointer data, GError** error) {
  guarded(data, error, [&](Reading& reading) {
    --reading.depth;
    reading.handler.close(element, trimmed(reading.text, " \t\n"));
    reading.text.clear();
  });
}

void on_text(GMarkupParseContext*, const char* text, gsize size, gpointer data, GError** error) {
  guarded(data, error, [&](Reading& reading) { reading.text.append(text, size); });
}

}  // namespace

float parse_coordinate(std::string_view text, std::string_view name) {
  const std::optional<double> value = parse_number(trimmed(text));
  if (value && std::abs(*value) <= max_coordinate) return float(*value);
  throw Error("{0} is {1}, but must be a number from -{2:.0f} to {2:.0f}", name, excerpt(text),
              max_coordinate);
}

int64_t parse_whole(std::string_view text, std::string_view name, int64_t low, int64_t high) {
  const std::optional<double> value = parse_number(trimmed(text));
  if (value && *value == std::floor(*value) && *value >= double(low) && *value <= double(high))
    return int64_t(*value);
  throw Error("{} is {}, but must be a whole number from {} to {}", name, excerpt(text), low, high);
}

std::string_view XmlAttributes::text(std::string_view name) const {
  for (int i = 0; names_[i]; ++i) {
    if (names_[i] == name) return values_[i];
  }
  return {};
}

bool XmlAttributes::flag(std::string_view name) const { return !text(name).empty() && whole(name, 1) == 1; }
float XmlAttributes::coordinate(std::string_view name) const { return parse_coordinate(text(name), name); }
int64_t XmlAttributes::whole(std::string_view name, int64_t high) const {
  return parse_whole(text(name), name, 0, high);
}

void read_xml(const std::filesystem::path& path, XmlHandler& handler) {
  static constexpr GMarkupParser callbacks{on_open, on_close, on_text};
  Reading reading{handler};
  const std::unique_ptr<GMarkupParseContext, ReleaseWith<g_markup_parse_context_free>> context(
      g_markup_parse_context_new(&callbacks, G_MARKUP_TREAT_CDATA_AS_TEXT, &reading, nullptr));
  LineReader lines(path);
  Owned<GError> error;
  bool is_empty = true;
  for (std::string line; !error && lines.next(line); is_empty = false) {
    line += '\n';
    g_markup_parse_context_parse(context.get(), line.data(), std::ssize(line), Out(error));
  }
  if (!error && !is_empty) g_markup_parse_context_end_parse(context.get(), Out(error));
  if (!error) return;
  std::string problem = std::string(error->message).substr(0, 300);
  std::ranges::replace(problem, '\n', ' ');
  lines.fail(valid_utf8(problem));
}

}  // namespace followspot
