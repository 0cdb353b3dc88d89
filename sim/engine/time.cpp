#include "sim/engine/time.h"

#include <fmt/core.h>

#include <utility>

namespace fleetsim {

std::string format_duration(Duration duration) {
  if (duration < Duration::zero()) return "-" + format_duration(-duration);
  std::string text;
  for (const auto& [unit, suffix] : {std::pair{kDay, 'd'}, {kHour, 'h'}, {kMinute, 'm'}}) {
    if (duration >= unit) text += fmt::format("{}{}", duration / unit, suffix);
    duration %= unit;
  }
  if (duration > Duration::zero() || text.empty()) text += fmt::format("{}s", to_seconds(duration));
  return text;
}

}  // namespace fleetsim
