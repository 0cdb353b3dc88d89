#include "sim/base/text/controls.h"

#include <fmt/core.h>

#include <boost/locale/utf.hpp>

namespace fleetsim {
namespace {

bool is_control(char32_t letter) {
  const auto is_within = [letter](char32_t first, char32_t last) {
    return first <= letter && letter <= last;
  };
  return letter < ' ' || is_within(0x7F, 0x9F) || letter == 0x061C || is_within(0x200E, 0x200F) ||
         is_within(0x2028, 0x202E) || is_within(0x2066, 0x2069) || is_within(0xFFFE, 0xFFFF);
}

}  // namespace

std::string replace_controls(std::string_view text, std::string (*stand_in)(char32_t)) {
  namespace utf = boost::locale::utf;
  std::string safe;
  const auto* kept = text.begin();
  for (const auto* next = text.begin(); next != text.end();) {
    const auto* const start = next;
    const utf::code_point letter = utf::utf_traits<char>::decode(next, text.end());
    const bool is_valid = letter != utf::illegal && letter != utf::incomplete;
    if (is_valid && !is_control(letter)) continue;
    if (!is_valid) next = start + 1;
    safe.append(kept, start).append(is_valid ? stand_in(letter) : "\uFFFD");
    kept = next;
  }
  return safe.append(kept, text.end());
}

std::string escape_controls_in_json(std::string_view json) {
  return replace_controls(json, [](char32_t letter) {
    return letter == '\n' ? "\n" : fmt::format("\\u{:04x}", std::uint32_t{letter});
  });
}

}  // namespace fleetsim
