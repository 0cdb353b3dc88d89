#pragma once

#include <string>
#include <string_view>

namespace fleetsim::inline base {

/// Replaces control characters, so that a user's text cannot move the cursor or start a new line.
std::string printable(std::string_view text);

/// Overwrites with `*` the values of keys such as `password` and `user_data`, in JSON that need not
/// be valid or in `PATH=VALUE`. The length stays the same.
std::string mask_secrets(std::string text);

/// Whether this byte of UTF-8 text continues a character. False past the end.
inline bool is_inside_character(std::string_view text, std::size_t index) {
  return index < text.size() && (static_cast<unsigned char>(text[index]) & 0xC0U) == 0x80;
}

/// Characters, not bytes, of UTF-8 text.
std::size_t character_count(std::string_view text);

/// The columns that UTF-8 text takes in a terminal: two for a Chinese character, and none for a
/// combining accent or a control character. A byte that is not UTF-8 takes one.
std::size_t display_width(std::string_view text);

/// "1 instance", "2 instances".
std::string count_of(long long count, std::string_view noun);

/// Rounds to `digits` significant digits for people to read, as in 1,204 or 11.3 or 0.0412. Digits
/// before the point are never rounded away.
std::string format_number(double value, int digits = 3);

/// A share of 0.125 is "12.5%".
std::string format_percent(double share);

/// "276ms" under a second, and "2.15s" from there on.
std::string format_latency(double seconds, int digits = 3);

}  // namespace fleetsim::inline base
