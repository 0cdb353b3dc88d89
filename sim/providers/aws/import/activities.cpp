#include "sim/providers/aws/import/activities.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/import/translation/calibration.h"
#include "sim/providers/aws/import/files/resource_types.h"

namespace fleetsim::aws {

using import::number_at;
using import::Resource;
using import::text_at;
using input::Node;

namespace {

/// An activity is one instance's, and only its description says what it does. A start from a warm
/// pool is no boot, and a launch into one includes the stop.
std::optional<import::ScaleOut> as_launch(const Resource& activity) {
  const Node& values = activity.values;
  const std::string description = text_at(values, "description");
  const std::string status = text_at(values, "status_code");
  const std::optional<Duration> start = import::time_at(values, "start_time");
  const std::string_view what = input::split(description, '.')[0];
  if (!start || !what.starts_with("Launching a new EC2 instance") ||
      what.find("warm pool") != std::string_view::npos ||
      !import::is_among(status, {"Successful", "Failed", "Cancelled"})) {
    return std::nullopt;
  }
  const std::string message = text_at(values, "status_message");
  // A message goes on to name the instance or the zone, which differ from one retry to the next.
  constexpr std::size_t kCauseLength = 24;
  import::ScaleOut launch{.group_id = text_at(values, kGroupLink),
                          .start = *start,
                          .asked = 1,
                          .created = import::same_name(status, "Successful") ? 1.0 : 0.0,
                          .failure_cause = message.substr(0, kCauseLength)};
  if (const std::optional<Duration> end = import::time_at(values, "end_time"); end && *end > *start)
    launch.length = *end - *start;
  return launch;
}

/// How long an activity goes on after its instance is in service.
struct LaunchWarmup {
  /// What asked for the launch, since each refresh or policy may have a warm-up of its own.
  std::string asker;
  Duration length;
};

LaunchWarmup warmup_within(const Node& group, const std::string& cause) {
  const auto usual_or = [&](double otherwise) {
    const double usual = number_at(group, "default_instance_warmup").value_or(-1);
    return usual < 0 ? otherwise : usual;
  };
  if (cause.find("instance refresh") != std::string::npos) {
    const double grace = number_at(group, "health_check_grace_period").value_or(0);
    return {"refresh", from_seconds(number_at(group, "instance_refresh.preferences.instance_warmup")
                                        .value_or(usual_or(grace)))};
  }
  for (const Node& policy : group.items("policies")) {
    if (cause.find(fmt::format("policy {} ", policy.key)) == std::string::npos ||
        !import::is_among(text_at(policy, "policy_type"),
                          {"StepScaling", "TargetTrackingScaling"})) {
      continue;
    }
    constexpr double kDefaultCooldown = 300;
    const double cooldown = number_at(group, "default_cooldown").value_or(kDefaultCooldown);
    return {
        "policy " + policy.key,
        from_seconds(number_at(policy, "estimated_instance_warmup").value_or(usual_or(cooldown)))};
  }
  return {"", from_seconds(usual_or(0))};
}

/// The successful launches of one group that one refresh or policy has asked for.
struct AlikeLaunches {
  Duration warmup{};
  std::vector<std::size_t> positions;
};

/// A launch that is no longer than the warm-up cannot have waited for it, and then neither have
/// those like it. Returns whether the warm-up was taken off.
bool take_off_warmup(const AlikeLaunches& alike, std::vector<import::ScaleOut>& launches) {
  const auto exceeds_it = [&](std::size_t position) {
    return present(launches[position].length) > alike.warmup;
  };
  if (!std::ranges::all_of(alike.positions, exceeds_it)) return false;
  for (const std::size_t position : alike.positions)
    launches[position].length = present(launches[position].length) - alike.warmup;
  return true;
}

}  // namespace

bool has_timed_launches(const import::Translation& translation, const import::GroupDraft& group) {
  return std::ranges::any_of(translation.resources, [&](const Resource& each) {
    if (each.kind != import::kActivityKind) return false;
    const std::optional<import::ScaleOut> launch = as_launch(each);
    return launch && launch->group_id == group.resource->id && launch->created > 0 &&
           launch->length;
  });
}

void translate_activities(import::Translation& translation) {
  const std::vector<const Resource*> activities = translation.all(import::kActivityKind);
  if (activities.empty()) return;
  std::vector<import::ScaleOut> launches;
  std::map<std::pair<std::string, std::string>, AlikeLaunches> by_group_and_asker;
  for (const Resource* activity : activities) {
    std::optional<import::ScaleOut> launch = as_launch(*activity);
    if (!launch) {
      translation.draft.pass_over("activities that are no finished launch");
      continue;
    }
    const auto group =
        std::ranges::find(translation.groups, launch->group_id,
                          [](const import::GroupDraft& each) { return each.resource->id; });
    if (group != translation.groups.end() && launch->length && launch->created > 0) {
      const LaunchWarmup warmup = warmup_within(group->node, text_at(activity->values, "cause"));
      AlikeLaunches& alike = by_group_and_asker[{group->name, warmup.asker}];
      alike.warmup = warmup.length;
      alike.positions.push_back(launches.size());
    }
    launches.push_back(std::move(*launch));
  }
  std::string timing = "with hook waits, and less the warm-up of any group in these files";
  std::set<std::string> unshortened;
  for (const auto& [key, alike] : by_group_and_asker) {
    if (!take_off_warmup(alike, launches)) unshortened.insert(key.first);
  }
  if (!unshortened.empty()) {
    timing += fmt::format(", except where launches of {} ended too soon to have waited for it",
                          input::list_names(input::names_in(unshortened)));
  }
  const Resource history{.file = activities[0]->file, .address = activities[0]->type};
  import::calibrate(translation, std::move(launches), history, timing,
                    import::Retries::kAmidOthers);
}

}  // namespace fleetsim::aws
