#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sim/input/loading/origins.h"
#include "sim/model/spec/planned_change.h"
#include "sim/study/drill/linked_groups.h"
#include "sim/study/drill/workloads/workload_row.h"
#include "sim/study/runner/runner.h"

namespace fleetsim::study {

/// One group under one fault, on one side of a plan. The figures are those of the worst run.
struct DrillSide : Damage {
  /// In a finished drill its scenario is null. Each such scenario names the images and templates of
  /// all groups, so keeping them would take memory that grows with the square of their number.
  Trial trial;
  /// Makes that scenario again, for a chart of `worst_job`, in which the group is `played_group`.
  std::function<std::shared_ptr<const ScenarioSpec>()> make_scenario;
  GroupId played_group{};
  /// This side of the plan without a fault, with all its groups, and the group's id there.
  std::shared_ptr<const ScenarioSpec> calm;
  GroupId group{};
  std::size_t worst_job = 0;
  Time struck_at = kDrillStart;
  /// Why the fault cannot touch the group, such as "no spot"; empty if it can.
  std::string spared;
  /// The group's, over the whole run, as a mean over runs. NaN if a price is unknown.
  double cost = 0;
  /// The share of its requests that are dropped or, for a node pool, of the time that pods spend
  /// pending; as a mean over runs. None without a load or pods.
  std::optional<double> unserved_share;
  bool serves_pods = false;
  /// Beyond those of the run without the fault, or all of them in that run itself; as means over
  /// runs. Each is none if the group does not do that kind of work.
  std::optional<double> requests_lost;
  std::optional<double> jobs_restarted;
  /// The mean over runs of the highest p99, in seconds. None without a service time.
  std::optional<double> highest_latency;
  /// The p99 as a mean over the run, and a job's mean wait; in seconds, and none without such work.
  std::optional<double> usual_latency;
  std::optional<double> job_wait;
  /// How a bad release ended, such as "rolled back". Another refresh has this only if it succeeds
  /// in part.
  std::string release_outcome;
  /// Its refresh has failed or been rolled back, and yet the group goes on launching the new image.
  bool keeps_failed_image = false;
  std::vector<std::string> failed_expectations;
  /// Those of them that hold without the fault.
  std::vector<std::string> broken_expectations;
  /// Why the service turned the drill's action down, if it did.
  std::string refusal;
  /// Where and why a refresh to a good image stopped; empty if it finished.
  std::string unfinished_refresh;

  bool is_blocked() const { return !refusal.empty() || !unfinished_refresh.empty(); }
};

/// Why a drill is not worse, although its figures are.
enum class DrillExcuse : std::uint8_t { kNone, kKeepsAsMany, kWholeInstances };
constexpr auto names(DrillExcuse) { return words("", "keeps as many", "within an instance"); }

struct DrillRow {
  std::string group;
  DrillFault fault{};
  /// The zone that is lost, or the type that sells out.
  std::string detail;
  /// The scenario as it is, or as the plan leaves it. None if the group was not tested.
  std::optional<DrillSide> after;
  /// Only for a plan, and only if the group had instances before it.
  std::optional<DrillSide> before;
  std::string why_not_tested;
  std::optional<DrillChange> change;
  /// A refresh of a group that the real service would refuse to refresh.
  bool is_what_if = false;
  DrillExcuse excuse = DrillExcuse::kNone;
};

/// Settings that helped when the drills were run again with them, and that harmed no other drill.
struct DrillFix {
  /// Each is PATH=VALUE, as `--set` takes it.
  std::vector<std::string> settings;
  /// Whether the finding is gone, and not only smaller.
  bool resolves = false;
  /// Whether the drill is still worse than before the plan.
  bool is_still_worse = false;
  /// What the fault does with these settings, in figures and in words.
  Damage damage;
  std::string effect;
  /// The group's cost with no fault, without the fix and with it. NaN if a price is unknown.
  double cost_without = 0;
  double cost_with = 0;
  /// What else follows from these settings in the real service; may be empty.
  std::string caveat;
  /// The settings of workloads among them, as their manifests would have them.
  std::vector<ManifestEdit> edits;
};

struct DrillFinding {
  /// A group's name, or a workload's as `workload_id` gives it.
  std::string group;
  DrillFault fault{};
  std::string message;
  /// For a finding about the apply or the input, which no setting of the group can change.
  std::string advice;
  bool is_worse = false;
  bool breaks_expectation = false;
  bool is_accepted = false;
  std::optional<DrillFix> fix;
  /// How many sets of settings were run in search of a fix; none if there was no search.
  std::optional<int> fixes_tried;
  /// Parts of the names of the arguments that can cause it, where no fix shows them.
  std::vector<std::string_view> clues;
  /// The line of a Terraform file or a manifest that it is most likely due to.
  SourcePlace place;
  /// Empty if it is about a group.
  std::string workload;
  /// It is a workload's, and breaks an expectation that no row of a group has failed already.
  bool fails_drill = false;
  /// For the regression of a workload that has not changed, the pools' drills that it follows from.
  /// Accepting them all accepts it.
  std::vector<std::pair<std::string, DrillFault>> due_to;

  /// What `--accept` takes.
  std::string id() const { return group + ":" + std::string(name_of(fault)); }
  bool is_regression() const { return is_worse && !is_accepted; }
};

enum class FailOn : std::uint8_t { kWorse, kExpect, kNothing };
constexpr auto names(FailOn) { return words("worse", "expect", "never"); }

struct DrillOptions {
  /// The groups and workloads to drill; all if empty.
  std::vector<std::string> groups;
  FailOn fail_on = FailOn::kExpect;
  /// How much worse is not yet a regression: a share of the target for capacity, and of the earlier
  /// time for recovery.
  double tolerance = 0;
  /// The findings that do not fail the drill, as GROUP:DRILL. Either half may be `*`.
  std::vector<std::string> accepted;

  bool covers(const std::string& group) const {
    return groups.empty() || std::ranges::count(groups, group) > 0;
  }
};

/// A loaded input, ready to be drilled.
struct DrillSetup {
  Trial after;
  /// For a plan that changes existing groups.
  std::optional<Trial> before;
  /// Which groups of each side must be simulated together.
  std::shared_ptr<const LinkedGroups> after_links;
  std::shared_ptr<const LinkedGroups> before_links;
  /// Loads one side again with these PATH=VALUE settings added. Null if they make it invalid.
  std::function<std::shared_ptr<const ScenarioSpec>(const std::vector<std::string>& settings,
                                                    bool is_before_plan)>
      load_with;
  std::vector<PlannedChange> changes;
  /// Whether an apply leads from the earlier side to the later, so that `changes` is complete.
  bool has_apply = false;
  /// The two sides are two versions of the manifests, on the very same groups and node pools.
  bool only_manifests_differ = false;
  /// What the import has to say of the two sides.
  std::vector<std::string> notes;
  /// Null unless something is imported.
  const input::Origins* origins = nullptr;
  DrillOptions options;
};

/// What the drilled groups cost in all with no fault, on each side of a plan, as a mean over runs.
/// A side is NaN if it needs a price that is unknown.
struct CostChange {
  double before = 0;
  double after = 0;
};

struct Drill {
  /// Of the scenario as given, but with the drills' duration and the warnings that they raised.
  Subject subject;
  bool compares = false;
  std::vector<std::string> notes;
  /// The groups whose faults wait until they have grown from their first size to their load.
  std::vector<std::string> late_groups;
  /// None without a side before the plan.
  std::optional<CostChange> cost;
  std::vector<DrillRow> rows;
  WorkloadDrills workloads;
  /// Regressions first.
  std::vector<DrillFinding> findings;
  /// Expectations that fail before any fault is added, and so fail in every drill.
  std::vector<std::string> failed_without_fault;
  /// Those that any drill consulted.
  AssumptionSet assumptions_used;
  /// Entries of `accepted` that match no finding and no failed drill.
  std::vector<std::string> needlessly_accepted;
  int groups_tested = 0;
  int groups_not_tested = 0;
  int regressions = 0;    // Findings that are worse and not accepted.
  int failed_drills = 0;  // Rows in which an expectation failed, unless accepted.
  bool passed = true;

  bool has_tested() const { return groups_tested > 0 || !workloads.drilled.empty(); }
};

/// Each search for a fix runs a group's drills many times over, so a large input gets only this
/// many. Regressions and broken expectations have their turn first.
inline constexpr int kFixSearchesMax = 40;

/// Throws Interrupted.
Drill run_drill(const DrillSetup& drilled, const Runner& runner);

}  // namespace fleetsim::study
