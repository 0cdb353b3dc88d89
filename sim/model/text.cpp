#include "sim/model/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace fleetsim {

std::string printable(std::string_view text) {
  std::string safe;
  for (std::size_t index = 0; index < text.size(); ++index) {
    const auto byte = static_cast<unsigned char>(text[index]);
    // U+0080 to U+009F are controls too, and some terminals obey them.
    const bool high_control = byte == 0xC2 && index + 1 < text.size() &&
                              static_cast<unsigned char>(text[index + 1]) < 0xA0;
    if (high_control) ++index;
    if (byte == '\t' || byte == '\n' || byte == '\r') {
      safe += ' ';
    } else {
      safe += byte < ' ' || byte == 0x7F || high_control ? '?' : text[index];
    }
  }
  return safe;
}

std::size_t character_count(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(
      text, [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; }));
}

std::string count_of(long long count, std::string_view noun) {
  const bool sibilant = noun.ends_with("ch") || noun.ends_with('s');
  const char* plural = sibilant ? "es" : "s";
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : plural);
}

}  // namespace fleetsim
