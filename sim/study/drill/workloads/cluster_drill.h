#pragma once

// Running the drills of a cluster. Each fault strikes every node pool in one run, which gives the
// figures of all the workloads.

#include <map>
#include <set>

#include "sim/study/drill/group_drill.h"
#include "sim/study/drill/workloads/cluster_trace.h"

namespace fleetsim::study {

/// The faults that can make a finding about a workload, beginning with none.
inline constexpr std::array kJudgedPodFaults{DrillFault::kNone, DrillFault::kZoneLoss,
                                             DrillFault::kSpotReclaim, DrillFault::kUpgrade};
/// These only report. They are the pools' to withstand, whose own findings have the fixes.
inline constexpr std::array kReportedPodFaults{DrillFault::kStockOut, DrillFault::kBrokenImage};

/// Each drill is run when it is first asked for, and then kept. Any method that runs one may throw
/// Interrupted.
class ClusterDrill {
 public:
  ClusterDrill(DrillInput input, const Runner& runner)
      : input_(std::move(input)), runner_(runner) {}

  const DrillInput& input() const { return input_; }
  const Table<WorkloadId, Workload>& workloads() const { return input_.calm->cluster.workloads; }
  std::optional<WorkloadId> find_workload(const std::string& name) const;
  /// The same for a workload of the other side of a plan. It may have another name here, as the
  /// importer puts the namespace before a name only where two workloads share it.
  std::optional<WorkloadId> find_counterpart(const Workload& workload,
                                             const ClusterDrill& its_side) const;

  const WorkloadSides& sides(WorkloadId id, DrillFault fault, Time strike);
  /// The node pools' cost with no fault over the drills' whole duration, as a mean over runs.
  double cost();
  const AssumptionSet& assumptions_used() const { return assumptions_used_; }
  /// Frees the runs without a fault, which are played again if they are needed.
  void drop_traces() { calm_.clear(); }

  /// Those that differ from the side before the plan. `WorkloadPair` works it out once for all.
  std::optional<std::set<WorkloadId>> changed_workloads;

 private:
  using Traces = std::vector<ClusterTrace>;
  using Results = Table<WorkloadId, WorkloadSides>;

  std::vector<GroupId> pools_struck_by(DrillFault fault, Time strike);
  Traces play(const DrillPlan& plan, std::span<const GroupId> pools, Duration length);
  const Traces& calm(Time strike, Duration length);
  void run(const DrillPlan& plan, Results& results);
  WorkloadSide side_of(WorkloadId id, const DrillPlan& plan, const Traces& struck,
                       const Traces& usual);

  DrillInput input_;
  const Runner& runner_;
  std::map<std::pair<Time, Duration>, Traces> calm_;
  std::map<std::pair<DrillFault, Time>, Results> results_;
  std::optional<double> cost_;
  AssumptionSet assumptions_used_;
};

}  // namespace fleetsim::study
