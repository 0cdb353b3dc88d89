#include "sim/study/hunt/fault.h"

#include <fmt/core.h>

namespace fleetsim::study {

Duration spot_notice_of(const ScenarioSpec& scenario, const GroupSpec& group) {
  return group.containers ? from_seconds(scenario.assumptions[Assumption::kContainerSpotNotice])
                          : scenario.provider->market.spot_notice;
}

ScenarioSpec with_faults(const ScenarioSpec& scenario, std::span<const Fault> faults) {
  ScenarioSpec struck = scenario;
  int number = 0;
  for (const Fault& fault : faults) {
    TimelineEntry entry{.arguments = "{}", .at = fault.at, .verb = fault.kind};
    // An entry would merge into an earlier one of the same name.
    do {
      entry.name = fmt::format("hunted-{}", ++number);
    } while (std::ranges::count(scenario.timeline, entry.name, &TimelineEntry::name) > 0);
    entry.path = "timeline." + entry.name;
    entry.random_stream = entry.name;
    entry.where.zone = fault.zone;
    if (fault.kind == Verb::kSpotReclaim) entry.where.market = Market::kSpot;
    if (fault.length > Duration{}) entry.length = RandomTime::fixed(fault.length);
    if (fault.count) entry.selection.count = *fault.count;
    if (fault.takes_instances() && !fault.count) entry.selection.percent = 100;
    struck.timeline.add(std::move(entry));
  }
  return struck;
}

}  // namespace fleetsim::study
