#include "sim/study/drill/drill.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/study/drill/changes.h"
#include "sim/study/drill/damage.h"
#include "sim/study/drill/faults.h"
#include "sim/study/drill/findings.h"

namespace fleetsim {
namespace {

/// One group on one side of a plan, with the runs that no fault disturbs.
struct DrillSubject {
  const Trial* given = nullptr;
  const Scenario* calm = nullptr;
  GroupId group{};
  DrillSide undisturbed;
  std::vector<CapacityTrace> traces;
  int size = 0;

  const GroupSpec& spec() const { return calm->groups[group]; }
  bool has_served() const {
    return std::ranges::any_of(traces[0],
                               [](const CapacityStep& step) { return step.capacity > 0; });
  }
  bool is_testable() const { return size > 0 && has_served(); }
};

class Driller {
 public:
  Driller(const DrillRequest& request, const Runner& runner)
      : request_(request), runner_(runner), calm_after_(calm_scenario(*request.after.scenario)) {
    if (request.before) calm_before_ = calm_scenario(*request.before->scenario);
  }

  Drill run() {
    drill_ = {.subject = request_.after.subject, .compares = request_.before.has_value()};
    drill_.subject.duration = calm_after_.duration;
    // The drills reclaim spot themselves, and their findings say the rest.
    std::erase_if(drill_.subject.warnings, [](const Warning& warning) {
      return warning.code == Concern::kSpotNeverReclaimed ||
             warning.code == Concern::kNoConfiguration ||
             warning.code == Concern::kRefreshNeedsPriority;
    });
    drop_timeline_expectations();
    for (const GroupSpec& group : calm_after_.groups) {
      if (request_.covers(group.name)) drill_group(group.name);
    }
    std::vector<DrillFinding> effects = find_apply_effects(request_, drill_.rows);
    drill_.findings.insert(drill_.findings.begin(), effects.begin(), effects.end());
    conclude();
    return std::move(drill_);
  }

 private:
  /// An expectation that only the scenario's own timeline makes true would fail in every drill.
  void drop_timeline_expectations() {
    const Scenario& given = *request_.after.scenario;
    if (given.timeline.empty() || given.expectations.empty()) return;
    const RunId first = request_.after.id_of(0);
    const Outcome with = Simulation(given, first, runner_.run_options()).run();
    const Outcome without = Simulation(calm_after_, first, runner_.run_options()).run();
    for (std::size_t index = given.expectations.size(); index-- > 0;) {
      if (!with.verdicts[index].held || without.verdicts[index].held) continue;
      drill_.subject.warnings.push_back(
          {Concern::kNoEffect, fmt::format("expect[{}]", index),
           fmt::format("`{}` holds only with the timeline, which drills leave out, so it is not "
                       "judged. Use `test` for it.",
                       given.expectations[index].text)});
      const auto drop = [index](auto& list) {
        list.erase(list.begin() + static_cast<std::ptrdiff_t>(index));
      };
      drop(drill_.subject.claims);
      drop(calm_after_.expectations);
    }
  }

  std::vector<CapacityTrace> play(DrillSide& side) {
    std::vector<CapacityTrace> traces(side.trial.job_count());
    runner_.in_parallel(traces.size(), [&](std::size_t job) {
      traces[job] = trace_capacity(side.trial, job, side.group, runner_.run_options());
    });
    if (runner_.was_interrupted()) throw Interrupted();
    for (const std::optional<Outcome>& outcome : side.trial.outcomes)
      drill_.guesses |= present(outcome).guesses;
    return traces;
  }

  std::optional<DrillSubject> prepare(const Trial& given, const Scenario& calm,
                                      const std::string& name) {
    const auto found = std::ranges::find(calm.groups, name, &GroupSpec::name);
    if (found == calm.groups.end()) return std::nullopt;
    const auto group = static_cast<GroupId>(found - calm.groups.begin());
    DrillSubject subject{&given, &calm, group, stage_drill(given, calm, {.group = group})};
    subject.traces = play(subject.undisturbed);
    subject.size = static_cast<int>(std::lround(size_when_struck(subject.traces[0])));
    measure_drill(subject.undisturbed, DrillFault::kNone, subject.traces, subject.traces);
    return subject;
  }

  DrillSide strike(const DrillSubject& subject, DrillPlan plan) {
    if (plan.fault == DrillFault::kNone) return subject.undisturbed;
    plan.group = subject.group;
    plan.size = subject.size;
    DrillSide side = stage_drill(*subject.given, *subject.calm, plan);
    measure_drill(side, plan.fault, play(side), subject.traces);
    return side;
  }

  bool is_planned(const std::string& group, PlannedChange::Kind kind) const {
    return std::ranges::any_of(request_.changes, [&](const PlannedChange& change) {
      return change.group == group && change.kind == kind;
    });
  }

  void drill_apply(const DrillSubject& before, const DrillSubject& after) {
    const std::string& name = after.spec().name;
    const std::optional<int> new_size = after.spec().settings.desired;
    DrillRow row{.group = name, .fault = DrillFault::kApply};
    if (is_planned(name, PlannedChange::Kind::kReplace) && after.is_testable()) {
      row.detail = "replaced";
      row.after = strike(after, {.fault = DrillFault::kApply});
      row.change = DrillChange::kWorse;
    } else if (new_size && new_size < before.spec().settings.desired &&
               !(after.spec().node_pool && after.spec().node_pool->autoscaling)) {
      const bool is_reset = is_planned(name, PlannedChange::Kind::kResetSize);
      row.detail = is_reset ? "size reset" : "size lowered";
      row.after = strike(before, {.fault = DrillFault::kApply, .new_size = new_size});
      if (is_reset) row.change = DrillChange::kWorse;
    } else {
      return;
    }
    drill_.rows.push_back(std::move(row));
  }

  static std::string why_untestable(const DrillSubject& subject) {
    if (launch_source_of(*subject.calm, subject.group) == nullptr)
      return "it has nothing to launch from";
    if (!subject.spec().enabled && !subject.spec().node_pool) return "it is Inactive";
    return subject.size == 0 ? "it is empty" : "it cannot launch";
  }

  void skip_group(const DrillSubject* before, const DrillSubject& after) {
    DrillRow row{.group = after.spec().name, .why_not_tested = why_untestable(after)};
    ++drill_.groups_not_tested;
    // Asking for no capacity is a choice; asking for some and getting none is a fault.
    const bool is_worse = before != nullptr && after.size > 0;
    if (before != nullptr) row.before = before->undisturbed;
    if (is_worse) row.change = DrillChange::kWorse;
    drill_.findings.push_back(
        {row.group, DrillFault::kNone,
         std::string(is_worse ? "it served before the plan, but now " : "not tested, since ") +
             row.why_not_tested,
         after.size == 0 && row.why_not_tested == "it is empty"
             ? "give its live size with --with, as `instances` or `desired_capacity`"
             : "give it an active, enabled configuration that can launch in its vSwitches",
         is_worse});
    drill_.rows.push_back(std::move(row));
  }

  static std::vector<DrillPlan> plans_for(const DrillSubject* before, const DrillSubject& after) {
    std::vector<DrillPlan> plans{{DrillFault::kNone}};
    for (const DrillSubject* subject : {&after, before}) {
      if (subject == nullptr) continue;
      for (const std::string& zone : zones_of_group(*subject->calm, subject->group)) {
        if (std::ranges::count(plans, zone, &DrillPlan::zone) == 0)
          plans.push_back({.fault = DrillFault::kZoneLoss, .zone = zone});
      }
    }
    // Nothing can be bought for a fixed set of machines.
    if (after.spec().node_pool && after.spec().node_pool->is_lingjun) return plans;
    for (const DrillFault fault :
         {DrillFault::kStockOut, DrillFault::kSpotReclaim, DrillFault::kDoubling,
          DrillFault::kRefresh, DrillFault::kBrokenImage}) {
      plans.push_back({fault});
    }
    return plans;
  }

  void drill_group(const std::string& name) {
    const DrillSubject after = present(prepare(request_.after, calm_after_, name));
    const std::optional<DrillSubject> earlier =
        calm_before_ ? prepare(present(request_.before), *calm_before_, name) : std::nullopt;
    const DrillSubject* before = earlier && earlier->is_testable() ? &*earlier : nullptr;
    if (before != nullptr) drill_apply(*before, after);
    if (!after.is_testable()) {
      skip_group(before, after);
      return;
    }
    ++drill_.groups_tested;
    const std::size_t first = drill_.rows.size();
    for (const DrillPlan& plan : plans_for(before, after)) {
      DrillRow row{
          .group = name, .fault = plan.fault, .detail = plan.zone, .after = strike(after, plan)};
      if (plan.fault == DrillFault::kStockOut)
        row.detail =
            calm_after_.cloud.types[launch_types_of(calm_after_, after.group)[0].type].name;
      if (before != nullptr) row.before = strike(*before, plan);
      keep_warnings(row.after->trial);
      drill_.rows.push_back(std::move(row));
    }
    const std::span<DrillRow> rows = std::span(drill_.rows).subspan(first);
    compare_sides(rows, request_.tolerance);
    std::ranges::move(find_weaknesses(rows), std::back_inserter(drill_.findings));
  }

  /// The other warnings of a run are about the drill's own faults.
  void keep_warnings(const Trial& trial) {
    std::vector<Warning>& kept = drill_.subject.warnings;
    for (const Warning& warning : present(trial.outcomes[0]).warnings) {
      if (warning.code == Concern::kUnknownPrice && std::ranges::count(kept, warning) == 0)
        kept.push_back(warning);
    }
  }

  static bool accepts(std::string_view pattern, const std::string& group, DrillFault fault) {
    const std::size_t colon = pattern.rfind(':');
    const auto matches = [](std::string_view part, std::string_view name) {
      return part == "*" || part == name;
    };
    return matches(pattern.substr(0, colon), group) &&
           matches(pattern.substr(colon + 1), name_of(fault));
  }

  bool is_accepted(const std::string& group, DrillFault fault) const {
    return std::ranges::any_of(request_.accepted, [&](const std::string& pattern) {
      return accepts(pattern, group, fault);
    });
  }

  void conclude() {
    for (DrillFinding& finding : drill_.findings) {
      finding.is_accepted = is_accepted(finding.group, finding.fault);
      if (finding.is_worse && !finding.is_accepted) ++drill_.regressions;
    }
    std::ranges::stable_partition(drill_.findings, &DrillFinding::is_worse);
    for (const std::string& pattern : request_.accepted) {
      const auto is_meant = [&](const DrillFinding& each) {
        return accepts(pattern, each.group, each.fault);
      };
      if (std::ranges::none_of(drill_.findings, is_meant))
        drill_.needlessly_accepted.push_back(pattern);
    }
    drill_.failed_drills =
        static_cast<int>(std::ranges::count_if(drill_.rows, [&](const DrillRow& row) {
          return row.after && !row.after->failed_expectations.empty() &&
                 !is_accepted(row.group, row.fault);
        }));
    drill_.passed = drill_.groups_tested > 0 && drill_.failed_drills == 0 &&
                    (request_.fail_on == FailOn::kExpect || drill_.regressions == 0);
  }

  const DrillRequest& request_;
  const Runner& runner_;
  Scenario calm_after_;
  std::optional<Scenario> calm_before_;
  Drill drill_;
};

}  // namespace

Drill run_drill(const DrillRequest& request, const Runner& runner) {
  return Driller(request, runner).run();
}

}  // namespace fleetsim
