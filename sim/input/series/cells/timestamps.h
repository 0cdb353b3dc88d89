#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "sim/input/document/literals.h"

namespace fleetsim::input {

/// Reads many timestamps, each as `parse_timestamp` would. The date library is slow, so it sees
/// each different date and each different time of day only once.
class TimestampReader {
 public:
  explicit TimestampReader(DateOrder order) : order_(order) {}

  std::optional<Timestamp> read(std::string_view text);

 private:
  std::optional<Timestamp> read_date_then_clock(std::string_view text);

  DateOrder order_;
  std::unordered_map<std::string, std::optional<Timestamp>> dates_;
  std::unordered_map<std::string, std::optional<Duration>> clocks_;
};

/// Whether it is one in some order of day, month and year.
bool is_timestamp(std::string_view text);

}  // namespace fleetsim::input
