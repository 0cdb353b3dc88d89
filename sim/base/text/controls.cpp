#include "sim/base/text/controls.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <cstdint>

#include "sim/base/text/character.h"

namespace fleetsim::inline base {
namespace {

bool is_control(utf8proc_int32_t code_point) {
  const utf8proc_property_t& property = *utf8proc_get_property(code_point);
  switch (property.category) {
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
      return true;
    case UTF8PROC_CATEGORY_CF:
      // Of the invisible format characters, only those that set the direction of text can make it
      // read as something else. The rest, such as the joiner within an emoji, are part of it.
      return code_point == 0x061C || code_point == 0x200E || code_point == 0x200F ||
             (0x202A <= code_point && code_point <= 0x202E) ||
             (0x2066 <= code_point && code_point <= 0x2069);
    default:
      return code_point == 0xFFFE || code_point == 0xFFFF;
  }
}

}  // namespace

std::string replace_controls(std::string_view text, std::string (*stand_in)(char32_t)) {
  std::string safe;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size();) {
    // Reports of many megabytes pass through here, and nearly all of their bytes are plain ASCII.
    if (' ' <= text[at] && text[at] <= '~') {
      ++at;
      continue;
    }
    const Character next = first_character(text.substr(at));
    if (!next.is_valid() || is_control(next.code_point)) {
      safe.append(text, copied, at - copied);
      safe.append(next.is_valid() ? stand_in(static_cast<char32_t>(next.code_point)) : "\uFFFD");
      copied = at + next.bytes;
    }
    at += next.bytes;
  }
  return safe.append(text, copied);
}

std::string escape_controls_in_json(std::string_view json) {
  return replace_controls(json, [](char32_t letter) {
    return letter == '\n' ? "\n" : fmt::format("\\u{:04x}", std::uint32_t{letter});
  });
}

}  // namespace fleetsim::inline base
