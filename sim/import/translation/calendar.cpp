#include "sim/import/translation/calendar.h"

#include <algorithm>
#include <set>

namespace fleetsim::import {

void start_calendar(Draft& draft, std::span<const ScheduleSpan> spans) {
  std::set<Timestamp> days;
  for (const ScheduleSpan& span : spans) days.insert(round_down(span.first, kDay));
  if (days.empty()) return;
  const Timestamp start = *std::ranges::max_element(days, {}, [&](Timestamp day) {
    return std::ranges::count_if(spans, [day](const ScheduleSpan& span) {
      return round_down(span.first, kDay) <= day && day <= span.end;
    });
  });
  draft.root().put("start", input::Node::of(format_timestamp(start)));
  draft.remark("start", "The first day on which the most scheduled tasks are in force");
}

}  // namespace fleetsim::import
