#include "sim/study/drill/timing.h"

#include <deque>
#include <map>

#include "sim/study/drill/drill_advisor.h"
#include "sim/study/drill/faults.h"
#include "sim/study/drill/trace.h"

namespace fleetsim::study {
namespace {

constexpr Duration kShortestDrill = 2 * kHour;
constexpr Duration kUsualLongestDrill = kDay;

struct Peak {
  Time at;
  /// When the load next changes.
  Time until;
};

/// A weighted sum of series without their noise, so that every run strikes at the same time.
class PlannedLoad {
 public:
  void add(const Series& series, double weight) {
    if (series.steps.size() < 2) return;
    Series& plain = series_.emplace_back(series);
    plain.noise = 0;
    parts_.emplace_back(SeriesCursor(plain, {}), weight);
    // A repeating series has shown its peak after one lap.
    horizon_ = std::max(horizon_, std::min(kNever, kDrillStart + series.period));
  }

  /// A moment in the first of the highest stretches. It lies up to 10 minutes into the stretch, so
  /// that the group has had some time to follow a sudden rise.
  Peak peak(Time end) && {
    end = std::min(end, horizon_);
    double highest = -kNoLimit;
    Time from{};
    Time until = kNever;
    for (Time now{}; now < end;) {
      const auto [value, next] = advance_to(now);
      if (next > kDrillStart && value > highest) {
        highest = value;
        from = now;
        until = now;
      }
      if (value == highest && until == now) until = next;
      now = next;
    }
    const Duration wait = round_down(std::min(kDrillStart, (until - from) / 2), kMinute);
    return {std::max(kDrillStart, from + wait), until};
  }

 private:
  /// The sum at `now`, and when it may next change.
  std::pair<double, Time> advance_to(Time now) {
    double sum = 0;
    Time next = kNever;
    for (auto& [cursor, weight] : parts_) {
      if (cursor.next_time() == now) cursor.advance();
      sum += weight * cursor.value();
      next = std::min(next, cursor.next_time());
    }
    return {sum, next};
  }

  std::deque<Series> series_;
  std::vector<std::pair<SeriesCursor, double>> parts_;
  Time horizon_{};
};

Peak peak_of_pods(const ScenarioSpec& scenario) {
  PlannedLoad pods;
  for (const Workload& workload : scenario.cluster.workloads) {
    pods.add(*workload.replicas, std::max(1.0, static_cast<double>(workload.requests.millicores)));
  }
  return std::move(pods).peak(scenario.duration);
}

/// The jobs of batches and of a trace as a rate, by spreading each over the 20 minutes that follow.
Series rate_of_listed_jobs(const JobsSpec& jobs) {
  constexpr Duration kSpread = 2 * kDrillStart;
  std::map<Time, std::int64_t> changes{{Time{}, 0}};
  const auto add = [&](Time at, int count) {
    changes[round_up(at, kMinute)] += count;
    changes[round_up(at, kMinute) + kSpread] -= count;
  };
  for (const JobsSpec::Batch& batch : jobs.batches) add(batch.at, batch.count);
  if (jobs.trace) {
    for (const JobsSpec::Recorded& job : *jobs.trace) add(job.at, 1);
  }
  Series rate;
  std::int64_t recent = 0;
  for (const auto& [at, change] : changes) {
    recent += change;
    rate.steps.push_back({at, static_cast<double>(recent) / to_seconds(kSpread)});
  }
  return rate;
}

Peak peak_of_demand(const ScenarioSpec& scenario, const GroupSpec& group) {
  PlannedLoad demand;
  if (group.load) demand.add(*group.load->demand, 1);
  if (group.jobs) {
    if (group.jobs->arrivals) demand.add(*group.jobs->arrivals, 1);
    demand.add(rate_of_listed_jobs(*group.jobs), 1);
  }
  return std::move(demand).peak(scenario.duration);
}

/// A group whose files give no live size starts at its minimum, and a fault would meet only a part
/// of its fleet. This is when it has grown to a load that lasts `until` then, or the usual time if
/// it is nearly that large already.
Time end_of_first_growth(const Trial& side, const std::string& name, Time until,
                         const Runner& runner) {
  auto calm = std::make_shared<ScenarioSpec>(
      calm_scenario(*side.scenario, std::min(until, kShortestDrill)));
  const auto group = std::ranges::find(calm->groups, name, &GroupSpec::name);
  if (group == calm->groups.end() || !group->load) return kDrillStart;
  Series plain = *group->load->demand;
  plain.noise = 0;
  group->load->demand = std::make_shared<const Series>(std::move(plain));
  const auto id = static_cast<GroupId>(group - calm->groups.begin());
  calm->seed = side.subject.seed;
  calm->runs = 1;
  Trial trial(std::move(calm));
  const GroupTrace trace = trace_group(trial, id, runner)[0];
  const double grown = trace.capacity.at(trace.end);
  constexpr double kNearlyGrown = 0.9;
  if (trace.capacity.at(kDrillStart) >= kNearlyGrown * grown) return kDrillStart;
  const auto reached = std::ranges::find_if(trace.capacity.steps, [&](const auto& step) {
    return step.first > kDrillStart && step.second >= grown;
  });
  // The margin lets a provider move the strike back to its nearest health check.
  return round_down(reached->first, kMinute) + 2 * kMinute;
}

/// Both sides of a plan are struck at one time, so it waits for the slower.
Time earliest_strike(const DrillSetup& drilled, const GroupSpec& group, Peak peak,
                     const Runner& runner) {
  if (peak.at > kDrillStart || !group.load || !drilled.options.covers(group.name)) return peak.at;
  const Time after = end_of_first_growth(drilled.after, group.name, peak.until, runner);
  if (!drilled.before) return after;
  return std::max(after, end_of_first_growth(*drilled.before, group.name, peak.until, runner));
}

}  // namespace

DrillTiming time_drills(const DrillSetup& drilled, const Runner& runner) {
  const ScenarioSpec& scenario = *drilled.after.scenario;
  DrillTiming timing{.duration = std::clamp(scenario.duration, kShortestDrill, kUsualLongestDrill)};
  const Peak pods = peak_of_pods(scenario);
  for (const GroupSpec& group : scenario.groups) {
    const Peak planned = group.node_pool ? pods : peak_of_demand(scenario, group);
    const Time peak = earliest_strike(drilled, group, planned, runner);
    if (peak > planned.at) timing.late_groups.push_back(group.name);
    const Time strike = drill_advisor_of(scenario).worst_moment_near(scenario, peak);
    timing.strikes.add(strike);
    const Duration delay = round_down(std::max(Duration{}, strike - peak), kMinute);
    timing.duration = std::max(timing.duration, peak + delay + kShortestDrill - kDrillStart);
  }
  return timing;
}

}  // namespace fleetsim::study
