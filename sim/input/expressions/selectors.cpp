#include "sim/input/expressions/selectors.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/document/diagnostics.h"
#include "sim/input/document/spelling.h"

namespace fleetsim::input {

namespace {

bool may_subscribe(const GroupSpec& group, const Reach& reach) {
  return (group.node_pool && group.node_pool->has_fixed_machines) ||
         std::ranges::any_of(reach.sources, [](const Configuration& source) {
           return source.subscription.has_value();
         });
}

}  // namespace

std::size_t SelectorNames::resolve(Label label, const Word& value) const {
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
  return selector.admits(Label::kGroup, group) &&
         (!is_about_load(selector.metric) || scenario_.groups[group].load) &&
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
  for (const GroupId group : scenario_.groups.ids()) {
    if (can_match(selector, group)) return;
  }
  fail_at(whole.span, fmt::format("`{}` can match nothing", whole.text),
          is_about_load(selector.metric) ? "give the group a `load`"
                                         : "no group that it selects can have these labels; check "
                                           "them against the groups and the timeline");
}

}  // namespace fleetsim::input
