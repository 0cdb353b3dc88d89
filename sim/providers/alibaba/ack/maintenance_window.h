#pragma once

#include <bitset>

#include "sim/base/calendar.h"

namespace fleetsim::alibaba {

/// The hours of the week in which automatic upgrades and fixes may start a batch.
struct MaintenanceWindow {
  /// When it would have opened on 1 January 1970, a Thursday, in its own time zone.
  Timestamp first_opening{};
  Duration length{};
  std::bitset<7> weekdays;  // From Monday.

  /// `moment` itself if the window is open then.
  Timestamp next_open(Timestamp moment) const;
};

}  // namespace fleetsim::alibaba
