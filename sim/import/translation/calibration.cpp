// Boot times and launch failure rates from a history of scaling activities.

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/text/text.h"
#include "sim/import/translation/translation.h"
#include "sim/input/document/literals.h"

namespace fleetsim {
namespace {

/// The times are whole minutes, so a boot of 0s took some part of one.
constexpr Duration kShortestBoot = 30 * kSecond;
/// Failures for one reason that follow each other this closely are retries.
constexpr Duration kRetryGap = 30 * kMinute;
constexpr std::size_t kBootSamplesMax = 50;

struct LaunchHistory {
  std::vector<Duration> boots;
  double launched = 0;
  double failed = 0;
};

struct ScaleOut {
  const Resource* resource;
  Duration start;
  double asked;
  double created;
};

/// `Add "3" ECS instance`: no field holds the direction or the number asked for.
std::optional<double> count_in_description(const std::string& description) {
  const std::size_t digits = description.find_first_of("0123456789");
  if (!fold(description).starts_with("add") || digits == std::string::npos) return std::nullopt;
  return parse_number(
      description.substr(digits, description.find_first_not_of("0123456789", digits) - digits));
}

std::optional<ScaleOut> as_scale_out(const Resource& activity) {
  const Node& values = activity.values;
  const std::string status = fold(text_at(values, "status_code"));
  const std::optional<Duration> start = time_at(values, "start_time");
  const std::optional<double> asked = count_in_description(text_at(values, "description"));
  std::optional<double> created = number_at(values, "created_capacity");
  if (!created && status != "warning") created = status == "successful" ? asked : 0.0;
  // A restart is no launch.
  if (!start || !created || number_at(values, "started_capacity") > 0 ||
      !is_among(status, {"Successful", "Warning", "Failed"}) || (!asked && *created == 0)) {
    return std::nullopt;
  }
  if (status == "successful" && *created == 0) return std::nullopt;
  const double least = *created + (status == "successful" ? 0 : 1);
  return ScaleOut{&activity, *start,
                  std::max(least, status == "successful" ? 0 : asked.value_or(0)), *created};
}

Node boot_time_of(std::vector<Duration> boots) {
  std::ranges::sort(boots);
  if (boots.front() == boots.back()) return Node::of(duration_literal(boots.front()));
  Node samples = Node::list();
  const std::size_t count = std::min(boots.size(), kBootSamplesMax);
  for (std::size_t index = 0; index < count; ++index) {
    samples.children.push_back(
        Node::of(duration_literal(boots[(2 * index + 1) * boots.size() / (2 * count)])));
  }
  return object_of({{"distribution", Node::of("empirical")}, {"samples", std::move(samples)}});
}

/// By the image that each group runs.
std::map<std::string, LaunchHistory> tally_launches(const Translation& translation,
                                                    std::vector<ScaleOut> scale_outs) {
  std::map<std::string, std::string> images;
  for (const GroupDraft& group : translation.groups) {
    if (!group.image.empty()) images[group.resource->id] = group.image;
  }
  std::ranges::stable_sort(scale_outs, {}, &ScaleOut::start);
  std::map<std::string, LaunchHistory> histories;
  std::map<std::string, std::pair<std::string, Duration>> last_failures;
  for (const ScaleOut& each : scale_outs) {
    const Node& values = each.resource->values;
    const std::string group = text_at(values, "scaling_group_id");
    LaunchHistory& history = histories[images.contains(group) ? images[group] : "default"];
    history.launched += each.created;
    if (each.asked == each.created) {
      last_failures.erase(group);
      if (const auto end = time_at(values, "end_time"))
        history.boots.push_back(std::max(kShortestBoot, *end - each.start));
      continue;
    }
    const std::string code = text_at(values, "error_code");
    const auto last = last_failures.find(group);
    const bool is_retry = last != last_failures.end() && last->second.first == code &&
                          each.start - last->second.second <= kRetryGap;
    if (!is_retry) history.failed += each.asked - each.created;
    last_failures[group] = {code, each.start};
  }
  return histories;
}

}  // namespace

void calibrate(Translation& translation) {
  const std::vector<const Resource*> activities = translation.all(ResourceKind::kActivity);
  if (activities.empty()) return;
  Draft& draft = translation.draft;
  std::vector<ScaleOut> scale_outs;
  for (const Resource* activity : activities) {
    if (const auto scale_out = as_scale_out(*activity)) {
      scale_outs.push_back(*scale_out);
    } else {
      draft.pass_over("activities that are no finished scale-out");
    }
  }
  const auto histories = tally_launches(translation, std::move(scale_outs));
  std::vector<Duration> boots;
  for (const auto& [image, history] : histories) {
    boots.insert(boots.end(), history.boots.begin(), history.boots.end());
    const auto entry = [&, name = image]() -> Node& {
      return section(section(draft.cloud(), "images"), name);
    };
    if (histories.size() > 1 && !history.boots.empty() && image != "default")
      entry().put("boot_time", boot_time_of(history.boots));
    if (history.failed == 0) continue;
    const double tried = history.failed + history.launched;
    entry().put("failure_rate", Node::of(std::round(history.failed / tried * 1e4) / 1e4));
    draft.remark(path_to("cloud.images", image),
                 fmt::format("{} of {} launches failed; the retries of one failure count once",
                             history.failed, tried));
  }
  const Resource history{.file = activities[0]->file, .address = "ScalingActivities"};
  if (boots.empty()) {
    draft.warn(WarningCode::kImportSkipped, history, "",
               "no scale-out here succeeded, so there is no boot time", "export a longer history");
    return;
  }
  draft.guess(
      history, "cloud.boot_time",
      fmt::format("the boot time comes from {}, each timed to the minute and by its slowest "
                  "instance, hook waits included",
                  count_of(std::ssize(boots), "scale-out")),
      "90s");
  draft.cloud().put("boot_time", boot_time_of(std::move(boots)));
}

}  // namespace fleetsim
