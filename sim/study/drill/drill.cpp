#include "sim/study/drill/drill.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/study/drill/apply.h"
#include "sim/study/drill/drill_advisor.h"
#include "sim/study/drill/findings.h"
#include "sim/study/drill/fixes/fix_search.h"
#include "sim/study/drill/places.h"
#include "sim/study/drill/timing.h"
#include "sim/study/drill/workloads/workload_drills.h"
#include "sim/study/runner/result.h"
#include "sim/study/worst/worst_time.h"

namespace fleetsim::study {
namespace {

bool accepts(std::string_view pattern, const std::string& group, DrillFault fault) {
  const std::size_t colon = pattern.rfind(':');
  const auto matches = [](std::string_view part, std::string_view name) {
    return part == "*" || part == name;
  };
  return matches(pattern.substr(0, colon), group) &&
         matches(pattern.substr(colon + 1), name_of(fault));
}

bool fails_expectation(const DrillRow& row) {
  return row.after && !row.after->failed_expectations.empty();
}

DrillInput with_runs(DrillInput input, int runs) {
  input.runs = runs;
  return input;
}

/// One group on both sides of a plan.
struct GroupSides {
  GroupDrill after;
  /// None without a plan, and for a group that had no instances before it.
  std::optional<GroupDrill> earlier;

  GroupDrill* before() { return earlier ? &*earlier : nullptr; }
};

class Driller {
 public:
  Driller(const DrillSetup& drilled, const Runner& runner)
      : drilled_(drilled),
        runner_(runner),
        advisor_(drill_advisor_of(*drilled.after.scenario)),
        timing_(time_drills(drilled, runner)) {}

  Drill run() {
    drill_ = {.subject = drilled_.after.subject,
              .compares = drilled_.before.has_value(),
              .notes = drilled_.notes,
              .late_groups = timing_.late_groups};
    drill_.subject.duration = timing_.duration;
    // The drills reclaim spot themselves, and their rows show a group that cannot launch or
    // refresh.
    std::erase_if(drill_.subject.warnings, [&](const Warning& warning) {
      return is_any_of(warning.code, WarningCode::kSpotNeverReclaimed,
                       WarningCode::kNoConfiguration) ||
             advisor_.is_about_refused_refresh(warning.code);
    });
    set_aside_expectations();
    after_ = prepare(drilled_.after.scenario, drilled_.after_links, false);
    if (drilled_.before) before_ = prepare(drilled_.before->scenario, drilled_.before_links, true);
    if (after_.calm->groups.size() > 1) run_all_groups();
    for (const GroupSpec& group : after_.calm->groups) {
      if (drilled_.options.covers(group.name)) drill_group(group.name);
    }
    // With --group, only workloads may be picked, and those have no cost of their own.
    if (before_ && (drilled_.options.groups.empty() || !drill_.rows.empty()))
      drill_.cost = CostChange{total_cost(*before_), total_cost(after_)};
    std::vector<DrillFinding> effects = find_apply_effects(drilled_, drill_.rows);
    drill_.findings.insert(drill_.findings.begin(), effects.begin(), effects.end());
    std::optional<WorkloadDriller> workloads;
    if (!drilled_.after.scenario->cluster.workloads.empty() ||
        (before_ && !before_->calm->cluster.workloads.empty())) {
      workloads.emplace(drilled_, after_, before_, timing_, runner_).drill(drill_);
      // With only workloads picked, no group's row has the expectations that fail with no fault.
      if (drill_.rows.empty())
        drill_.failed_without_fault =
            sides_of(after_.calm->groups[GroupId{}].name, drill_.subject.runs)
                .after.baseline()
                .failed_expectations;
    }
    conclude();
    find_fixes();
    if (workloads) workloads->find_fixes(drill_, loader(drill_.subject.runs));
    place_findings();
    return std::move(drill_);
  }

 private:
  /// An expectation that only the scenario's own timeline or duration makes true would fail in
  /// every drill.
  void set_aside_expectations() {
    const ScenarioSpec& given = *drilled_.after.scenario;
    if (given.expectations.empty()) return;
    if (given.timeline.empty() && given.duration >= timing_.duration) return;
    const run::RunId first = drilled_.after.id_of(0);
    const ScenarioSpec calm = calm_scenario(given, timing_.duration);
    Trial timed = drilled_.after;
    settle_worst_times({&timed, 1}, runner_.quiet());
    const run::Outcome with = run::Simulation(*timed.scenario, first, runner_.run_options()).run();
    const run::Outcome without = run::Simulation(calm, first, runner_.run_options()).run();
    const std::string reason =
        given.timeline.empty()
            ? fmt::format("over the scenario's {}, not the drills' {}",
                          format_duration(given.duration), format_duration(timing_.duration))
            : "with the timeline, which drills leave out";
    for (std::size_t index = given.expectations.size(); index-- > 0;) {
      if (!with.verdicts[index].held || without.verdicts[index].held) continue;
      drill_.subject.warnings.push_back(
          {WarningCode::kNoEffect, fmt::format("expect[{}]", index),
           fmt::format("`{}` holds only {}, so it is not judged. Use `test` for it.",
                       given.expectations[index].text, reason)});
      unjudged_.push_back(static_cast<std::ptrdiff_t>(index));
      drill_.subject.expectations.erase(drill_.subject.expectations.begin() + unjudged_.back());
    }
  }

  DrillInput prepare(std::shared_ptr<const ScenarioSpec> given,
                     std::shared_ptr<const LinkedGroups> links, bool is_before_plan) const {
    auto calm = std::make_shared<ScenarioSpec>(calm_scenario(*given, timing_.duration));
    if (drilled_.before) {
      settle_changed_launches(*calm,
                              *(is_before_plan ? drilled_.after : *drilled_.before).scenario);
      adopt_refresh_targets(*calm, *given);
    }
    // The side before a plan has no expectations.
    for (const std::ptrdiff_t index : unjudged_) {
      if (!given->expectations.empty())
        calm->expectations.erase(calm->expectations.begin() + index);
    }
    return {std::move(given), std::move(calm), std::move(links), drill_.subject.seed,
            drill_.subject.runs};
  }

  /// A group's drills leave the unlinked groups out, but a price that those lack is still named.
  void run_all_groups() {
    auto scenario = std::make_shared<ScenarioSpec>(*after_.calm);
    scenario->seed = after_.seed;
    scenario->runs = 1;
    Trial trial(std::move(scenario));
    trace_group(trial, GroupId{}, runner_);
    keep_warnings(trial);
  }

  GroupSides sides_of(const std::string& name, int runs) const {
    const GroupId group = present(after_.find_group(name));
    const Time strike = timing_.strikes[group];
    GroupSides sides{GroupDrill(with_runs(after_, runs), group, strike, runner_)};
    // Other pods move an autoscaled pool's figures by chance. Their own drills judge such a change.
    if (drilled_.only_manifests_differ) return sides;
    if (const std::optional<GroupId> old = before_ ? before_->find_group(name) : std::nullopt) {
      if (!sides.earlier.emplace(with_runs(*before_, runs), *old, strike, runner_).is_testable())
        sides.earlier.reset();
    }
    return sides;
  }

  void drill_group(const std::string& name) {
    GroupSides sides = sides_of(name, drill_.subject.runs);
    if (sides.earlier) {
      if (std::optional<DrillRow> row = drill_apply(drilled_, *sides.earlier, sides.after))
        add_row(std::move(*row));
    }
    if (!sides.after.is_testable()) {
      skip_group(sides);
      return;
    }
    ++drill_.groups_tested;
    // Every group's baseline has all the groups that the expectations read.
    drill_.failed_without_fault = sides.after.baseline().failed_expectations;
    for (const DrillFault fault : faults_for(sides.after.spec())) {
      std::vector<DrillRow> rows =
          drill_rows(sides.before(), sides.after, fault, drilled_.options.tolerance);
      if (std::optional<DrillFinding> finding = find_weakness(rows))
        drill_.findings.push_back(std::move(*finding));
      for (DrillRow& row : rows) add_row(std::move(row));
    }
    if (!sides.after.spec().load) return;
    for (const DrillFault fault : {DrillFault::kFailingRelease, DrillFault::kSlowRelease}) {
      for (DrillRow& row : drill_rows(sides.before(), sides.after, fault, 0))
        add_row(std::move(row));
    }
  }

  /// The rows cannot simply be added up: a destroyed group has none, and one that is not tested may
  /// still be billed.
  double total_cost(const DrillInput& side) {
    auto scenario = std::make_shared<ScenarioSpec>(*side.calm);
    scenario->seed = side.seed;
    scenario->runs = side.runs;
    scenario->extra_metrics.clear();
    for (const GroupSpec& group : side.calm->groups) {
      if (!drilled_.options.covers(group.name)) continue;
      const GroupId id = present(side.find_group(group.name));
      scenario->extra_metrics.push_back(
          Expression::of(Selector{Metric::kCost}.with(Label::kGroup, id),
                         fmt::format("cost{{group={}}}", group.name)));
    }
    const std::size_t groups = scenario->extra_metrics.size();
    if (groups == 0) return 0;
    Trial trial(std::move(scenario));
    trace_group(trial, GroupId{}, runner_);
    keep_warnings(trial);
    const Result result = summarise(trial);
    double total = 0;
    for (std::size_t group = 0; group < groups; ++group)
      total += result.figures()[kCountOf<Metric> + group][index_of(Stat::kFinal)].mean;
    return total;
  }

  void add_row(DrillRow row) {
    for (std::optional<DrillSide>* side : {&row.before, &row.after}) {
      if (!*side) continue;
      (*side)->trial.scenario = nullptr;
      for (const std::optional<run::Outcome>& outcome : (*side)->trial.outcomes)
        drill_.assumptions_used |= present(outcome).assumptions_used;
    }
    if (row.after) keep_warnings(row.after->trial);
    drill_.rows.push_back(std::move(row));
  }

  /// Keeps those about missing prices. A run's other warnings are about the drill's own faults.
  void keep_warnings(const Trial& trial) {
    std::vector<Warning>& kept = drill_.subject.warnings;
    for (const Warning& warning : present(trial.outcomes[0]).warnings) {
      if (warning.code == WarningCode::kUnknownPrice && std::ranges::count(kept, warning) == 0)
        kept.push_back(warning);
    }
  }

  void skip_group(const GroupSides& sides) {
    const GroupDrill& after = sides.after;
    DrillRow row{.group = after.spec().name, .why_not_tested = "it cannot launch"};
    std::string advice(advisor_.words().launch_advice);
    if (launch_source_of(*after_.calm, after.group()) == nullptr) {
      row.why_not_tested = "it has nothing to launch from";
    } else if (!after.spec().enabled && !after.spec().node_pool) {
      row.why_not_tested = fmt::format("it is {}", advisor_.words().disabled);
    } else if (after.size() == 0) {
      row.why_not_tested = "it is empty";
      advice = sides.earlier
                   ? "unless that is meant, give it a size"
                   : "give its live size with --with, as `instances` or `desired_capacity`";
    }
    ++drill_.groups_not_tested;
    // Asking for no capacity is a choice; asking for some and getting none is a fault.
    const bool is_worse = sides.earlier && after.size() > 0;
    if (sides.earlier) row.before = sides.earlier->baseline();
    if (is_worse) row.change = DrillChange::kWorse;
    drill_.findings.push_back(
        {row.group, DrillFault::kNone,
         (sides.earlier ? "it served before the plan, but now " : "not tested, since ") +
             row.why_not_tested,
         std::move(advice), is_worse});
    add_row(std::move(row));
  }

  bool is_accepted(const std::string& group, DrillFault fault) const {
    return std::ranges::any_of(drilled_.options.accepted, [&](const std::string& pattern) {
      return accepts(pattern, group, fault);
    });
  }

  void warn_if_nothing_is_compared() {
    const bool compares =
        std::ranges::any_of(drill_.rows,
                            [](const DrillRow& row) { return row.before || row.change; }) ||
        std::ranges::any_of(drill_.workloads.drilled, &DrilledWorkload::has_before);
    if (drilled_.options.fail_on != FailOn::kWorse || compares) return;
    drill_.subject.warnings.push_back(
        {WarningCode::kNothingToCompare, "",
         drilled_.before
             ? "--fail-on worse can never fail here: no drilled group has instances before the "
               "plan. Give their live sizes with --with."
             : "--fail-on worse can never fail here: the input is not a plan with existing groups, "
               "and no --base or --before has any, so there is no before. Give one of those, or "
               "use --fail-on expect."});
  }

  void conclude() {
    const auto is_cause_accepted = [&](const auto& cause) {
      return is_accepted(cause.first, cause.second);
    };
    for (DrillFinding& finding : drill_.findings) {
      finding.is_accepted =
          is_accepted(finding.group, finding.fault) ||
          (!finding.due_to.empty() && std::ranges::all_of(finding.due_to, is_cause_accepted));
    }
    drill_.regressions =
        static_cast<int>(std::ranges::count_if(drill_.findings, &DrillFinding::is_regression));
    std::ranges::stable_partition(drill_.findings, &DrillFinding::is_worse);
    for (const std::string& pattern : drilled_.options.accepted) {
      const auto is_meant = [&](const auto& each) {
        return accepts(pattern, each.group, each.fault);
      };
      const auto is_excused = [&](const DrillRow& row) {
        return fails_expectation(row) && is_meant(row);
      };
      if (std::ranges::none_of(drill_.findings, is_meant) &&
          std::ranges::none_of(drill_.rows, is_excused)) {
        drill_.needlessly_accepted.push_back(pattern);
      }
    }
    drill_.failed_drills =
        static_cast<int>(std::ranges::count_if(drill_.rows, [&](const DrillRow& row) {
          return fails_expectation(row) && !is_accepted(row.group, row.fault);
        }));
    drill_.failed_drills +=
        static_cast<int>(std::ranges::count_if(drill_.findings, [](const DrillFinding& each) {
          return each.fails_drill && !each.is_accepted;
        }));
    if (drill_.rows.empty() && !drill_.failed_without_fault.empty()) ++drill_.failed_drills;
    drill_.passed = drill_.has_tested() && drill_.failed_drills == 0 &&
                    (drilled_.options.fail_on == FailOn::kExpect || drill_.regressions == 0);
    warn_if_nothing_is_compared();
  }

  void find_fixes() {
    std::vector<DrillFinding*> open;
    for (DrillFinding& finding : drill_.findings) {
      if (finding.workload.empty() && finding.advice.empty() && !finding.is_accepted)
        open.push_back(&finding);
    }
    std::ranges::stable_partition(
        open, [](const DrillFinding* each) { return each->is_worse || each->breaks_expectation; });
    open.resize(std::min(open.size(), index_of(kFixSearchesMax)));
    std::ranges::stable_sort(open, {}, &DrillFinding::group);

    // With many runs, the candidates are tried on a few, and only the best of them on all.
    constexpr int kSampleRuns = 8;
    std::optional<GroupSides> sides;
    std::optional<GroupSides> sample;
    for (DrillFinding* finding : open) {
      if (!sides || sides->after.spec().name != finding->group) {
        sides.emplace(sides_of(finding->group, drill_.subject.runs));
        if (drill_.subject.runs > 2 * kSampleRuns)
          sample.emplace(sides_of(finding->group, kSampleRuns));
      }
      const bool shows_in_sample =
          sample && find_weakness(drill_rows(sample->before(), sample->after, finding->fault,
                                             drilled_.options.tolerance));
      FixSearchResult search = search_fix(shows_in_sample ? *sample : *sides, finding->fault, {});
      if (shows_in_sample && search.fix)
        search = search_fix(*sides, finding->fault, search.fix->settings);
      finding->fix = std::move(search.fix);
      finding->fixes_tried = search.tried;
      drill_.assumptions_used |= search.assumptions_used;
    }
  }

  void place_findings() {
    if (drilled_.origins == nullptr) return;
    for (DrillFinding& finding : drill_.findings)
      place_finding(finding, *drilled_.after.scenario, *drilled_.origins);
  }

  LoadDrillInput loader(int runs) const {
    return [this, runs](const std::vector<std::string>& settings, bool is_before_plan) {
      const std::shared_ptr<const ScenarioSpec> fixed =
          drilled_.load_with(settings, is_before_plan);
      if (!fixed) return std::optional<DrillInput>();
      return std::optional(
          with_runs(prepare(fixed, std::make_shared<LinkedGroups>(*fixed), is_before_plan), runs));
    };
  }

  FixSearchResult search_fix(GroupSides& sides, DrillFault fault,
                             const std::vector<std::string>& favourite) const {
    return find_fix(sides.before(), sides.after, fault, loader(sides.after.input().runs),
                    drilled_.options.tolerance, runner_, favourite);
  }

  const DrillSetup& drilled_;
  const Runner& runner_;
  const DrillAdvisor& advisor_;
  DrillTiming timing_;
  /// The positions of the expectations that are set aside, from the last to the first.
  std::vector<std::ptrdiff_t> unjudged_;
  DrillInput after_;
  std::optional<DrillInput> before_;
  Drill drill_;
};

}  // namespace

Drill run_drill(const DrillSetup& drilled, const Runner& runner) {
  return Driller(drilled, runner).run();
}

}  // namespace fleetsim::study
