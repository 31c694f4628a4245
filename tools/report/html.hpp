#pragma once

#include <string>
#include <vector>

// The pieces of a page that needs no script and no other file. All take plain text, and give HTML.
namespace followspot::html {

std::string escaped(const std::string& text);

using Row = std::vector<std::string>;
// The first row is the heading. The first `text_columns` are set left, and the rest right.
std::string table(const std::vector<Row>& rows, size_t text_columns);

struct Series {
  std::string name;
  std::vector<double> values;  // one for each label
};
// One or two series, side by side.
std::string bar_chart(const std::string& caption, const std::vector<std::string>& labels,
                      const std::vector<Series>& series);

std::string download_link(const std::string& text, const std::string& file_name, const std::string& csv);

// `body` is HTML.
std::string page(const std::string& title, const std::string& body);

}  // namespace followspot::html
