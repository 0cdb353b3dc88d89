#pragma once

#include <utf8proc.h>

#include <string_view>

namespace fleetsim::inline base {

/// One character of UTF-8 text, or one byte that belongs to none.
struct Character {
  utf8proc_int32_t code_point = -1;
  std::size_t bytes = 1;

  bool is_valid() const { return code_point >= 0; }
};

/// The text must not be empty.
inline Character first_character(std::string_view text) {
  utf8proc_int32_t code_point = 0;
  const utf8proc_ssize_t bytes = utf8proc_iterate(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code_point);
  return bytes > 0 ? Character{code_point, static_cast<std::size_t>(bytes)} : Character{};
}

}  // namespace fleetsim::inline base
