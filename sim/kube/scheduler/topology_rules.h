#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/model/kube/cluster_spec.h"

namespace fleetsim::kube {

/// The pods that some rule counts. Rules that count the same pods share one.
enum class PodSetId : std::uint32_t {};
/// A topology key that some rule names.
enum class KeyId : std::uint32_t { kHostname };

struct SpreadRule {
  const SpreadConstraint* spec = nullptr;
  KeyId key{};
  PodSetId counted{};
  /// Whether the new pod is itself one of those counted.
  bool counts_itself = false;
};

struct AntiAffinityRule {
  KeyId key{};
  PodSetId counted{};
  int weight = 0;
};

/// The rules by which one workload's pods are placed.
struct WorkloadRules {
  bool has_hard() const { return !hard_spread.empty() || !hard_anti_affinity.empty(); }
  bool has_soft() const { return !soft_spread.empty() || !soft_anti_affinity.empty(); }

  std::vector<SpreadRule> hard_spread;
  std::vector<SpreadRule> soft_spread;
  /// Anti-affinity works both ways (POD-5), so these include the rules that others have against it.
  std::vector<AntiAffinityRule> hard_anti_affinity;
  std::vector<AntiAffinityRule> soft_anti_affinity;

  /// The sets that its pods belong to: until they begin to stop, and until they are gone.
  std::vector<PodSetId> counted_while_live;
  std::vector<PodSetId> counted_until_gone;

  /// Whether a hard rule is about more than single nodes, and so cares where a new node will be.
  bool needs_zone = false;
  /// Whether a hard rule counts pods that it could preempt.
  bool counts_lower_priority = false;
};

/// The spread and anti-affinity of all workloads, with their keys and pods turned into ids.
class TopologyRules {
 public:
  explicit TopologyRules(const ClusterSpec& cluster);

  const WorkloadRules& of(WorkloadId id) const { return rules_[id]; }
  const Table<KeyId, std::string>& keys() const { return keys_; }
  std::size_t set_count() const { return needs_histogram_.size(); }
  /// Whether a hard spread over hosts counts the set, and so needs its emptiest host.
  bool needs_histogram(PodSetId set) const { return needs_histogram_[set] != 0; }

  bool has_hard_spread() const { return has_hard_spread_; }
  /// Whether any pod can be refused by a node that has room and that it selects.
  bool has_constraints() const { return has_constraints_; }

 private:
  KeyId key_for(const std::string& name);
  PodSetId set_for(const std::vector<WorkloadId>& workloads, bool counts_stopping);
  void add_spread(WorkloadId id, const SpreadConstraint& spread);
  void add_anti_affinity(WorkloadId id, const AntiAffinity& term,
                         const std::vector<WorkloadId>& others);
  void note_hard_rule(WorkloadId id, KeyId key, const std::vector<WorkloadId>& counted);

  const ClusterSpec& cluster_;
  Table<WorkloadId, WorkloadRules> rules_;
  Table<KeyId, std::string> keys_;
  std::map<std::pair<std::vector<WorkloadId>, bool>, PodSetId> sets_;
  Table<PodSetId, std::uint8_t> needs_histogram_;
  bool has_hard_spread_ = false;
  bool has_constraints_ = false;
};

}  // namespace fleetsim::kube
