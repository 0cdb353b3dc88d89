#include "sim/observe/metrics/tracks.h"

#include <span>

namespace fleetsim::observe {
namespace {

bool admits(const Selector& selector, const Profile& profile) {
  return selector.admits(Label::kGroup, profile.group) &&
         selector.admits(Label::kZone, profile.zone) &&
         selector.admits(Label::kMarket, profile.market) &&
         selector.admits(Label::kType, profile.type) &&
         selector.admits(Label::kConfiguration, profile.configuration) &&
         selector.admits(Label::kImage, profile.image) &&
         selector.admits(Label::kRefreshed, profile.refreshed);
}

}  // namespace

Tracks::Tracks(const ScenarioSpec& scenario, const Scheduler& clock)
    : clock_(clock),
      groups_(scenario.groups.size()),
      workloads_(scenario.cluster.workloads.size()) {
  for (const Metric metric : IdRange<Metric>(kCountOf<Metric>)) {
    whole_[index_of(metric)].selector = {metric};
    enlist(whole_[index_of(metric)]);
  }
}

const Track* Tracks::find(const Selector& selector) const {
  const auto found = std::ranges::find(all_, selector, &SelectorTrack::selector);
  return found == all_.end() ? nullptr : &(*found)->track;
}

const Track& Tracks::add(const Selector& selector) {
  check(profiles_.empty(), "a selector was added after the run began");
  is_narrowed_[index_of(selector.metric)] = true;
  enlist(narrowed_.emplace_back(SelectorTrack{.selector = selector}));
  return narrowed_.back().track;
}

void Tracks::keep_details() {
  check(keeps_details_ || profiles_.empty(), "a metric was first asked for after the run began");
  keeps_details_ = true;
}

void Tracks::add(const Profile& profile) {
  Routes& routes = profiles_[profiles_.add({})];
  for (SelectorTrack* candidate : all_) {
    const Metric metric = candidate->selector.metric;
    if (is_about_instances(metric) && admits(candidate->selector, profile))
      routes[index_of(metric)].push_back(candidate);
  }
}

void Tracks::enlist(SelectorTrack& added) {
  all_.push_back(&added);
  const Selector& selector = added.selector;
  const auto extend = [&](auto& table) {
    for (const auto id : table.ids()) {
      if (selector.admits(id)) table[id][index_of(selector.metric)].push_back(&added);
    }
  };
  if (is_about_pods(selector.metric) || is_about_load(selector.metric)) extend(workloads_);
  if (!is_about_pods(selector.metric) && !is_about_instances(selector.metric)) extend(groups_);
}

std::uint64_t Tracks::sum_of_versions() const {
  std::uint64_t sum = 0;
  for (const SelectorTrack* each : all_) sum += each->track.version();
  return sum;
}

void Tracks::step_narrowed(const Route& route, double change) const {
  for (SelectorTrack* reached : std::span(route).subspan(1))
    reached->track.step(now(), change, cause_);
}

}  // namespace fleetsim::observe
