#pragma once

// Running the drills of one group.

#include <map>

#include "sim/study/drill/faults.h"
#include "sim/study/drill/trace.h"

namespace fleetsim::study {

/// A scenario that is ready for drills: one side of a plan, or the later side with a fix.
struct DrillInput {
  /// With the user's own timeline.
  std::shared_ptr<const ScenarioSpec> given;
  std::shared_ptr<const ScenarioSpec> calm;
  std::shared_ptr<const LinkedGroups> links;
  std::uint64_t seed = 1;
  int runs = 1;

  std::optional<GroupId> find_group(const std::string& name) const;
};

/// One group of a `DrillInput`. Each drill is run when it is first asked for, and then kept.
/// Any method that runs a drill may throw Interrupted.
class GroupDrill {
 public:
  /// Runs the baseline.
  GroupDrill(DrillInput input, GroupId group, Time strike, const Runner& runner);

  const DrillInput& input() const { return input_; }
  GroupId group() const { return group_; }
  const GroupSpec& spec() const { return input_.calm->groups[group_]; }
  Time strike() const { return strike_; }
  /// The capacity that the group has, or is asked for, when the faults strike.
  int size() const { return size_; }
  bool is_testable() const;
  bool has_spot() const;

  const DrillSide& baseline() const { return baseline_; }
  const DrillSide& side(DrillFault fault, const std::string& zone);
  /// Whether its refresh to a good image finishes.
  bool can_refresh();
  /// The apply of a plan that sets this desired capacity or, without one, replaces the group.
  DrillSide apply(std::optional<int> new_size);

 private:
  Trial trial_for(const DrillPlan& plan, Duration duration) const;
  /// With its trial, which has yet to be run.
  DrillSide begin_side(const DrillPlan& plan) const;
  std::string why_spared(const DrillPlan& plan) const;
  Duration time_to_follow(const DrillPlan& plan, std::span<const GroupTrace> struck) const;
  DrillSide run(const DrillPlan& plan);
  void measure(DrillSide& side, const DrillPlan& plan, std::span<const GroupTrace> struck,
               std::span<const GroupTrace> calm) const;

  DrillInput input_;
  GroupId group_;
  /// The input without the groups that have no bearing on this one, and its id there. This is what
  /// is simulated.
  DrillInput played_;
  GroupId played_group_;
  Time strike_;
  const Runner& runner_;
  std::vector<GroupTrace> calm_traces_;
  DrillSide baseline_;
  int size_ = 0;
  std::map<std::pair<DrillFault, std::string>, DrillSide> sides_;
};

/// The faults that apply to a group and can make a finding, beginning with none.
std::vector<DrillFault> faults_for(const GroupSpec& group);

/// One row for the fault, or one for each zone, judged against `before` unless that is null.
std::vector<DrillRow> drill_rows(GroupDrill* before, GroupDrill& after, DrillFault fault,
                                 double tolerance);

}  // namespace fleetsim::study
