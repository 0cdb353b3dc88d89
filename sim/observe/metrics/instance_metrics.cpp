#include "sim/observe/metrics/instance_metrics.h"

#include <span>

namespace fleetsim::observe {
namespace {

/// Turns a `Rate` into money a millisecond.
constexpr double kPerRate = 1.0 / (kRatePerUnit * 3'600'000);

/// What a change of state adds to each of the levels: 1, 0 or -1.
struct Move {
  std::int16_t total;
  std::int16_t pending;
  std::int16_t serving;
  std::int16_t warmed;
  bool is_launch;
};

constexpr Move work_out_move(State from, State to) {
  const auto rise = [&](auto counts) {
    return static_cast<std::int16_t>(counts(to) - counts(from));
  };
  const bool was_idle = is_any_of(from, State::kTerminated, State::kStopped) || is_warmed(from);
  return {rise([](State state) { return state != State::kTerminated && !is_warmed(state); }),
          rise(is_starting), rise(is_serving), rise(is_warmed),
          was_idle && (is_starting(to) || to == State::kWarmedPending)};
}

constexpr auto kMoves = [] {
  std::array<std::array<Move, kCountOf<State>>, kCountOf<State>> moves{};
  for (std::size_t from = 0; from < moves.size(); ++from) {
    for (std::size_t to = 0; to < moves.size(); ++to)
      moves[from][to] = work_out_move(static_cast<State>(from), static_cast<State>(to));
  }
  return moves;
}();

}  // namespace

void InstanceMetrics::take(const ProfileAdded& added) {
  tracks_.add(added.labels);
  profiles_.add({added.labels, scenario_.cloud.types[added.labels.type].vcpus});
}

void InstanceMetrics::take(const InstanceChanged& change) {
  count_states(change.profile, change.from, change.to);
  if (kMoves[index_of(change.from)][index_of(change.to)].is_launch &&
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
  tracks_.step(reclaim.profile, Metric::kReclaimed, 1);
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

[[gnu::always_inline]] inline void InstanceMetrics::count_states(ProfileId profile, State from,
                                                                 State to) {
  if (tracks_.keeps_details()) count_details(profile, from, to);
  const int sign = kMoves[index_of(from)][index_of(to)].serving;
  if (sign == 0) return;
  const Profile& labels = profiles_[profile].labels;
  tracks_.step(profile, Metric::kCapacity, sign * labels.weight);
  sizes_.count_serving(labels, sign);
  if (labels.refreshed) [[unlikely]] {
    refreshes_.count_refreshed(labels.group, sign * labels.weight);
  }
}

void InstanceMetrics::count_details(ProfileId profile, State from, State to) {
  const Move& move = kMoves[index_of(from)][index_of(to)];
  if (move.total != 0) tracks_.step(profile, Metric::kTotal, move.total);
  if (move.pending != 0) tracks_.step(profile, Metric::kPending, move.pending);
  if (move.warmed != 0) tracks_.step(profile, Metric::kWarmPool, move.warmed);
  if (move.serving == 0) return;
  const auto& [labels, vcpus] = profiles_[profile];
  tracks_.step(profile, Metric::kInService, move.serving);
  tracks_.step(profile, Metric::kVcpus, move.serving * vcpus);
  sizes_.count_in_zone(labels, move.serving);
}

inline void InstanceMetrics::count_event(ProfileId profile, Metric metric, Reason reason,
                                         int count) {
  tracks_.whole(metric).step(tracks_.now(), count, tracks_.cause());
  if (tracks_.is_narrowed(metric)) [[unlikely]] {
    count_event_narrowed(profile, metric, reason, count);
  }
}

void InstanceMetrics::count_event_narrowed(ProfileId profile, Metric metric, Reason reason,
                                           int count) {
  for (SelectorTrack* reached : std::span(tracks_.route(metric, profile)).subspan(1)) {
    if (reached->selector.admits(Label::kReason, reason))
      reached->track.step(tracks_.now(), count, tracks_.cause());
  }
}

}  // namespace fleetsim::observe
