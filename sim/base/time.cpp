#include "sim/base/time.h"

#include <fmt/core.h>

#include <utility>

namespace fleetsim::inline base {
namespace {

std::string write_units(Duration duration, bool shows_inner_zeros) {
  if (duration < Duration::zero()) return "-" + write_units(-duration, shows_inner_zeros);
  std::string text;
  int digits = 1;
  for (const auto& [unit, suffix] : {std::pair{kDay, 'd'}, {kHour, 'h'}, {kMinute, 'm'}}) {
    const bool is_inner_zero =
        shows_inner_zeros && !text.empty() && duration > Duration::zero() && duration < unit;
    if (is_inner_zero) digits = 2;
    if (duration >= unit || is_inner_zero)
      text += fmt::format("{:0{}}{}", duration / unit, digits, suffix);
    duration %= unit;
  }
  if (duration > Duration::zero() || text.empty())
    text += fmt::format("{:0{}}s", to_seconds(duration), digits);
  return text;
}

}  // namespace

std::string duration_literal(Duration duration) { return write_units(duration, false); }

std::string format_duration(Duration duration) {
  if (std::chrono::abs(duration) >= kMinute)
    duration = std::chrono::round<std::chrono::seconds>(duration);
  return write_units(duration, true);
}

}  // namespace fleetsim::inline base
