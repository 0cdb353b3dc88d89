#pragma once

// Tries changes against a workload's finding, and keeps only what a rerun shows to help.

#include "sim/study/drill/fixes/fix_search.h"
#include "sim/study/drill/workloads/workload_candidates.h"

namespace fleetsim::study {

/// Each rerun plays the whole cluster through the faults, so all the searches together get only
/// this many. Those that try the same settings share a rerun.
inline constexpr int kClusterRerunsMax = 48;

class WorkloadFixSearch {
 public:
  /// `all` has every workload of the input, by its id.
  WorkloadFixSearch(std::span<const WorkloadPair> all, const LoadDrillInput& load,
                    const Runner& runner)
      : all_(all), load_(load), runner_(runner) {}

  /// Gives the finding a fix, or the advice that there can be none, or the number of vain tries.
  void search(const WorkloadPair& workload, DrillFinding& finding);
  AssumptionSet assumptions_used() const { return assumptions_used_; }

 private:
  struct Attempt {
    WorkloadCandidate candidate;
    WorkloadPair workload;
  };

  std::vector<WorkloadCandidate> candidates_for(const WorkloadPair& workload,
                                                const DrillFinding& finding) const;
  std::vector<WorkloadCandidate> pool_candidates(const WorkloadPair& workload,
                                                 const DrillFinding& finding,
                                                 bool lacks_room) const;
  ClusterDrill* rerun_with(const std::vector<std::string>& settings);
  std::optional<Attempt> improve(const Attempt& base, const DrillFinding& finding);
  bool does_harm(const WorkloadPair& workload, const Attempt& attempt) const;
  DrillFix report(const WorkloadPair& workload, const Attempt& best, const DrillFinding& finding);

  std::span<const WorkloadPair> all_;
  const LoadDrillInput& load_;
  const Runner& runner_;
  /// Null for settings that do not load.
  std::map<std::vector<std::string>, std::unique_ptr<ClusterDrill>> reruns_;
  int reruns_left_ = kClusterRerunsMax;
  /// Of the search that is under way.
  int tried_ = 0;
  int own_reruns_left_ = 0;
  bool was_cut_short_ = false;
  AssumptionSet assumptions_used_;
};

}  // namespace fleetsim::study
