#pragma once

#include <deque>

#include "sim/kube/cluster_state.h"

namespace fleetsim {

struct RolloutPlan {
  enum class Work : std::uint8_t { kInPlace, kReplaceDisk, kReboot };

  Work work = Work::kInPlace;
  RollingPolicy rolling;
  std::optional<ImageId> image;
  int surge = 0;
  bool keeps_to_window = false;
};

/// Takes a pool's nodes through an upgrade or a new configuration, batch by batch (POOL-16 to
/// POOL-21). To the metrics and the log it is a refresh.
class Rollout {
 public:
  Rollout(ClusterState& cluster, GroupId pool, RolloutPlan plan, EventId cause);

  GroupId pool() const { return id_; }
  /// One that waits for its window, or for an operator, holds up no other pool.
  bool is_at_work() const { return !jobs_.empty() || status_ == RefreshStatus::kInProgress; }
  bool has_ended() const { return !is_open(status_); }

  /// Does all that can be done now. Out of turn, it starts no batch.
  void advance(bool has_turn);
  std::optional<Refusal> suspend(EventId cause);
  std::optional<Refusal> resume(EventId cause);
  std::optional<Refusal> cancel(EventId cause);
  /// For the end of the run.
  void warn_if_stalled() const;

 private:
  struct Job {
    NodeId node;
    bool is_draining;
    Time due;  // The drain's limit, or the end of the work.
  };

  void set_status(RefreshStatus status, EventId cause);
  /// Nodes that are about to go must not use up the small first batches.
  bool awaits_scale_in() const;
  bool may_start_batch();
  bool has_surged();
  void start_batch();
  void begin_work(Job& job);
  /// True once the job is over.
  bool advance(Job& job);
  void finish_work(NodeId id);
  /// Starts no further batch. `why` gives the cause and then the fix.
  void fail(std::string_view why);
  void end_batch();
  void start_shedding();
  bool has_nodes_left();

  ClusterState& cluster_;
  GroupId id_;
  NodePool& pool_;
  RolloutPlan plan_;

  RefreshStatus status_ = RefreshStatus::kPending;
  /// Set once no further batch will start.
  std::optional<RefreshStatus> ending_;
  bool is_held_ = false;  // Until an operator resumes it.
  bool is_held_by_policy_ = false;
  std::string_view failure_;
  Time reported_at_;
  bool has_begun_ = false;
  bool is_shedding_ = false;
  Time surged_at_ = kNever;
  Time next_batch_{};
  int batch_size_ = 1;
  int batches_ = 0;

  std::deque<NodeId> waiting_;
  std::size_t total_ = 0;
  std::size_t done_ = 0;
  std::vector<Job> jobs_;
  EventId last_event_ = kNoEvent;
};

}  // namespace fleetsim
