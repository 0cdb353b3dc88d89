#include "sim/input/document/time_zones.h"

#include <stdexcept>

#include "sim/input/document/date_library.h"

namespace fleetsim::input {

std::optional<UtcOffsets> offsets_of_time_zone(std::string_view name, Timestamp from,
                                               Timestamp until) try {
  const date::time_zone* zone = date::locate_zone(std::string(name));
  UtcOffsets offsets;
  for (Timestamp moment = from; moment <= until;) {
    const date::sys_info period = zone->get_info(date::sys_time<Duration>(moment));
    offsets.emplace_back(moment, period.offset);
    moment = period.end.time_since_epoch();
  }
  return offsets;
} catch (const std::runtime_error&) {
  return std::nullopt;
}

}  // namespace fleetsim::input
