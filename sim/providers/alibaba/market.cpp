#include "sim/providers/alibaba/market.h"

#include <algorithm>

namespace fleetsim::alibaba {

Duration minimum_top_up(Timestamp created, Timestamp released, double vcpus) {
  Duration minimum = 2 * kMinute;
  if (vcpus < 4) minimum = 5 * kMinute;
  if (vcpus < 2) minimum = 10 * kMinute;
  // A release exactly on the hour belongs to the hour that has just ended.
  const Timestamp hour_start = round_up(released, kHour) - kHour;
  return std::max(Duration{}, minimum - (released - std::max(created, hour_start)));
}

Timestamp end_of_term(Timestamp bought, int months) {
  namespace calendar = std::chrono;
  constexpr Duration kChinaOffset = 8 * kHour;
  const calendar::year_month_day day{
      calendar::sys_days{calendar::floor<calendar::days>(bought + kChinaOffset)}};
  const calendar::year_month_day later = day + calendar::months{months};
  const calendar::sys_days expiry =
      later.ok() ? calendar::sys_days{later}
                 : calendar::sys_days{later.year() / later.month() / calendar::last};
  return expiry.time_since_epoch() + kDay - kChinaOffset;
}

}  // namespace fleetsim::alibaba
