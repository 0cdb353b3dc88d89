#pragma once

#include "sim/kube/cluster_state.h"

namespace fleetsim::kube {

/// Some real and some imagined nodes, on which the autoscaler tries out pods without moving any.
/// A pod goes to the first that takes it.
class Snapshot {
 public:
  /// A node that a pool is expected to launch.
  struct NewNode {
    /// It must outlive the snapshot.
    const NodeOffer* offer = nullptr;
    /// These two matter only in a cluster that has constraints.
    KindId kind{};
    bool is_zone_certain = true;
  };

  explicit Snapshot(const ClusterState& cluster, std::vector<NodeId> nodes = {});

  void add(NodeId id);
  void add(const NewNode& node);
  std::size_t size() const { return size_; }
  /// What the pods that were put on that node request.
  Resources added_to(std::size_t position) const;

  /// Places up to `count` such pods, and returns how many.
  int fill(const PendingPod& pod, int count);

  /// Whether the pods of the last node fit on the others. Either way, that node then takes no more
  /// pods, so the caller adds its candidates last and in reverse.
  bool can_empty_last();

 private:
  /// How a node differs from the real one. Most have none of this, so that adding them is cheap.
  struct Changes {
    NewNode imagined;
    Resources added;
    /// Only in a cluster that has constraints.
    Host host;
  };
  struct Move {
    std::size_t to;
    WorkloadId workload;
  };
  /// How far a search of one list has come: no earlier node has room for the workload.
  struct Cursor {
    WorkloadId workload;
    std::size_t list;
    std::size_t position;
  };

  const Changes* changes_of(std::size_t node) const {
    return changed_[node] > 0 ? &changes_[changed_[node] - 1] : nullptr;
  }
  Changes& change(std::size_t node);
  const Host& host_of(std::size_t node) const;
  /// How many pods of the workload the node has room for, if it takes them at all.
  std::int64_t room_on(std::size_t node, WorkloadId workload) const;
  std::size_t& cursor_of(WorkloadId workload, std::size_t list);
  void list_by_kind();
  std::optional<std::size_t> first_with_room(WorkloadId workload);
  std::optional<std::size_t> first_allowed(const PendingPod& pod);
  void put(std::size_t node, WorkloadId workload, int count);
  void set_state(std::size_t node, Host::State state);

  const ClusterState* cluster_;
  /// `NodeId{}` for an imagined node. Those from `size_` on take no pods.
  std::vector<NodeId> nodes_;
  std::size_t size_;
  /// For each node, 0 or one more than its position in `changes_`.
  std::vector<std::uint32_t> changed_;
  std::vector<Changes> changes_;
  /// None in a cluster without constraints.
  std::optional<TopologyCounts> counts_;
  /// The positions of the first `listed_` nodes. They are sorted into kinds only when a pod asks.
  std::vector<std::vector<std::size_t>> by_kind_;
  std::size_t listed_ = 0;
  /// For each workload, the cursor of all nodes, and then that of each kind.
  Table<WorkloadId, std::vector<std::size_t>> cursors_;
  /// What `can_empty_last` must undo if it fails.
  std::vector<Move> moves_;
  std::vector<Cursor> old_cursors_;
};

}  // namespace fleetsim::kube
