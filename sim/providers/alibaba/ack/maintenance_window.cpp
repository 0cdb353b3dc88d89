#include "sim/providers/alibaba/ack/maintenance_window.h"

#include <algorithm>

#include "sim/base/table.h"

namespace fleetsim::alibaba {

Timestamp MaintenanceWindow::next_open(Timestamp moment) const {
  constexpr std::int64_t kThursday = 3;
  constexpr std::int64_t kWeekdays = 7;
  for (std::int64_t day = round_down(moment - first_opening, kDay) / kDay; weekdays.any(); ++day) {
    const Timestamp opening = first_opening + day * kDay;
    if (weekdays[index_of(((day + kThursday) % kWeekdays + kWeekdays) % kWeekdays)] &&
        moment < opening + length)
      return std::max(moment, opening);
  }
  return kNever;
}

}  // namespace fleetsim::alibaba
