#pragma once

#include <string>
#include <string_view>

#include "core/frame.hpp"

// Values to and from text, the same in every locale.
namespace followspot {

inline constexpr int pixel_decimals = 2;
inline constexpr int score_decimals = 4;

// Rounds, and leaves off trailing zeros.
void append_number(std::string& text, double value, int decimals);
// x,y,width,height
void append_box(std::string& text, const Box& box);
// x,y,confidence
void append_joint(std::string& text, const Joint& joint);

// As 2027-01-02T09:30:00.250000Z.
std::string format_utc(std::chrono::sys_time<Time> time);
std::optional<std::chrono::sys_time<Time>> parse_utc(const std::string& text);

// A finite number that is the whole of the text.
std::optional<double> parse_number(std::string_view text);

// With U+FFFD in the place of bytes that are not UTF-8.
std::string valid_utf8(const std::string& text);

}  // namespace followspot
