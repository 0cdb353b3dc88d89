#pragma once

// Whether a plan makes a workload's drill better or worse.

#include "sim/study/drill/workloads/cluster_drill.h"
#include "sim/study/drill/workloads/workload_fields.h"

namespace fleetsim::study {

/// One workload on both sides of a plan. The later side may be one with a fix.
class WorkloadPair {
 public:
  /// `earlier` is null without a plan.
  WorkloadPair(ClusterDrill* earlier, ClusterDrill& later, WorkloadId workload, Time strike,
               double tolerance);

  /// The same workload, with another later side.
  WorkloadPair with(ClusterDrill& later) const {
    return {earlier_, later, id_, strike_, tolerance_};
  }

  ClusterDrill& later() const { return *later_; }
  ClusterDrill* earlier() const { return earlier_; }
  Time strike() const { return strike_; }
  const Workload& spec() const { return later_->workloads()[id_]; }
  /// Null if the workload is on the later side only.
  const Workload* old_spec() const { return old_id_ ? &earlier_->workloads()[*old_id_] : nullptr; }
  const std::vector<const WorkloadField*>& changes() const { return changes_; }
  /// Expendable pods, and any of a negative priority, are there to give up their room.
  bool is_buffer() const { return spec().is_expendable || spec().priority < 0; }

  const WorkloadSides& sides(DrillFault fault) const { return later_->sides(id_, fault, strike_); }
  /// Runs the drill on each side, unless that has been done.
  WorkloadRow row(DrillFault fault) const;

 private:
  bool has_other_workload_changed() const;
  bool loses_protection(const WorkloadRow& row) const;

  ClusterDrill* earlier_;
  ClusterDrill* later_;
  WorkloadId id_;
  std::optional<WorkloadId> old_id_;
  Time strike_;
  double tolerance_;
  std::vector<const WorkloadField*> changes_;
};

}  // namespace fleetsim::study
