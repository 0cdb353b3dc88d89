#include "sim/base/text/text.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>
#include <locale>

#include "sim/base/text/character.h"
#include "sim/base/text/controls.h"

namespace fleetsim::inline base {

std::string printable(std::string_view text) {
  return replace_controls(text, [](char32_t letter) -> std::string {
    return letter == '\t' || letter == '\n' || letter == '\r' ? " " : "?";
  });
}

std::string mask_secrets(std::string text) {
  const std::string lower = boost::to_lower_copy(text, std::locale::classic());
  for (const std::string_view key : {"password", "user_data", "userdata"}) {
    for (std::size_t at = lower.find(key); at != std::string::npos; at = lower.find(key, at)) {
      // The value starts after the key's closing quote, the colon and its own opening quote. In
      // broken JSON the colon may be missing, and the two quotes alone mark a value.
      const std::size_t after_key = at + key.size();
      at = std::min(lower.find_first_not_of("\"' \t:=", after_key), lower.size());
      const std::string_view between = std::string_view(lower).substr(after_key, at - after_key);
      if (between.find_first_of(":=") == std::string_view::npos &&
          std::ranges::count(between, '"') < 2)
        continue;
      const bool runs_to_end = between.find('=') != std::string_view::npos;
      const std::string_view ends = between.ends_with('"') ? "\"" : ",}";
      if (between.ends_with("\"\"")) continue;
      for (bool escaped = false;
           at < text.size() &&
           (runs_to_end || escaped || ends.find(lower[at]) == std::string_view::npos);
           ++at) {
        escaped = !escaped && lower[at] == '\\';
        text[at] = '*';
      }
    }
  }
  return text;
}

std::size_t character_count(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(
      text, [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; }));
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const Character next = first_character(text);
    width += static_cast<std::size_t>(next.is_valid() ? utf8proc_charwidth(next.code_point) : 1);
    text.remove_prefix(next.bytes);
  }
  return width;
}

std::string count_of(long long count, std::string_view noun) {
  const bool sibilant = noun.ends_with("ch") || noun.ends_with('s');
  const char* plural = sibilant ? "es" : "s";
  return fmt::format("{} {}{}", format_number(static_cast<double>(count)), noun,
                     count == 1 ? "" : plural);
}

std::string format_number(double value, int digits) {
  if (std::isnan(value)) return "unknown";
  if (value == 0) return "0";
  const double size = std::abs(value);
  if (size >= 1e15 || size < 1e-6) return fmt::format("{:.{}g}", value, digits);
  const int whole_digits = static_cast<int>(std::floor(std::log10(size))) + 1;
  std::string text = fmt::format("{:.{}f}", size, std::max(0, digits - whole_digits));
  if (text.find('.') != std::string::npos) {
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
  }
  for (std::size_t at = std::min(text.find('.'), text.size()); at > 3; at -= 3)
    text.insert(at - 3, ",");
  return value < 0 ? "-" + text : text;
}

std::string format_percent(double share) {
  // With three digits, 99.96% would be rounded to 100% and hide that something was lost.
  const int digits = share > 0.999 && share < 1 ? 6 : 3;
  return std::isnan(share) ? "unknown" : format_number(100 * share, digits) + "%";
}

std::string format_latency(double seconds, int digits) {
  if (std::isnan(seconds)) return "unknown";
  return seconds < 1 ? format_number(1000 * seconds, digits) + "ms"
                     : format_number(seconds, digits) + "s";
}

}  // namespace fleetsim::inline base
