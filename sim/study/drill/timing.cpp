#include "sim/study/drill/timing.h"

#include <deque>
#include <map>

#include "sim/study/drill/drill_advisor.h"
#include "sim/study/drill/faults.h"
#include "sim/study/drill/linked_groups.h"
#include "sim/study/drill/trace.h"

namespace fleetsim::study {
namespace {

constexpr Duration kShortestDrill = kDrillStart + kTimeToRecover;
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
    plain.noises.clear();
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

  double value_at(Time time) && {
    for (Time now{};;) {
      const auto [value, next] = advance_to(now);
      if (next > time) return value;
      now = next;
    }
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

/// The CPU that the pods request. An HPA is taken to keep them at its target, within its bounds.
Peak peak_of_pods(const ScenarioSpec& scenario) {
  PlannedLoad cpu;
  for (const Workload& workload : scenario.cluster.workloads) {
    const double millicores = std::max(1.0, static_cast<double>(workload.requests.millicores));
    if (!workload.hpa || !workload.load) {
      cpu.add(*workload.replicas, millicores);
      continue;
    }
    const HpaSpec& hpa = *workload.hpa;
    Series replicas = *workload.load->demand;
    for (Series::Step& step : replicas.steps) {
      step.value = std::clamp<double>(100 * step.value / (workload.load->per_instance * hpa.target),
                                      hpa.min_replicas, hpa.max_replicas);
    }
    cpu.add(replicas, millicores);
  }
  return std::move(cpu).peak(scenario.duration);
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

void remove_noise(SharedSeries& series) {
  Series plain = *series;
  plain.noises.clear();
  series = std::make_shared<const Series>(std::move(plain));
}

/// A group whose files give no live size starts at its minimum, and a fault would meet only a part
/// of its fleet. This is when it has grown to a load that lasts `until` then, or the usual time if
/// it is nearly that large already.
Time end_of_first_growth(const Trial& side, const LinkedGroups& links, const std::string& name,
                         Time until, const Runner& runner) {
  const ScenarioSpec& whole = *side.scenario;
  const auto group = std::ranges::find(whole.groups, name, &GroupSpec::name);
  if (group == whole.groups.end() || !group->load) return kDrillStart;
  const auto id_in_whole = static_cast<GroupId>(group - whole.groups.begin());
  const std::vector<GroupId> kept = links.needed_for(id_in_whole);
  const GroupId id = id_among(kept, id_in_whole);
  auto calm = std::make_shared<ScenarioSpec>(
      calm_scenario(with_only(whole, kept), std::min(until, kShortestDrill)));
  remove_noise(present(calm->groups[id].load).demand);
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
  const Time after =
      end_of_first_growth(drilled.after, *drilled.after_links, group.name, peak.until, runner);
  if (!drilled.before) return after;
  return std::max(after, end_of_first_growth(*drilled.before, *drilled.before_links, group.name,
                                             peak.until, runner));
}

/// Manifests give no live size either. This is when the HPAs and the autoscaler have stopped
/// changing the pods and the nodes, under a load that lasts `until` then.
Time end_of_cluster_growth(const Trial& side, Time until, const Runner& runner) {
  ScenarioSpec calm = calm_scenario(*side.scenario, std::min(until, kShortestDrill));
  if (calm.cluster.workloads.empty()) return kDrillStart;
  for (Workload& workload : calm.cluster.workloads) {
    remove_noise(workload.replicas);
    if (workload.load) remove_noise(workload.load->demand);
  }
  // Nodes that are lost by chance and replaced are no growth, so only what is asked for counts.
  std::deque<LevelHistory> sizes;
  run::Simulation simulation(calm, {.seed = side.subject.seed}, runner.run_options());
  for (const GroupId id : calm.groups.ids()) {
    if (calm.groups[id].node_pool)
      record_level(simulation, Selector{Metric::kDesired}.with(Label::kGroup, id),
                   sizes.emplace_back());
  }
  LevelHistory running;
  LevelHistory pending;
  record_level(simulation, {Metric::kPodsRunning}, running);
  record_level(simulation, {Metric::kPodsPending}, pending);
  simulation.run();
  Time last_change{};
  for (const LevelHistory& size : sizes)
    last_change = std::max(last_change, size.steps.back().first);
  const auto wanted_at = [&](Time time) { return running.at(time) + pending.at(time); };
  const std::vector<Time> times = changes_of({Time{}}, {&running, &pending});
  for (std::size_t step = 1; step < times.size(); ++step) {
    if (wanted_at(times[step]) != wanted_at(times[step - 1]) && times[step] < until)
      last_change = std::max(last_change, times[step]);
  }
  // The pods that the last change brings or moves have yet to start.
  for (const Time time : changes_of({last_change}, {&pending})) {
    last_change = time;
    if (pending.at(time) <= pending.at(calm.duration)) break;
  }
  return last_change < kDrillStart ? kDrillStart : round_down(last_change, kMinute) + 2 * kMinute;
}

/// The peak, or the later time at which the cluster has settled on both sides of a plan.
Time settled_peak(const DrillSetup& drilled, Peak peak, const Runner& runner) {
  if (peak.at >= kShortestDrill) return peak.at;
  const Time after = std::max(peak.at, end_of_cluster_growth(drilled.after, peak.until, runner));
  if (!drilled.before) return after;
  return std::max(after, end_of_cluster_growth(*drilled.before, peak.until, runner));
}

/// Each further time takes a run of every fault, so a workload shares one at which it is near its
/// own peak. The first is the cluster's.
Time strike_for(const Workload& workload, std::vector<Time>& times, const DrillSetup& drilled,
                const Runner& runner) {
  constexpr std::size_t kTimesMax = 4;
  constexpr double kNearPeak = 0.95;
  const auto planned = [&] {
    const bool has_demand = workload.load && workload.load->demand->steps.size() > 1;
    PlannedLoad own;
    own.add(has_demand ? *workload.load->demand : *workload.replicas, 1);
    return own;
  };
  const auto load_at = [&](Time time) { return planned().value_at(time); };
  const Peak peak = planned().peak(drilled.after.scenario->duration);
  const Time busiest = std::ranges::max(times, {}, load_at);
  if (times.size() == kTimesMax || load_at(busiest) >= kNearPeak * load_at(peak.at)) return busiest;
  return times.emplace_back(settled_peak(drilled, peak, runner));
}

}  // namespace

DrillTiming time_drills(const DrillSetup& drilled, const Runner& runner) {
  const ScenarioSpec& scenario = *drilled.after.scenario;
  DrillTiming timing{.duration = std::clamp(scenario.duration, kShortestDrill, kUsualLongestDrill)};
  const auto& workloads = scenario.cluster.workloads;
  Peak pods = peak_of_pods(scenario);
  if (!workloads.empty()) {
    std::vector<Time> times{settled_peak(drilled, pods, runner)};
    timing.waits_for_cluster = times[0] > pods.at;
    // Without an HPA, a pool is struck when it was in the first release, whose gates must not move.
    if (std::ranges::any_of(workloads, [](const Workload& each) { return each.hpa.has_value(); }))
      pods.at = times[0];
    for (const Workload& workload : workloads)
      timing.workload_strikes.add(strike_for(workload, times, drilled, runner));
  }
  for (const GroupSpec& group : scenario.groups) {
    const Peak planned = group.node_pool ? pods : peak_of_demand(scenario, group);
    const Time peak = earliest_strike(drilled, group, planned, runner);
    if (peak > planned.at) timing.late_groups.push_back(group.name);
    const Time strike = drill_advisor_of(scenario).worst_moment_near(scenario, peak);
    timing.strikes.add(strike);
    const Duration delay = round_down(std::max(Duration{}, strike - peak), kMinute);
    timing.duration = std::max(timing.duration, peak + delay + kTimeToRecover);
  }
  return timing;
}

}  // namespace fleetsim::study
