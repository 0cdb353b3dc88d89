#pragma once

#include <map>

#include "sim/kube/nodes.h"
#include "sim/kube/wakeups.h"

namespace fleetsim::kube {

/// Keeps each workload's replicas, puts pods on nodes, and takes them off.
class Pods {
 public:
  Pods(cloud::World& world, Nodes& nodes, Wakeups& wakeups);

  const Workload& spec(WorkloadId id) const { return world_.scenario.cluster.workloads[id]; }
  IdRange<WorkloadId> workloads() const { return deployments_.ids(); }
  int replicas(WorkloadId id) const { return deployments_[id].replicas; }
  int running(WorkloadId id) const { return deployments_[id].running; }
  /// The pods that have no node.
  int unplaced(WorkloadId id) const {
    return replicas(id) - static_cast<int>(deployments_[id].pods.size());
  }
  bool allows_eviction(WorkloadId id) const {
    return !spec(id).has_budget() || running(id) > spec(id).must_keep(replicas(id));
  }
  EventId last_event(WorkloadId id) const { return deployments_[id].last_event; }

  /// Gives a node to every pod that fits on one. With `settled`, they run at once, as at time 0.
  void place(bool settled = false);

  /// Evicts what the budgets allow, placing each pod anew. True once the node is empty.
  bool drain(NodeId node, EventId cause);
  /// Takes off every pod, whatever the budgets say.
  void clear(NodeId node, ClusterReason why, EventId cause);
  /// Takes off the pods that do not tolerate the node's taints, and those that it has no room for.
  void clear_misfits(NodeId node, EventId cause);
  /// Call when a node has become Ready, or has ceased to be.
  void follow_readiness(NodeId node);

  /// Logs why pods have no node, unless that was the last reason logged.
  void explain_wait(WorkloadId id, ClusterReason why, EventId obstacle = kNoEvent);
  ClusterReason waits_for(WorkloadId id) const { return deployments_[id].why; }
  /// Brings the metrics up to date.
  void publish();

 private:
  struct Pod {
    NodeId node{};
    bool is_running = false;
    /// When it will be running or, on a node that is not Ready, when it is evicted.
    Time due = kNever;
  };
  struct Deployment {
    SeriesCursor cursor;
    int replicas = 0;
    int running = 0;
    std::map<std::uint64_t, Pod> pods;  // Those with a node, by number.
    std::uint64_t created = 0;
    /// The nodes' version at which the last pod found no room.
    std::uint64_t stuck_at = 0;
    ClusterReason why = ClusterReason::kNone;
    EventId last_event = kNoEvent;
    /// The running and pending pods that the metrics were last given.
    std::pair<int, int> published;
  };

  void follow_replicas(WorkloadId id);
  void step_replicas(WorkloadId id);
  void place(WorkloadId id, bool settled);
  void start(PodName name, Duration delay);
  void set_running(PodName name, bool is_running);
  void set_timer(PodName name, Time due);
  void on_timer(std::uint64_t packed_name);
  void unbind(PodName name);
  void record_evictions(NodeId node, const std::map<WorkloadId, int>& counts, ClusterReason why,
                        EventId cause);
  template <class Leaves>
  void evict_if(NodeId node, ClusterReason why, EventId cause, Leaves leaves);

  cloud::World& world_;
  Nodes& nodes_;
  Wakeups& wakeups_;
  Table<WorkloadId, Deployment> deployments_;
};

}  // namespace fleetsim::kube
