#pragma once

#include <optional>
#include <vector>

#include "sim/fleet/replacement/batch.h"
#include "sim/providers/alibaba/controller/ceiling.h"

namespace fleetsim::alibaba {

/// A group's latest instance refresh, as a state machine over `RefreshStatus`.
class Refresh {
 public:
  Refresh(fleet::Group& group, fleet::Lifecycle& lifecycle, Ceiling& ceiling)
      : group_(group), lifecycle_(lifecycle), batch_(group, lifecycle), ceiling_(ceiling) {}

  std::optional<Refusal> start(const RefreshRequest& request, EventId cause);
  std::optional<Refusal> suspend(EventId cause);
  std::optional<Refusal> resume(EventId cause);
  std::optional<Refusal> cancel(EventId cause);
  std::optional<Refusal> rollback(EventId cause);

  bool has_started() const { return request_.has_value(); }
  const std::optional<RefreshRequest>& request() const { return request_; }
  bool is_running() const { return has_started() && is_open(status_); }
  /// Does whatever is due. Calling it again with nothing new does nothing.
  void advance();
  /// When failed launches or removals should be tried again.
  fleet::Due retry_due() const;
  void retry();
  /// Why it starts no batch now.
  fleet::Wait wait() const;
  /// For the end of the run.
  void warn_if_stalled() const;

 private:
  /// The next batch or, if `olds` is empty, why there is none.
  struct BatchPlan {
    fleet::Wait wait;
    std::vector<fleet::MemberId> olds;
    std::vector<bool> leaves_at_once;
    /// How much may stop serving before the floor is reached.
    int above_floor = 0;
    /// REF-32: set if one instance goes alone.
    std::optional<int> least_surge;
  };
  struct Serving {
    int all = 0;
    int fresh = 0;
  };

  std::optional<Refusal> check_preconditions(const RefreshRequest& request) const;
  bool is_exempt(fleet::MemberId id) const;
  bool may_be_stopped() const;
  Serving serving_as_checked() const;

  void advance_batch();
  void proceed();
  bool has_candidates();
  /// The new capacity still needed for the next checkpoint that pauses.
  std::optional<int> quota() const;
  /// Returns the highest checkpoint just passed, or 0.
  int pass_checkpoints();
  void pause_at(int checkpoint);
  /// What keeps it from launching and removing, whatever room there is.
  fleet::Blocker operator_blocker() const;
  BatchPlan plan_next_batch() const;
  void start_batch(const BatchPlan& plan);
  /// The oldest candidates, up to `capacity`. The first is among them however heavy it is.
  std::vector<fleet::MemberId> next_candidates(int capacity) const;
  void strike_off(std::span<const fleet::MemberId> taken);
  /// Whether nothing is under way that would give a batch more room.
  bool is_group_at_rest() const;
  /// The capacity that may be launched for the open batch without passing the ceiling.
  int room_to_launch() const;
  void launch_missing(int most);
  void start_clock();
  bool is_out_of_time() const;
  void fail();
  void succeed();
  void finish(RefreshStatus status);
  void set_status(RefreshStatus status, EventId cause, int checkpoint = 0);

  fleet::Group& group_;
  fleet::Lifecycle& lifecycle_;
  fleet::Batch batch_;
  Ceiling& ceiling_;

  std::optional<RefreshRequest> request_;
  RefreshStatus status_ = RefreshStatus::kPending;
  fleet::LaunchSourceId target_{};
  fleet::LaunchSourceId origin_{};
  EventId last_event_ = kNoEvent;
  int launches_before_ = 0;
  Time clock_started_{};
  std::vector<fleet::MemberId> candidates_;  // The oldest is last.
  std::size_t next_checkpoint_ = 0;
  Time pause_ends_{};
  Time next_batch_at_{};

  Time batch_started_{};
  Time last_attempt_{};
  Time reported_at_{};
  bool has_retried_ = false;  // In the open batch.
  /// The open batch was overtaken by a cancel or a rollback, so its failures are not retried.
  bool winding_down_ = false;
};

}  // namespace fleetsim::alibaba
