#pragma once

#include <optional>
#include <vector>

#include "sim/fleet/replacement/batch.h"
#include "sim/providers/alibaba/controller/ceiling.h"

namespace fleetsim {

/// A group's latest instance refresh, as a state machine over `RefreshStatus`.
class Refresh {
 public:
  Refresh(GroupState& group, Lifecycle& lifecycle)
      : group_(group), lifecycle_(lifecycle), batch_(group, lifecycle), ceiling_(group) {}

  Answer start(const RefreshRequest& request, EventId cause);
  Answer suspend(EventId cause);
  Answer resume(EventId cause);
  Answer cancel(EventId cause);
  Answer rollback(EventId cause);

  bool has_started() const { return request_ != nullptr; }
  bool is_running() const { return has_started() && is_open(status_); }
  /// Does whatever is due. Calling it again with nothing new does nothing.
  void advance();
  /// When failed launches or removals should be tried again, or `kNever`.
  Time retry_due() const;
  void retry();
  /// For the end of the run.
  void warn_if_stalled() const;

 private:
  struct Serving {
    int all = 0;
    int fresh = 0;
  };

  Answer check_preconditions(const RefreshRequest& request) const;
  std::optional<LaunchSourceId> resolve_target(const RefreshRequest& request);
  static bool matches(const Cohort& cohort, const RefreshRequest& request,
                      const LaunchSource& target);
  bool is_exempt(MemberId id) const;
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
  void start_batch();
  /// The oldest candidates, up to `capacity`. The first is among them however heavy it is.
  std::vector<MemberId> next_candidates(int capacity) const;
  void strike_off(std::span<const MemberId> taken);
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
  void wake_at(Time time);

  GroupState& group_;
  Lifecycle& lifecycle_;
  Batch batch_;
  Ceiling ceiling_;

  const RefreshRequest* request_ = nullptr;
  RefreshStatus status_ = RefreshStatus::kPending;
  LaunchSourceId target_{};
  EventId last_event_ = kNoEvent;
  int launches_before_ = 0;
  Time clock_started_{};
  std::vector<MemberId> candidates_;  // The oldest is last.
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

}  // namespace fleetsim
