// A group's scheduled actions, and the calendar that they call for.

#include <fmt/core.h>

#include <algorithm>

#include "sim/import/translation/calendar.h"
#include "sim/import/translation/groups.h"
#include "sim/providers/aws/import/files/resource_types.h"
#include "sim/providers/aws/import/groups/groups.h"
#include "sim/providers/aws/scenario/fields/fields.h"

namespace fleetsim::aws {

using import::Resource;
using input::Node;

namespace {

/// Returns false if the schedule changes no size.
bool settle_scheduled_sizes(import::Draft& draft, const Resource& schedule, Node& node,
                            const std::string& path) {
  input::Names omitted;
  bool has_size = false;
  for (const std::string_view size : words("min_size", "max_size", "desired_capacity")) {
    if (!schedule.is_from_api() && import::is_unset(import::value_at(schedule.values, size))) {
      node.put(size, Node::of(0.0));
      omitted.push_back(size);
    }
    if (import::number_at(node, size) == -1) import::erase_values(node, {size});
    has_size = has_size || node.find(size) != nullptr;
  }
  if (!omitted.empty()) {
    draft.warn(
        WarningCode::kProviderSends, schedule, input::path_to(path, omitted[0]),
        fmt::format(
            "the provider sends an omitted size as 0, so this schedule sets {} to 0 (AWS-TF-5)",
            input::list_names(omitted)),
        "write -1 for a size that is to stay as it is");
  }
  return has_size;
}

}  // namespace

void translate_schedules(import::Translation& translation, import::GroupDraft& group) {
  import::Draft& draft = translation.draft;
  const std::vector<const Resource*> schedules = group.members_of(import::kScheduleKind);
  const std::vector<std::string> names =
      import::own_names_for(schedules, {"scheduled_action_name"});
  for (std::size_t index = 0; index < schedules.size(); ++index) {
    const Resource& schedule = *schedules[index];
    const std::string path = input::path_to(group.path_of("schedules"), names[index]);
    Node node = draft.arguments(schedule, import::record_under(group_record(), "schedules"), path);
    const bool recurs = node.find("recurrence") != nullptr;
    if (!recurs) import::erase_values(node, {"time_zone", "end_time"});
    if (!settle_scheduled_sizes(draft, schedule, node, path) ||
        (!recurs && node.find("start_time") == nullptr)) {
      draft.skip(schedule, "the files give it no time, or no size",
                 fmt::format("describe it under `{}` in a --with file", path));
      continue;
    }
    translation.report_guessed_link(schedule, kGroupLink, path, "null");
    import::section(group.node, "schedules").put(names[index], std::move(node));
  }
}

void translate_calendar(import::Translation& translation) {
  std::vector<import::ScheduleSpan> spans;
  for (const import::GroupDraft& group : translation.groups) {
    for (const Node& schedule : group.node.items("schedules")) {
      const std::optional<Timestamp> start = import::time_at(schedule, "start_time");
      if (!start) continue;
      const bool recurs = schedule.find("recurrence") != nullptr;
      spans.push_back(
          {*start, recurs ? import::time_at(schedule, "end_time").value_or(kNever) : *start});
    }
  }
  import::start_calendar(translation.draft, spans);
}

}  // namespace fleetsim::aws
