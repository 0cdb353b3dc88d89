#pragma once

#include <boost/container/flat_set.hpp>
#include <map>
#include <set>

#include "sim/kube/scheduler/pod_filter.h"
#include "sim/kube/wakeups.h"
#include "sim/kube/workloads/ordinals.h"

namespace fleetsim::kube {

/// Alike pods that have no node, and how many they are.
using PendingPods = std::vector<std::pair<PendingPod, int>>;

struct DrainOptions {
  Duration grace_period_max = kNever;
  /// The autoscaler lets expendable pods go down with their node.
  bool leaves_expendable = false;
};

/// What a drain waits for: `kBudget` or `kGracePeriod`, and whose.
struct DrainObstacle {
  ClusterReason why{};
  WorkloadId workload{};
};

/// Sees the cluster as the scheduler did, just before each pod is given its node.
class BindingWatcher {
 public:
  virtual void before_binding(const PendingPod& pod, int ordinal, NodeId node) = 0;

 protected:
  ~BindingWatcher() = default;
};

/// Keeps each workload's replicas, puts pods on nodes, and takes them off.
class Pods {
 public:
  struct Pod {
    enum class State : std::uint8_t { kStarting, kRunning, kNodeNotReady };

    NodeId node{};
    /// Which replica it is, if its workload has ordinals.
    int ordinal = 0;
    State state = State::kStarting;
    /// When it will be running or, on a node that is not Ready, when it is evicted.
    Time due = kNever;
  };

  Pods(cloud::World& world, Nodes& nodes, Wakeups& wakeups);

  const Workload& spec(WorkloadId id) const { return world_.scenario.cluster.workloads[id]; }
  IdRange<WorkloadId> workloads() const { return deployments_.ids(); }
  /// Highest first, which is the order in which they are scheduled.
  const std::vector<WorkloadId>& by_priority() const { return by_priority_; }

  int replicas(WorkloadId id) const { return deployments_[id].replicas; }
  int running(WorkloadId id) const { return count(id, Pod::State::kRunning); }
  int count(WorkloadId id, Pod::State state) const {
    return deployments_[id].in_state[index_of(state)];
  }
  int running_in(WorkloadId id, ZoneId zone) const {
    return deployments_[id].by_zone[zone].running;
  }
  /// How many have stopped running in the zone with no warning, since the run began.
  std::int64_t lost_in(WorkloadId id, ZoneId zone) const { return deployments_[id].lost[zone]; }
  /// The pods that have a node, by number, and so oldest first.
  const std::map<std::uint64_t, Pod>& placed(WorkloadId id) const { return deployments_[id].pods; }
  /// The replicas that have no node.
  int unplaced(WorkloadId id) const { return replicas(id) - static_cast<int>(placed(id).size()); }
  /// Those of them that the scheduler is asked to place. The others' pods have yet to be created.
  PendingPods pending(WorkloadId id) const;
  /// Why those others' have not been: `kGracePeriod` or `kEarlierPod`.
  ClusterReason why_not_created(WorkloadId id) const;

  int disruptions_allowed(WorkloadId id) const {
    return running(id) - spec(id).must_keep(replicas(id));
  }
  bool allows_eviction(WorkloadId id) const {
    return !spec(id).has_budget() || disruptions_allowed(id) > 0;
  }
  EventId last_event(WorkloadId id) const { return deployments_[id].last_event; }

  /// Watching changes nothing, so a reader of the cluster may ask for it.
  void set_watcher(BindingWatcher& watcher) const { watcher_ = &watcher; }

  /// `changed` is the event that says so.
  void scale(WorkloadId id, int replicas, EventId changed);
  /// Gives a node to every pod that fits on one. With `settled`, they run at once, as at time 0.
  void place(bool settled = false);

  /// Evicts what the budgets allow, placing each pod anew. Returns what `drain_obstacle` then does.
  std::optional<DrainObstacle> drain(NodeId node, EventId cause, const DrainOptions& options = {});
  /// None once the node is empty.
  std::optional<DrainObstacle> drain_obstacle(NodeId node, const DrainOptions& options = {}) const;
  /// Takes off every pod at once, whatever the budgets and grace periods say.
  void clear(NodeId node, ClusterReason why, EventId cause);
  /// Takes off the pods that do not tolerate the node's taints, and those that it has no room for.
  void clear_misfits(NodeId node, EventId cause);
  /// Call when a node has become Ready, or has ceased to be.
  void follow_readiness(NodeId node);

  /// Logs why pods have no node, unless that was the last reason logged.
  void explain_wait(WorkloadId id, ClusterReason why, EventId obstacle = kNoEvent);
  ClusterReason waits_for(WorkloadId id) const { return deployments_[id].why; }
  /// The workloads that wait for some reason.
  const boost::container::flat_set<WorkloadId>& waiting() const { return waiting_; }
  /// Those, and any others that have replicas without a node, in ascending order.
  std::vector<WorkloadId> unsettled() const;
  /// Brings the metrics up to date.
  void publish();
  /// The workloads whose pods or replicas have changed since the last call.
  std::vector<WorkloadId> take_changed();

 private:
  /// A pod in its grace period.
  struct StoppingPod {
    NodeId node{};
    /// False if it was preempted, since its room is then promised to others.
    bool keeps_room = true;
    int ordinal = 0;
    /// `kNever` while it waits for its node to be Ready.
    Time due{};
  };
  struct Deployment {
    SeriesCursor cursor;
    int replicas = 0;
    std::map<std::uint64_t, Pod> pods;
    std::map<std::uint64_t, StoppingPod> stopping;
    std::optional<Ordinals> ordinals;
    /// How many of `pods` each node has. It is kept only without ordinals, for POD-11.
    boost::container::flat_map<NodeId, int> on_node;
    /// Its place in `by_priority_`.
    std::size_t rank = 0;
    std::array<int, 3> in_state{};
    /// Of the pods that have a node.
    Table<ZoneId, PodTally> by_zone;
    Table<ZoneId, std::int64_t> lost;
    std::uint64_t created = 0;
    /// The nodes' version at which the last pod found no room.
    std::uint64_t stuck_at = 0;
    ClusterReason why = ClusterReason::kNone;
    EventId last_event = kNoEvent;
    /// What the metrics were last given, and whether that may be out of date.
    PodTally published;
    Table<ZoneId, PodTally> published_by_zone;
    bool has_changed = false;
    bool is_listed_as_changed = false;
  };

  void note_change(WorkloadId id);
  void note_unpublished(WorkloadId id);
  int follow_replicas(WorkloadId id);
  void step_replicas(WorkloadId id);
  void resize(WorkloadId id, int replicas);
  /// POD-11: the numbers of the pods that a Deployment has beyond its replicas.
  std::vector<std::uint64_t> surplus_pods(WorkloadId id) const;
  /// Up to `count` of its pods on the nodes that have exactly `pods_on_node` of them, newest first.
  std::vector<std::uint64_t> newest_pods(WorkloadId id, int pods_on_node, std::size_t count,
                                         const std::set<std::uint64_t>& except) const;

  void place_ordinals(WorkloadId id, bool settled);
  bool schedule(const PendingPod& pod, int ordinal, bool settled);
  /// How long it is until enough preempted pods have stopped for all of the node's pods to fit.
  Duration wait_for_victims(NodeId node) const;

  void start(PodName name, Duration delay);
  void count_pod(PodName name, const Pod& pod, int change);
  void set_state(PodName name, Pod::State state);
  void note_loss(PodName name);
  void set_timer(PodName name, Time due);
  void on_timer(std::uint64_t packed_name);

  Duration stop_time(WorkloadId id, Duration limit = kNever) const;
  void stop(PodName name, Duration takes, bool keeps_room = true);
  void finish_stopping(PodName name);
  template <class Test>
  void finish_stopping_on(NodeId node, Test test);
  /// Deletes the evicted pods whose end their kubelet has been unable to confirm (POD-9).
  void delete_unconfirmed(NodeId node);
  /// The room is kept for the preemptor from now on. Returns how long it must wait to use it.
  Duration preempt(NodeId node, std::span<const PodName> victims, WorkloadId preemptor);
  /// Evicts the pods whose toleration of a node that is not Ready ends now.
  void evict_overdue(NodeId node);
  /// `stop_time_of` gives the time that a pod takes to stop, or none if it stays.
  template <class StopTimeOf>
  void evict(NodeId node, ClusterReason why, EventId cause, StopTimeOf stop_time_of);

  cloud::World& world_;
  Nodes& nodes_;
  Wakeups& wakeups_;
  Table<WorkloadId, Deployment> deployments_;
  std::vector<WorkloadId> by_priority_;
  // These four spare a change to one workload from looking at all the others.
  std::vector<WorkloadId> changed_;
  std::vector<WorkloadId> unpublished_;
  boost::container::flat_set<WorkloadId> waiting_;
  /// The ranks of the workloads that may have replicas without a node.
  boost::container::flat_set<std::size_t> to_place_;
  /// The preempted pods that have yet to stop, by the node that they are on.
  std::multimap<NodeId, PodName> victims_;
  mutable BindingWatcher* watcher_ = nullptr;
};

}  // namespace fleetsim::kube
