#include "sim/study/hunt/fault.h"

#include <fmt/core.h>

#include "sim/study/drill/drill_advisor.h"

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
    if (fault.release) {
      const ImageId image = fault.release->spoil(struck.cloud.images);
      if (!fault.has_entry()) continue;
      // The saved entry names no pace, so it has that of the group if there is one.
      const GroupSpec& group = scenario.groups[fault.release->group];
      RefreshRequest request = drill_advisor_of(scenario).image_refresh(
          group, image, group.settings.refresh_on_update.get());
      request.target = RefreshRequest::Target::kImage;
      entry.detail = std::move(request);
      entry.group = fault.release->group;
      entry.may_fail = true;
      if (auto& load = struck.groups[fault.release->group].load) load->images.push_back(image);
    }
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

std::vector<std::optional<EntryId>> entries_of(const ScenarioSpec& struck,
                                               std::span<const Fault> faults) {
  std::size_t next =
      struck.timeline.size() - index_of(std::ranges::count_if(faults, &Fault::has_entry));
  std::vector<std::optional<EntryId>> entries(faults.size());
  for (std::size_t index = 0; index < faults.size(); ++index) {
    if (faults[index].has_entry()) entries[index] = static_cast<EntryId>(next++);
  }
  return entries;
}

const Image& image_of(const ScenarioSpec& struck, const BadRelease& release) {
  const auto& images = struck.cloud.images;
  return images[release.own_image.value_or(static_cast<ImageId>(images.size() - 1))];
}

}  // namespace fleetsim::study
