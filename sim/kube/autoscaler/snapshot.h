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

  explicit Snapshot(const ClusterState& cluster);

  void add(NodeId id);
  void add(const NewNode& node);
  std::size_t size() const { return nodes_.size(); }
  /// What the pods that were put on that node request.
  const Resources& added_to(std::size_t position) const { return nodes_[position].added; }

  /// Places up to `count` such pods, and returns how many.
  int fill(const PendingPod& pod, int count);

  /// Whether the pods of the last node fit on the others. Either way, that node then takes no more
  /// pods, so the caller adds its candidates last and in reverse.
  bool can_empty_last();

 private:
  struct Entry {
    /// `NodeId{}` for an imagined node.
    NodeId id{};
    NewNode imagined;
    Resources added;
    /// In `hosts_`, once it differs from the real node's.
    std::optional<std::size_t> host;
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

  bool is_constrained(const PendingPod& pod) const;
  const Host& host_of(const Entry& entry) const;
  Host& own_host(Entry& entry);
  /// How many pods of the workload the node has room for, if it takes them at all.
  std::int64_t room_on(const Entry& entry, WorkloadId workload) const;
  std::size_t& cursor_of(WorkloadId workload, std::size_t list);
  void list_by_kind();
  std::optional<std::size_t> first_with_room(WorkloadId workload);
  std::optional<std::size_t> first_allowed(const PendingPod& pod);
  void put(Entry& entry, WorkloadId workload, int count);
  void set_state(Entry& entry, Host::State state);

  const ClusterState* cluster_;
  std::vector<Entry> nodes_;
  /// None in a cluster without constraints.
  std::optional<TopologyCounts> counts_;
  std::vector<Host> hosts_;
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
