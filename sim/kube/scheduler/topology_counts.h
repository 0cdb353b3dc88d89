#pragma once

#include <boost/container/flat_map.hpp>
#include <span>
#include <vector>

#include "sim/kube/scheduler/topology_rules.h"

namespace fleetsim::kube {

enum class KindId : std::uint32_t {};

/// A node as spread and anti-affinity see it. The autoscaler imagines some that do not exist.
// NOLINTNEXTLINE(bugprone-exception-escape): moving a flat_map of plain values cannot throw.
struct Host {
  enum class State : std::uint8_t {
    kUnregistered,
    kSchedulable,
    /// Cordoned or not Ready, for which Kubernetes taints it.
    kTainted,
  };

  int count(PodSetId set) const {
    const auto found = pods.find(set);
    return found == pods.end() ? 0 : found->second;
  }

  KindId kind{};
  State state = State::kUnregistered;
  boost::container::flat_map<PodSetId, int> pods;
};

/// How many hosts there are of each kind and state, and how many pods of each set are on them. All
/// nodes of a kind have the same labels, so a domain is summed over kinds, and never over nodes.
class TopologyCounts {
 public:
  explicit TopologyCounts(const TopologyRules& rules) : rules_(&rules) {}

  /// Counts a host in, with its pods, or with -1 counts it out.
  void count_host(const Host& host, int change);
  /// Changes the pods on a host that has been counted in.
  void count_pods(Host& host, std::span<const PodSetId> sets, int change);
  /// The same for every set that a live pod of the workload belongs to.
  void count_pods(Host& host, WorkloadId workload, int change);

  int hosts(KindId kind, Host::State state) const {
    const Row* row = find(kind, state);
    return row != nullptr ? row->hosts : 0;
  }
  int pods(KindId kind, Host::State state, PodSetId set) const {
    const Row* row = find(kind, state);
    return row != nullptr ? row->pods[set] : 0;
  }
  /// The fewest pods that any of those hosts has. There must be one, and a histogram of the set.
  int fewest_on_a_host(KindId kind, Host::State state, PodSetId set) const;

 private:
  // NOLINTNEXTLINE(bugprone-exception-escape): moving a flat_map cannot throw.
  struct Row {
    int hosts = 0;
    Table<PodSetId, int> pods;
    /// How many hosts have 1, 2, ... pods of the set. The entry for 0 is the sum of the others.
    boost::container::flat_map<PodSetId, std::vector<int>> histograms;
  };

  static std::size_t position_of(KindId kind, Host::State state) {
    return 2 * index_of(kind) + (state == Host::State::kTainted ? 1 : 0);
  }
  const Row* find(KindId kind, Host::State state) const {
    const std::size_t position = position_of(kind, state);
    return position < rows_.size() ? &rows_[position] : nullptr;
  }
  void tally(Row& row, PodSetId set, int on_host, int change);

  const TopologyRules* rules_;
  std::vector<Row> rows_;
};

}  // namespace fleetsim::kube
