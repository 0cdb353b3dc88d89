#include "sim/input/expressions/selectors.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/document/diagnostics.h"
#include "sim/input/document/literals.h"
#include "sim/input/document/spelling.h"

namespace fleetsim::input {

namespace {

bool may_subscribe(const GroupSpec& group, const Reach& reach) {
  return (group.node_pool && group.node_pool->has_fixed_machines) ||
         std::ranges::any_of(reach.sources, [](const Configuration& source) {
           return source.subscription.has_value();
         });
}

std::size_t in_millionths(double value) { return index_of(std::llround(value * kLabelMillionths)); }

std::size_t read_quantile(const Word& value) {
  const double quantile = parse_number(value.text).value_or(0);
  if (quantile >= 0.01 && quantile <= 0.9999) return in_millionths(quantile);
  fail_at(value.span, "a quantile must be a number from 0.01 to 0.9999",
          "write the 99th percentile as quantile=0.99");
}

std::size_t read_threshold(const Word& value) {
  if (const std::optional<double> seconds = parse_seconds(value.text))
    return in_millionths(std::min(*seconds, to_seconds(2 * kDurationMax)));
  fail_at(value.span, fmt::format("`{}` is not a time", value.text),
          "write it as in over=300ms or over=10m");
}

/// Whether the group has the kind of work that the metric is about.
bool gives(const GroupSpec& group, Metric metric) {
  if (is_about_jobs(metric)) return group.jobs.has_value();
  return is_about_queues(metric) ? group.has_latency() : group.load || !is_about_load(metric);
}

bool gives(const Workload& workload, Metric metric) {
  return workload.load && is_about_load(metric) &&
         (!is_about_queues(metric) || workload.load->service_time);
}

}  // namespace

std::string what_gives(Metric metric, std::string_view owner) {
  if (is_about_jobs(metric)) return "give the group `jobs`";
  return fmt::format(
      "give the {} a `load`{}", owner,
      is_about_queues(metric) ? R"( with a `service_time`, as in "service_time": "40ms")" : "");
}

std::size_t SelectorNames::resolve(Label label, const Word& value) const {
  if (label == Label::kQuantile) return read_quantile(value);
  if (label == Label::kOver) return read_threshold(value);
  static const std::vector<std::string> percentages = [] {
    std::vector<std::string> all;
    for (int percentage = 0; percentage <= 100; ++percentage)
      all.push_back(std::to_string(percentage));
    return all;
  }();
  const std::array<Names, kCountOf<Label>> values{names_of(scenario_.groups),
                                                  names_in(scenario_.cloud.zones),
                                                  names_in(names(Market{})),
                                                  names_of(scenario_.cloud.types),
                                                  names_in(scenario_.configuration_names),
                                                  names_of(scenario_.cloud.images),
                                                  Names{"false", "true"},
                                                  names_in(names(Reason{})),
                                                  names_in(names(RefreshStatus{})),
                                                  names_in(percentages),
                                                  names_of(scenario_.cluster.workloads)};
  const Names& known = values[index_of(label)];
  auto found = std::ranges::find(known, value.text);
  // The simulator's own words may be written in any letter case, unlike the user's names.
  const bool is_our_word = is_any_of(label, Label::kMarket, Label::kRefreshed, Label::kReason,
                                     Label::kStatus, Label::kCheckpoint);
  if (found == known.end() && is_our_word) found = std::ranges::find(known, fold(value.text), fold);
  if (found != known.end()) return index_of(found - known.begin());
  fail_at(value.span, fmt::format("`{}={}` matches nothing", name_of(label), value.text),
          suggest(value.text, known));
}

void SelectorNames::add_label(Selector& selector, const Word& label, const Word& value) const {
  Names allowed;
  for (const Label each : IdRange<Label>(kCountOf<Label>)) {
    if (has_label(selector.metric, each)) allowed.push_back(name_of(each));
  }
  const std::optional<Label> named = from_name<Label>(label.text);
  if (!named || !has_label(selector.metric, *named)) {
    fail_at(label.span, fmt::format("`{}` has no label `{}`", name_of(selector.metric), label.text),
            suggest(label.text, allowed));
  }
  if (selector.labels[index_of(*named)]) {
    fail_at(label.span, fmt::format("`{}` is given twice", label.text),
            "to cover two values, add two selectors with +");
  }
  selector = selector.with(*named, resolve(*named, value));
}

bool SelectorNames::can_match(const Selector& selector, GroupId group) const {
  const Reach& reach = reach_[group];
  const auto passes = [&](Label label, auto has) {
    const std::optional<std::size_t>& value = selector.labels[index_of(label)];
    return !value || has(*value);
  };
  return selector.admits(group) && gives(scenario_.groups[group], selector.metric) &&
         passes(Label::kMarket,
                [&](std::size_t market) {
                  return market != index_of(Market::kSubscription) ||
                         may_subscribe(scenario_.groups[group], reach);
                }) &&
         passes(Label::kZone,
                [&](std::size_t zone) {
                  return (reach.zones & zone_bit(static_cast<ZoneId>(zone))) != 0;
                }) &&
         passes(Label::kType,
                [&](std::size_t type) { return reach.has_type(static_cast<TypeId>(type)); }) &&
         passes(Label::kImage,
                [&](std::size_t image) { return reach.has_image(static_cast<ImageId>(image)); }) &&
         passes(Label::kConfiguration,
                [&](std::size_t id) {
                  return std::ranges::count(reach.sources, static_cast<ConfigurationId>(id),
                                            &Configuration::id) > 0;
                }) &&
         passes(Label::kCheckpoint, [&](std::size_t percent) {
           return reach.checkpoints.contains(static_cast<int>(percent));
         });
}

void SelectorNames::require_match(const Selector& selector, const Word& whole) const {
  if (is_about_pods(selector.metric) && scenario_.cluster.workloads.empty())
    fail_at(whole.span, fmt::format("`{}` can match nothing", whole.text), "add `workloads`");
  if (needs_threshold(selector.metric) && !selector.threshold()) {
    fail_at(whole.span, fmt::format("`{}` does not say what counts as slow", whole.text),
            fmt::format("write it as in {}{{over={}}}", name_of(selector.metric),
                        is_about_jobs(selector.metric) ? "10m" : "300ms"));
  }
  if (is_about_pods(selector.metric)) return;
  for (const WorkloadId id : scenario_.cluster.workloads.ids()) {
    if (selector.admits(id) && gives(scenario_.cluster.workloads[id], selector.metric)) return;
  }
  bool is_given = false;
  for (const GroupId group : scenario_.groups.ids()) {
    if (can_match(selector, group)) return;
    is_given |= selector.admits(group) && gives(scenario_.groups[group], selector.metric);
  }
  fail_at(whole.span, fmt::format("`{}` can match nothing", whole.text),
          is_given ? "no group that it selects can have these labels; check them against the "
                     "groups and the timeline"
                   : what_gives(selector.metric,
                                scenario_.cluster.workloads.empty() || selector.has(Label::kGroup)
                                    ? "group"
                                    : "workload"));
}

}  // namespace fleetsim::input
