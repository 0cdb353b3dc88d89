#pragma once

#include <chrono>
#include <cmath>
#include <cstdint>
#include <string>

namespace fleetsim::inline base {

using Duration = std::chrono::milliseconds;
/// A moment, as the time since the scenario began.
using Time = Duration;

/// Later than any run ends, yet small enough that adding two of them cannot overflow.
inline constexpr Time kNever{std::int64_t{1} << 60};

inline constexpr Duration kSecond = std::chrono::seconds{1};
inline constexpr Duration kMinute = std::chrono::minutes{1};
inline constexpr Duration kHour = std::chrono::hours{1};
inline constexpr Duration kDay = 24 * kHour;

constexpr double to_seconds(Duration duration) {
  return static_cast<double>(duration.count()) / 1000.0;
}

inline Duration from_seconds(double seconds) {
  return seconds >= to_seconds(kNever) ? kNever : Duration{std::llround(seconds * 1000.0)};
}

/// The last multiple of `step` at or before `time`, for negative times too.
constexpr Time round_down(Time time, Duration step) {
  const Duration rest = time % step;
  return time - (rest < Duration::zero() ? rest + step : rest);
}

/// The first multiple of `step` at or after `time`.
constexpr Time round_up(Time time, Duration step) {
  return round_down(time + step - Duration{1}, step);
}

/// Exact to the millisecond, for writing into a scenario: "1m30s", "2h55.38s", "0s".
std::string duration_literal(Duration duration);

/// For people to read. A zero between two units is written out, since "2h55s" is misread as 2 hours
/// and 55 minutes, and a minute or more is rounded to the second: "2h00m55s". Scenarios accept it.
std::string format_duration(Duration duration);

}  // namespace fleetsim::inline base
