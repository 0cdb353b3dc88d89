#pragma once

// The changes to a workload that are worth trying against a finding. None is shown until a rerun
// has tried it.

#include "sim/study/drill/workloads/workload_changes.h"

namespace fleetsim::study {

struct WorkloadCandidate : FixCandidate {
  std::vector<ManifestEdit> edits;
  /// What else follows from it in a real cluster; may be empty.
  std::string caveat;

  /// A later edit of a field takes the place of an earlier one.
  WorkloadCandidate and_then(const WorkloadCandidate& more) const;
};

/// Each list has the likeliest first, and no empty candidates.
struct WorkloadCandidates {
  /// The old values of what a plan changes, for a regression.
  std::vector<WorkloadCandidate> undos;
  /// Changes to the rules for placing and evicting its pods.
  std::vector<WorkloadCandidate> rules;
  /// More pods, or pods that take the room of others.
  std::vector<WorkloadCandidate> growth;
};

/// `side` is the worst of those that the finding is about.
WorkloadCandidates workload_candidates(const WorkloadPair& workload, const DrillFinding& finding,
                                       const WorkloadSide& side);

}  // namespace fleetsim::study
