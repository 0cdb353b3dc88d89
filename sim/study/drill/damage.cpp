#include "sim/study/drill/damage.h"

#include <algorithm>
#include <set>

namespace fleetsim::study {
namespace {

double needed_at(Time time, const GroupTrace& struck, const GroupTrace& calm,
                 const DamageWindow& window) {
  if (window.goal) return *window.goal;
  const double usual = calm.capacity.at(time);
  // Without a desired capacity, only the other run says what is needed. When its rules add more,
  // and when this run's do, is chance, so growth after the strike does not count.
  if (!window.trusts_desired) return std::min(usual, calm.size_at(window.struck_at));
  // A group that has all that its own rules ask for is whole, even if the other run's rules ask for
  // more. The cluster autoscaler, though, lowers the desired size when a launch fails.
  return struck.pods_pending.at(time) > 0 ? usual : std::min(usual, struck.desired.at(time));
}

/// A large spot fleet is always replacing a few instances, so up to a tenth that is still starting
/// counts as there. More than that is a group whose launches hang, or fail again and again.
double capacity_with_starting(const GroupTrace& trace, Time time) {
  const double capacity = trace.capacity.at(time);
  return capacity + std::min(trace.starting.at(time), capacity / 10);
}

/// Whether some capacity is wanted for half an hour on end, and never reached in that time. The
/// `times` are the steps of one unbroken shortfall, which lasts until `end`.
bool is_lasting(const GroupTrace& trace, std::span<const Time> times, Time end) {
  std::multiset<double> capacities;
  std::multiset<double> desired;
  auto next = times.begin();
  for (const Time from : times) {
    if (from + kSlowRecovery >= end) break;
    for (; next != times.end() && *next <= from + kSlowRecovery; ++next) {
      capacities.insert(capacity_with_starting(trace, *next));
      desired.insert(trace.desired.at(*next));
    }
    if (*capacities.rbegin() < *desired.begin()) return true;
    capacities.erase(capacities.find(capacity_with_starting(trace, from)));
    desired.erase(desired.find(trace.desired.at(from)));
  }
  return false;
}

}  // namespace

Damage no_damage(double target) {
  return {.target = target, .lowest = target, .needed_at_lowest = target};
}

void note_shortfall(Damage& damage, Time time, double capacity, double needed) {
  if (capacity / needed >= damage.lowest_share()) return;
  damage.lowest = capacity;
  damage.lowest_at = time;
  damage.needed_at_lowest = needed;
}

Damage damage_of_fault(const GroupTrace& struck, const GroupTrace& calm,
                       const DamageWindow& window) {
  Damage damage = no_damage(window.goal.value_or(calm.capacity.at(window.struck_at)));
  std::optional<Time> first_short;
  double previous = 0;
  for (const Time time :
       changes_of({window.struck_at, std::min(window.last_loss, struck.end)},
                  {&struck.capacity, &struck.desired, &struck.pods_pending, &calm.capacity})) {
    const double capacity = struck.capacity.at(time);
    const double needed = needed_at(time, struck, calm, window);
    if (capacity < needed) {
      note_shortfall(damage, time, capacity, needed);
      if (first_short && damage.recovery)
        damage.time_whole += time - (*first_short + *damage.recovery);
      first_short = first_short.value_or(time);
      damage.final_share = capacity / needed;
      damage.recovery.reset();
    } else if (!damage.recovery) {
      damage.final_share = 1;
      damage.recovery = time - present(first_short);
      damage.ended_by_scale_in = capacity <= previous;
    }
    if (damage.recovery && time >= window.last_loss) break;
    previous = capacity;
  }
  return damage;
}

Damage lasting_shortfall(const GroupTrace& calm, Time struck_at) {
  Damage damage = no_damage(calm.size_at(struck_at));
  const std::vector<Time> times =
      changes_of({kDrillStart}, {&calm.capacity, &calm.desired, &calm.starting});
  const auto is_short = [&](Time time) { return calm.capacity.at(time) < calm.desired.at(time); };
  for (auto first = std::ranges::find_if(times, is_short); first != times.end();) {
    const auto last = std::find_if_not(first, times.end(), is_short);
    const std::span<const Time> stretch(first, last);
    if (is_lasting(calm, stretch, last != times.end() ? *last : calm.end)) {
      for (const Time time : stretch)
        note_shortfall(damage, time, calm.capacity.at(time), calm.desired.at(time));
      if (last != times.end()) {
        damage.recovery = std::max(damage.recovery_time(), *last - *first);
      } else {
        damage.recovery.reset();
        damage.final_share = calm.capacity.at(calm.end) / calm.desired.at(calm.end);
      }
    }
    first = std::find_if(last, times.end(), is_short);
  }
  return damage;
}

std::pair<Damage, std::size_t> worst_damage(std::span<const Damage> runs) {
  const auto deepest = std::ranges::min_element(runs, {}, [](const Damage& run) {
    return std::pair{run.lowest_share(), -run.recovery_time()};
  });
  const Damage& slowest = *std::ranges::max_element(runs, {}, &Damage::recovery_time);
  Damage worst = *deepest;
  worst.recovery = slowest.recovery;
  worst.time_whole = slowest.time_whole;
  worst.ended_by_scale_in = slowest.ended_by_scale_in;
  worst.final_share = std::ranges::min(runs, {}, &Damage::final_share).final_share;
  return {worst, index_of(deepest - runs.begin())};
}

}  // namespace fleetsim::study
