#pragma once

#include <deque>

#include "sim/kube/cluster_state.h"
#include "sim/kube/rollout_wait.h"
#include "sim/providers/alibaba/ack/pool_settings.h"

namespace fleetsim::alibaba {

/// What a rollout does to each node.
enum class NodeWork : std::uint8_t { kInPlace, kReplaceDisk, kReboot };

/// The assumption that says how long that takes.
AssumptionId assumed_time_of(NodeWork work);

struct RolloutPlan {
  NodeWork work = NodeWork::kInPlace;
  RollingPolicy rolling;
  std::optional<ImageId> image;
  /// Nodes to add before the first batch, and to remove after the last.
  int surge = 0;
  bool keeps_to_window = false;
};

/// Takes a pool's nodes through an upgrade or a new configuration, batch by batch (POOL-16 to
/// POOL-21). To the metrics and the log it is a refresh.
class Rollout {
 public:
  Rollout(kube::ClusterState& cluster, kube::Wakeups& wakeups, GroupId pool, RolloutPlan plan,
          EventId cause);

  GroupId pool() const { return id_; }
  const RolloutPlan& plan() const { return plan_; }
  /// One that waits for its window, or for an operator, holds up no other pool.
  bool is_at_work() const { return !jobs_.empty() || status_ == RefreshStatus::kInProgress; }
  bool has_begun() const { return has_begun_; }
  bool has_ended() const { return !is_open(status_); }
  /// The nodes that it has added to the pool's size, and has not begun to take back.
  int surge() const { return surge_; }

  /// Does all that can be done now. It starts no batch while the pool `ahead` has the turn.
  void advance(std::optional<GroupId> ahead);
  /// What keeps `advance` from doing more.
  std::vector<kube::RolloutWait> waits(std::optional<GroupId> ahead) const;
  const std::optional<kube::RolloutFailure>& failure() const { return failure_; }

  std::optional<Refusal> suspend(EventId cause);
  std::optional<Refusal> resume(EventId cause);
  std::optional<Refusal> cancel(EventId cause);
  /// For the end of the run.
  void warn_if_stalled() const;

 private:
  /// One node of the batch, or of the surge that is being taken back.
  struct NodeJob {
    kube::NodeId node;
    bool is_draining;
    /// When the drain is given up, or the work ends.
    Time due;
  };

  // The checks before a batch, in the order in which they are made.
  /// For its operator, its turn, its pool's scale-in, its interval and its window.
  kube::RolloutWait wait_for_schedule(std::optional<GroupId> ahead) const;
  kube::RolloutWait wait_for_surge() const;
  kube::RolloutBlocker blocker_of(kube::NodeId waiting) const;
  /// Why a job is not over.
  kube::RolloutWait wait_of(const NodeJob& job) const;
  bool awaits_scale_in() const;

  void set_status(RefreshStatus status, EventId cause);
  bool pause(kube::RolloutBlocker by, EventId cause);
  void try_to_start_batch(std::optional<GroupId> ahead);
  void start_batch();
  void add_job(kube::NodeId id, bool drains);
  void begin_work(NodeJob& job);
  /// True once the job is over.
  bool advance(NodeJob& job);
  void finish_work(kube::NodeId id);
  /// After this it starts no further batch.
  void fail(kube::RolloutFailure::Cause cause, kube::NodeId id);
  void end_batch();
  void start_removing_surge();
  bool has_nodes_left();

  kube::ClusterState& cluster_;
  kube::Wakeups& wakeups_;
  GroupId id_;
  kube::NodePool& pool_;
  RolloutPlan plan_;

  RefreshStatus status_ = RefreshStatus::kPending;
  Time status_since_;
  /// The status that it will end in. Set once no further batch will start.
  std::optional<RefreshStatus> ending_;
  std::optional<kube::RolloutFailure> failure_;
  /// Who has paused it until an operator resumes it, or `kNone`.
  kube::RolloutBlocker pause_ = kube::RolloutBlocker::kNone;
  bool has_begun_ = false;
  int surge_ = 0;
  bool is_removing_surge_ = false;
  Time next_batch_{};
  int batch_size_ = 1;
  int batches_ = 0;

  /// The nodes that have not had their turn, oldest first.
  std::deque<kube::NodeId> waiting_;
  std::size_t total_ = 0;
  std::size_t done_ = 0;
  std::vector<NodeJob> jobs_;
  EventId last_event_ = kNoEvent;
};

}  // namespace fleetsim::alibaba
