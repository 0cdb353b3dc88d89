#pragma once

#include <optional>
#include <string_view>

#include "sim/base/calendar.h"

namespace fleetsim::input {

/// The offsets of an IANA time zone between two moments, from the system's database. None if that
/// has no such zone.
std::optional<UtcOffsets> offsets_of_time_zone(std::string_view name, Timestamp from,
                                               Timestamp until);

}  // namespace fleetsim::input
