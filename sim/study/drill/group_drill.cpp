#include "sim/study/drill/group_drill.h"

#include <fmt/core.h>

#include <cmath>

#include "sim/base/text/text.h"
#include "sim/study/drill/changes.h"
#include "sim/study/drill/damage.h"
#include "sim/study/drill/drill_advisor.h"
#include "sim/study/drill/linked_groups.h"
#include "sim/study/hunt/fault.h"
#include "sim/study/runner/result.h"

namespace fleetsim::study {
namespace {

/// The group's own figures, which follow the unlabelled metrics in this order.
constexpr std::array kGroupFigures{Metric::kCost,        Metric::kUnserved,      Metric::kRequests,
                                   Metric::kErrors,      Metric::kJobsRestarted, Metric::kLatency,
                                   Metric::kJobsWaiting, Metric::kJobsDone};

void add_results(DrillSide& side) {
  const Result result = summarise(side.trial);
  const auto own = [&](Metric metric, Stat stat = Stat::kFinal) {
    const auto place = index_of(std::ranges::find(kGroupFigures, metric) - kGroupFigures.begin());
    return result.figures()[kCountOf<Metric> + place][index_of(stat)].mean;
  };
  side.cost = own(Metric::kCost);
  const GroupSpec& group = side.calm->groups[side.group];
  if (group.load) side.requests_lost = own(Metric::kUnserved) + own(Metric::kErrors);
  if (group.jobs) {
    side.jobs_restarted = own(Metric::kJobsRestarted);
    // The queue's length also counts the waits of jobs that never start.
    side.job_wait = own(Metric::kJobsWaiting, Stat::kMean) *
                    to_seconds(side.trial.scenario->duration) /
                    std::max(1.0, own(Metric::kJobsDone));
  }
  if (group.has_latency()) {
    side.highest_latency = own(Metric::kLatency, Stat::kMax);
    side.usual_latency = own(Metric::kLatency, Stat::kMean);
  }
  const double pending = result.of(Metric::kPodsPending, Stat::kMean).mean;
  side.serves_pods = group.node_pool && result.has_pods();
  if (side.serves_pods) {
    side.unserved_share = pending / (pending + result.of(Metric::kPodsRunning, Stat::kMean).mean);
  } else if (own(Metric::kRequests) > 0) {
    side.unserved_share = own(Metric::kUnserved) / own(Metric::kRequests);
  }
  for (std::size_t expectation = 0; expectation < result.expectations.size(); ++expectation) {
    if (!result.expectations[expectation].passed)
      side.failed_expectations.push_back(result.subject.expectations[expectation].name_or_text());
  }
  for (const auto& [refusal, run] : result.refusals) {
    if (refusal.fails_run) side.refusal = refusal.reason;
  }
}

void keep_worst(DrillSide& side, std::span<const Damage> runs) {
  std::tie(static_cast<Damage&>(side), side.worst_job) = worst_damage(runs);
}

std::string why_unfinished(std::span<const GroupTrace> traces) {
  for (const GroupTrace& trace : traces) {
    if (!trace.refresh || trace.refresh->status == RefreshStatus::kSuccessful) continue;
    const observe::RefreshRecord& refresh = *trace.refresh;
    return fmt::format("it {} {} after {}, at {}%{}{}", refresh.ended ? "ends" : "is still",
                       name_of(refresh.status),
                       format_duration(refresh.ended.value_or(trace.end) - refresh.started),
                       format_number(refresh.percent),
                       trace.refresh_obstacle.empty() ? "" : ", because ", trace.refresh_obstacle);
  }
  return {};
}

/// Takes away what is lost without the fault too.
void keep_excess(std::optional<double>& lost, const std::optional<double>& usual) {
  if (lost && usual) lost = order_of(*lost, *usual) > 0 ? *lost - *usual : 0;
}

std::string outcome_of_release(std::span<const GroupTrace> traces) {
  const auto ended_as = [&](RefreshStatus status) {
    return std::ranges::count_if(traces, [&](const GroupTrace& trace) {
      return trace.refresh && trace.refresh->status == status;
    });
  };
  const auto in_how_many = [&](std::ptrdiff_t runs) {
    return runs == std::ssize(traces) ? "" : fmt::format(" in {} of {} runs", runs, traces.size());
  };
  if (const auto runs = ended_as(RefreshStatus::kSuccessful); runs > 0)
    return "reaches every instance" + in_how_many(runs);
  const bool stays = std::ranges::any_of(traces, &GroupTrace::launches_new_image);
  if (const auto runs = ended_as(RefreshStatus::kRollbackSuccessful); runs > 0)
    return (stays ? "rollback redeploys it" : "rolled back") + in_how_many(runs);
  return traces[0].refresh ? fmt::format("left at {}%{}", format_number(traces[0].refresh->percent),
                                         stays ? ", and still launched" : "")
                           : "";
}

DrillInput without_unlinked_groups(DrillInput input, GroupId group) {
  const std::vector<GroupId> kept = input.links->needed_for(group);
  if (kept.size() == input.given->groups.size()) return input;
  input.given = std::make_shared<ScenarioSpec>(with_only(*input.given, kept));
  input.calm = std::make_shared<ScenarioSpec>(with_only(*input.calm, kept));
  input.links = nullptr;  // They go by the former ids.
  return input;
}

std::shared_ptr<const ScenarioSpec> scenario_with_fault(const DrillInput& played, GroupId group,
                                                        DrillPlan plan, Duration duration) {
  auto scenario = std::make_shared<ScenarioSpec>(*played.calm);
  scenario->duration = duration;
  scenario->seed = played.seed;
  scenario->runs = played.runs;
  for (const Metric metric : kGroupFigures) {
    scenario->extra_metrics.push_back(Expression::of(
        Selector{metric}.with(Label::kGroup, group),
        fmt::format("{}{{group={}}}", name_of(metric), scenario->groups[group].name)));
  }
  plan.group = group;
  add_fault(*scenario, *played.given, plan);
  return scenario;
}

}  // namespace

std::optional<GroupId> DrillInput::find_group(const std::string& name) const {
  const auto found = std::ranges::find(calm->groups, name, &GroupSpec::name);
  if (found == calm->groups.end()) return std::nullopt;
  return static_cast<GroupId>(found - calm->groups.begin());
}

GroupDrill::GroupDrill(DrillInput input, GroupId group, Time strike, const Runner& runner)
    : input_(std::move(input)),
      group_(group),
      played_(without_unlinked_groups(input_, group)),
      played_group_(present(played_.find_group(spec().name))),
      strike_(strike),
      runner_(runner) {
  baseline_ = begin_side({.group = group});
  baseline_.struck_at = strike;
  calm_traces_ = trace_group(baseline_.trial, played_group_, runner);
  size_ = static_cast<int>(std::lround(calm_traces_[0].size_at(strike)));
  std::vector<Damage> runs;
  for (const GroupTrace& trace : calm_traces_) runs.push_back(lasting_shortfall(trace, strike));
  keep_worst(baseline_, runs);
  add_results(baseline_);
}

bool GroupDrill::is_testable() const {
  return size_ > 0 && std::ranges::any_of(calm_traces_[0].capacity.steps,
                                          [](const auto& step) { return step.second > 0; });
}

bool GroupDrill::has_spot() const {
  return std::ranges::any_of(
      calm_traces_, [&](const GroupTrace& trace) { return trace.spot_capacity.at(strike_) > 0; });
}

const DrillSide& GroupDrill::side(DrillFault fault, const std::string& zone) {
  if (fault == DrillFault::kNone) return baseline_;
  const auto known = sides_.find({fault, zone});
  if (known != sides_.end()) return known->second;
  return sides_[{fault, zone}] = run({fault, group_, strike_, zone, size_});
}

bool GroupDrill::can_refresh() { return !side(DrillFault::kRefresh, "").is_blocked(); }

DrillSide GroupDrill::apply(std::optional<int> new_size) {
  // A plan describes the fleet as it is at the start, so its apply does not wait for the peak.
  return run({.fault = DrillFault::kApply,
              .group = group_,
              .at = new_size ? kDrillStart : Time{},
              .new_size = new_size});
}

Trial GroupDrill::trial_for(const DrillPlan& plan, Duration duration) const {
  return Trial(scenario_with_fault(played_, played_group_, plan, duration));
}

DrillSide GroupDrill::begin_side(const DrillPlan& plan) const {
  DrillSide side;
  side.spared = why_spared(plan);
  side.trial = side.spared.empty() ? trial_for(plan, input_.calm->duration) : baseline_.trial;
  side.make_scenario = [input = input_, id = played_group_,
                        played = side.spared.empty() ? plan : DrillPlan{.group = group_}] {
    return scenario_with_fault(without_unlinked_groups(input, played.group), id, played,
                               input.calm->duration);
  };
  side.played_group = played_group_;
  side.calm = input_.calm;
  side.group = group_;
  side.struck_at = plan.at;
  return side;
}

std::string GroupDrill::why_spared(const DrillPlan& plan) const {
  if (plan.fault == DrillFault::kSpotReclaim && !has_spot()) return "no spot";
  const bool is_elsewhere =
      plan.fault == DrillFault::kZoneLoss &&
      std::ranges::count(zones_of_group(*input_.calm, group_), plan.zone) == 0;
  return is_elsewhere ? "not in the zone" : "";
}

/// A refresh that outlasts the drill's run would look stuck, and a broken image harmless, only
/// because of its pauses. This is how much longer to follow it; 0 if it has ended.
Duration GroupDrill::time_to_follow(const DrillPlan& plan,
                                    std::span<const GroupTrace> struck) const {
  if (std::ranges::none_of(struck, &GroupTrace::has_open_refresh)) return {};
  const DrillAdvisor& advisor = drill_advisor_of(*input_.given);
  const Duration longest = advisor.refresh_time_max();
  if (plan.fault == DrillFault::kRefresh) return longest;
  const std::optional<OwnRefresh> own = own_refresh_of(*input_.given, group_);
  const RefreshRequest* request = own ? own->request : nullptr;
  const Duration pauses =
      request != nullptr ? std::ssize(request->checkpoints) * request->pause : Duration{};
  return std::min(longest, pauses + advisor.time_for_bad_refresh(request));
}

DrillSide GroupDrill::run(const DrillPlan& plan) {
  DrillSide side = begin_side(plan);
  const Duration duration = input_.calm->duration;
  const std::vector<GroupTrace> struck =
      side.spared.empty() ? trace_group(side.trial, played_group_, runner_) : calm_traces_;
  add_results(side);
  keep_excess(side.requests_lost, baseline_.requests_lost);
  keep_excess(side.jobs_restarted, baseline_.jobs_restarted);
  for (const std::string& failed : side.failed_expectations) {
    if (std::ranges::count(baseline_.failed_expectations, failed) == 0)
      side.broken_expectations.push_back(failed);
  }
  if (const Duration more = time_to_follow(plan, struck); more > Duration{}) {
    Trial longer = trial_for(plan, duration + more);
    Trial longer_calm = trial_for({.group = group_}, duration + more);
    const std::vector<GroupTrace> followed = trace_group(longer, played_group_, runner_);
    measure(side, plan, followed, trace_group(longer_calm, played_group_, runner_));
  } else {
    measure(side, plan, struck, calm_traces_);
  }
  return side;
}

void GroupDrill::measure(DrillSide& side, const DrillPlan& plan, std::span<const GroupTrace> struck,
                         std::span<const GroupTrace> calm) const {
  std::vector<Damage> runs;
  for (std::size_t job = 0; job < struck.size(); ++job) {
    DamageWindow window{.struck_at = plan.at,
                        .last_loss = plan.at,
                        .trusts_desired = spec().settings.desired && !plan.new_size};
    if (plan.fault == DrillFault::kSpotReclaim)
      window.last_loss += spot_notice_of(*input_.calm, spec());
    if (struck[job].refresh) window.last_loss = struck[job].refresh->ended.value_or(kNever);
    if (plan.fault == DrillFault::kDoubling) window.goal = 2 * plan.size;
    runs.push_back(damage_of_fault(struck[job], calm[job], window));
  }
  keep_worst(side, runs);
  if (plan.fault == DrillFault::kRefresh) side.unfinished_refresh = why_unfinished(struck);
  if (is_bad_release(plan.fault)) side.release_outcome = outcome_of_release(struck);
  const GroupTrace& worst = struck[side.worst_job];
  const std::string_view partial = drill_advisor_of(*input_.given).words().partial_success;
  if (worst.serves_old_image && worst.refresh && worst.refresh->succeeded() && !partial.empty())
    side.release_outcome = partial;
  side.keeps_failed_image = worst.launches_new_image && worst.refresh && worst.refresh->ended &&
                            !worst.refresh->succeeded();
}

std::vector<DrillFault> faults_for(const GroupSpec& group) {
  using enum DrillFault;
  // Nothing can be bought for a fixed set of machines.
  if (group.node_pool && group.node_pool->has_fixed_machines) return {kNone, kZoneLoss};
  return {kNone, kZoneLoss, kStockOut, kSpotReclaim, kDoubling, kRefresh, kBrokenImage};
}

std::vector<DrillRow> drill_rows(GroupDrill* before, GroupDrill& after, DrillFault fault,
                                 double tolerance) {
  const ScenarioSpec& scenario = *after.input().calm;
  std::vector<std::string> zones{""};
  if (fault == DrillFault::kZoneLoss) {
    zones = zones_of_group(scenario, after.group());
    for (const std::string& zone : before != nullptr
                                       ? zones_of_group(*before->input().calm, before->group())
                                       : std::vector<std::string>()) {
      if (std::ranges::count(zones, zone) == 0) zones.push_back(zone);
    }
  }
  std::vector<DrillRow> rows;
  for (const std::string& zone : zones) {
    DrillRow& row = rows.emplace_back(DrillRow{after.spec().name, fault, zone});
    row.after = after.side(fault, zone);
    if (before != nullptr) row.before = before->side(fault, zone);
    if (fault == DrillFault::kStockOut) row.detail = first_type_of(scenario, after.group());
    row.is_what_if = is_refresh(fault) && row.after->refusal.empty() &&
                     drill_advisor_of(scenario).refuses_refresh(after.spec());
  }
  compare_sides(rows, tolerance);
  // A refresh that cannot finish spreads no broken image, so such sides cannot be compared.
  if (before != nullptr &&
      (is_bad_release(fault) ||
       (fault == DrillFault::kBrokenImage && before->can_refresh() != after.can_refresh())))
    rows[0].change = DrillChange::kSame;
  return rows;
}

}  // namespace fleetsim::study
