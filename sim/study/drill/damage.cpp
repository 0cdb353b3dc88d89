#include "sim/study/drill/damage.h"

#include <algorithm>

#include "sim/study/result.h"

namespace fleetsim {
namespace {

class LevelRecorder final : public Watch {
 public:
  using Steps = std::vector<std::pair<Time, double>>;

  LevelRecorder(const Selector& level, Metrics& metrics)
      : Watch(Expression::of(level, ""), metrics, Time{}, kNever) {}
  const Steps& steps() const { return steps_; }

 private:
  void observe() override {
    const std::pair step{evaluator().now(), evaluator().value(TermId{})};
    if (!steps_.empty() && steps_.back().first == step.first) steps_.pop_back();
    if (steps_.empty() || steps_.back().second != step.second) steps_.push_back(step);
  }

  Steps steps_;
};

CapacityStep step_at(const CapacityTrace& trace, Time time) {
  const auto later = std::ranges::upper_bound(trace, time, {}, &CapacityStep::at);
  return later == trace.begin() ? CapacityStep{} : later[-1];
}

struct RunDamage {
  double target = 0;
  double lowest = 0;
  double lowest_share = 1;
  double final_share = 1;
  Duration recovery{};  // kNever if it ends short.
};

RunDamage damage_of(const CapacityTrace& struck, const CapacityTrace& calm, Time from,
                    bool doubles) {
  const double size = size_when_struck(calm);
  RunDamage damage{.target = doubles ? 2 * size : size, .lowest = size};
  std::vector<Time> times{from};
  for (const CapacityTrace* trace : {&struck, &calm}) {
    for (const CapacityStep& step : *trace) times.push_back(std::max(from, step.at));
  }
  std::ranges::sort(times);
  std::optional<Time> first_short;
  for (const Time time : times) {
    // What the group would have given up anyway is no loss, and later growth is not owed.
    const CapacityStep usual = step_at(calm, time);
    const double owed = std::min(size, std::max(usual.capacity, usual.desired));
    // Once doubled, it may be scaled in again.
    const bool has_doubled = first_short && damage.recovery != kNever;
    const double wanted = doubles && !has_doubled ? damage.target : owed;
    const double capacity = step_at(struck, time).capacity;
    damage.final_share = capacity >= wanted ? 1 : capacity / wanted;
    if (damage.final_share < damage.lowest_share) {
      damage.lowest_share = damage.final_share;
      damage.lowest = capacity;
    }
    if (capacity < wanted) {
      first_short = first_short.value_or(time);
      damage.recovery = kNever;
    } else if (damage.recovery == kNever) {
      damage.recovery = time - present(first_short);
    }
  }
  return damage;
}

}  // namespace

CapacityTrace trace_capacity(Trial& trial, std::size_t job, GroupId group,
                             const RunOptions& options) {
  Simulation simulation(*trial.scenario, trial.id_of(job), options);
  const auto record = [&](Metric metric) {
    return &simulation.add_watch<LevelRecorder>(Selector{metric}.with(Label::kGroup, group))
                .steps();
  };
  const auto* capacity = record(Metric::kCapacity);
  const auto* desired = record(Metric::kDesired);
  trial.outcomes[job] = simulation.run();

  CapacityTrace trace;
  CapacityStep step;
  auto next_capacity = capacity->begin();
  auto next_desired = desired->begin();
  while (next_capacity != capacity->end() || next_desired != desired->end()) {
    const Time capacity_at = next_capacity != capacity->end() ? next_capacity->first : kNever;
    const Time desired_at = next_desired != desired->end() ? next_desired->first : kNever;
    step.at = std::min(capacity_at, desired_at);
    if (capacity_at == step.at) step.capacity = next_capacity++->second;
    if (desired_at == step.at) step.desired = next_desired++->second;
    trace.push_back(step);
  }
  return trace;
}

double size_when_struck(const CapacityTrace& calm) {
  const CapacityStep step = step_at(calm, kDrillStart);
  return std::max(step.capacity, step.desired);
}

void measure_drill(DrillSide& side, DrillFault fault, std::span<const CapacityTrace> struck,
                   std::span<const CapacityTrace> calm) {
  RunDamage worst;
  Duration slowest{};
  for (std::size_t job = 0; job < struck.size(); ++job) {
    const RunDamage damage =
        damage_of(struck[job], calm[job], side.struck_at, fault == DrillFault::kDoubling);
    slowest = std::max(slowest, damage.recovery);
    side.final_share = std::min(side.final_share, damage.final_share);
    if (job == 0 || std::pair{damage.lowest_share, -damage.recovery} <
                        std::pair{worst.lowest_share, -worst.recovery}) {
      worst = damage;
      side.worst_job = job;
    }
  }
  side.target = worst.target;
  side.lowest = worst.lowest;
  side.lowest_share = worst.lowest_share;
  if (slowest != kNever) side.recovery = slowest;

  const Result result = summarise(side.trial);
  side.cost = result.figures().back()[index_of(Stat::kFinal)].mean;
  for (std::size_t claim = 0; claim < result.findings.size(); ++claim) {
    if (!result.findings[claim].passed)
      side.failed_expectations.push_back(result.subject.claims[claim].name_or_text());
  }
  for (const auto& [refusal, run] : result.refusals) {
    if (refusal.fails_run) side.refusal = refusal.reason;
  }
}

}  // namespace fleetsim
