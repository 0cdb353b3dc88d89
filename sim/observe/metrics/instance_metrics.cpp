#include "sim/observe/metrics/instance_metrics.h"

#include <span>

namespace fleetsim::observe {
namespace {

/// Turns a `Rate` into money a millisecond.
constexpr double kPerRate = 1.0 / (kRatePerUnit * 3'600'000);

/// Whether an instance in some state counts towards each of the levels, as 0 or 1.
struct Counted {
  int total;
  int pending;
  int serving;
  int warmed;
};

constexpr auto kCountedInState = [] {
  std::array<Counted, kCountOf<State>> counted{};
  for (std::size_t index = 0; index < counted.size(); ++index) {
    const auto state = static_cast<State>(index);
    counted[index] = {state != State::kTerminated && !is_warmed(state), is_starting(state),
                      is_serving(state), is_warmed(state)};
  }
  return counted;
}();

}  // namespace

void InstanceMetrics::take(const ProfileAdded& added) {
  tracks_.add(added.labels);
  profiles_.add({added.labels, scenario_.cloud.types[added.labels.type].vcpus});
}

void InstanceMetrics::take(const InstanceChanged& change) {
  count_states(change.profile, change.from, change.to);
  const bool starts =
      is_any_of(change.from, State::kTerminated, State::kStopped) || is_warmed(change.from);
  if (starts && (is_starting(change.to) || change.to == State::kWarmedPending) &&
      change.reason != Reason::kInitial) {
    count_event(change.profile, Metric::kLaunched, change.reason, 1);
  } else if (change.to == State::kTerminated) {
    count_event(change.profile, Metric::kTerminated, change.reason, 1);
  }
}

void InstanceMetrics::take(const Relabelled& change) {
  count_states(change.from, change.state, State::kTerminated);
  count_states(change.to, State::kTerminated, change.state);
}

void InstanceMetrics::take(const SpotReclaimed& reclaim) {
  tracks_.step(tracks_.routes(reclaim.profile), Metric::kReclaimed, 1);
}

void InstanceMetrics::take(const LaunchFailed& failure) {
  count_event(failure.profile, Metric::kFailedLaunches, failure.reason, failure.count);
}

// The cost also rises between events, so no single event is recorded as its cause.

void InstanceMetrics::add_cost(ProfileId profile, double amount) {
  for (SelectorTrack* cost : tracks_.route(Metric::kCost, profile)) {
    // A refund of all that was billed must leave 0, and not the rounding errors of the two sums.
    const double billed = amount < 0 ? cost->track.line().at(tracks_.now()) : 0;
    cost->track.add(tracks_.now(), amount < 0 && order_of(billed, -amount) == 0 ? -billed : amount,
                    kNoEvent);
  }
}

void InstanceMetrics::change_cost_rate(ProfileId profile, Rate change) {
  for (SelectorTrack* cost : tracks_.route(Metric::kCost, profile)) {
    cost->rate += change;
    cost->track.set_slope(tracks_.now(), to_double(cost->rate) * kPerRate, kNoEvent);
  }
}

inline void InstanceMetrics::count_states(ProfileId profile, State from, State to) {
  const Routes& routes = tracks_.routes(profile);
  const Counted& was = kCountedInState[index_of(from)];
  const Counted& is = kCountedInState[index_of(to)];
  if (is.total != was.total) tracks_.step(routes, Metric::kTotal, is.total - was.total);
  if (is.pending != was.pending) tracks_.step(routes, Metric::kPending, is.pending - was.pending);
  if (is.warmed != was.warmed) tracks_.step(routes, Metric::kWarmPool, is.warmed - was.warmed);
  if (is.serving != was.serving) count_serving(profile, is.serving - was.serving);
}

void InstanceMetrics::count_serving(ProfileId profile, int sign) {
  const Routes& routes = tracks_.routes(profile);
  const auto& [labels, vcpus] = profiles_[profile];
  tracks_.step(routes, Metric::kInService, sign);
  tracks_.step(routes, Metric::kCapacity, sign * labels.weight);
  tracks_.step(routes, Metric::kVcpus, sign * vcpus);
  sizes_.count_serving(labels, sign);
  if (labels.refreshed) refreshes_.count_refreshed(labels.group, sign * labels.weight);
}

inline void InstanceMetrics::count_event(ProfileId profile, Metric metric, Reason reason,
                                         int count) {
  tracks_.whole(metric).step(tracks_.now(), count, tracks_.cause());
  if (!tracks_.is_narrowed(metric)) return;
  for (SelectorTrack* reached : std::span(tracks_.route(metric, profile)).subspan(1)) {
    if (reached->selector.admits(Label::kReason, reason))
      reached->track.step(tracks_.now(), count, tracks_.cause());
  }
}

}  // namespace fleetsim::observe
