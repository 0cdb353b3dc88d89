#include "sim/import/translation/calibration.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/base/text/text.h"
#include "sim/input/document/literals.h"

namespace fleetsim::import {

using input::Node;

namespace {

/// Failures for one reason that follow each other this closely are retries.
constexpr Duration kRetryGap = 30 * kMinute;
constexpr std::size_t kBootSamplesMax = 50;

struct LaunchHistory {
  std::vector<Duration> boots;
  double launched = 0;
  double failed = 0;
};

/// Returns one time if all are equal, and otherwise a distribution of evenly spaced quantiles.
Node boot_time_of(std::vector<Duration> boots) {
  std::ranges::sort(boots);
  if (boots.front() == boots.back()) return Node::of(duration_literal(boots.front()));
  Node samples = Node::list();
  const std::size_t count = std::min(boots.size(), kBootSamplesMax);
  for (std::size_t index = 0; index < count; ++index) {
    samples.children.push_back(
        Node::of(duration_literal(boots[(2 * index + 1) * boots.size() / (2 * count)])));
  }
  return input::object_of(
      {{"distribution", Node::of("empirical")}, {"samples", std::move(samples)}});
}

/// Adds up the scale-outs by the image that their group launches.
std::map<std::string, LaunchHistory> tally_launches(const Translation& translation,
                                                    std::vector<ScaleOut> scale_outs,
                                                    Retries retries) {
  std::map<std::string, std::string> images;
  for (const GroupDraft& group : translation.groups) {
    if (!group.image.empty()) images[group.resource->id] = group.image;
  }
  std::ranges::stable_sort(scale_outs, {}, &ScaleOut::start);
  std::map<std::string, LaunchHistory> histories;
  // When each group last failed, by cause.
  std::map<std::string, std::map<std::string, Duration>> last_failures;
  for (const ScaleOut& each : scale_outs) {
    const std::string& group = each.group_id;
    LaunchHistory& history = histories[images.contains(group) ? images[group] : "default"];
    history.launched += each.created;
    std::map<std::string, Duration>& failures = last_failures[group];
    const auto last = failures.find(each.failure_cause);
    const bool is_retry = last != failures.end() && each.start - last->second <= kRetryGap;
    if (retries == Retries::kInARow) failures.clear();
    if (each.asked == each.created) {
      if (each.length) history.boots.push_back(*each.length);
      continue;
    }
    if (!is_retry) history.failed += each.asked - each.created;
    failures[each.failure_cause] = each.start;
  }
  return histories;
}

}  // namespace

void calibrate(Translation& translation, std::vector<ScaleOut> scale_outs, const Resource& history,
               std::string_view timing, Retries retries) {
  Draft& draft = translation.draft;
  const auto histories = tally_launches(translation, std::move(scale_outs), retries);
  std::vector<Duration> boots;
  for (const auto& [image, launches] : histories) {
    boots.insert(boots.end(), launches.boots.begin(), launches.boots.end());
    const auto entry = [&, name = image]() -> Node& {
      return section(section(draft.cloud(), "images"), name);
    };
    if (histories.size() > 1 && !launches.boots.empty() && image != "default")
      entry().put("boot_time", boot_time_of(launches.boots));
    if (launches.failed == 0) continue;
    const double tried = launches.failed + launches.launched;
    entry().put("failure_rate", Node::of(std::round(launches.failed / tried * 1e4) / 1e4));
    draft.remark(input::path_to("cloud.images", image),
                 fmt::format("{} of {} launches failed; the retries of one failure count once",
                             launches.failed, tried));
  }
  if (boots.empty()) {
    draft.warn(WarningCode::kImportSkipped, history, "",
               "no scale-out here succeeded, so there is no boot time", "export a longer history");
    return;
  }
  draft.guess(history, "cloud.boot_time",
              fmt::format("the boot time comes from {}, {}",
                          count_of(std::ssize(boots), "scale-out"), timing),
              "90s");
  draft.cloud().put("boot_time", boot_time_of(std::move(boots)));
}

}  // namespace fleetsim::import
