#pragma once

#include <optional>

#include "sim/providers/aws/controller/launch_rules.h"
#include "sim/providers/aws/controller/replacement/batch_room.h"
#include "sim/providers/aws/controller/replacement/refresh_candidates.h"
#include "sim/providers/aws/controller/warm_pool.h"
#include "sim/scaling/sliding_alarms.h"

namespace fleetsim::aws {

/// What made a refresh fail.
struct RefreshFailure {
  enum class Cause : std::uint8_t { kAlarm, kHeldInstances, kTooLong, kStalled, kUnsupported };

  Cause cause{};
  Time at{};
  /// For `kAlarm`, its position among the group's alarms.
  std::size_t alarm = 0;
};

/// A group's latest instance refresh, as a state machine over `RefreshStatus`. refresh_requests.cpp
/// has what starts and stops it, and refresh.cpp what it does in between.
class Refresh {
 public:
  Refresh(fleet::Group& group, fleet::Lifecycle& lifecycle, MixRules& mix,
          const fleet::RemovalRules& removal, WarmPool& warm_pool,
          const scaling::SlidingAlarms& alarms)
      : group_(group),
        lifecycle_(lifecycle),
        mix_(mix),
        removal_(removal),
        warm_pool_(warm_pool),
        alarms_(alarms),
        batch_(group, lifecycle) {}

  std::optional<Refusal> start(const RefreshRequest& request, EventId cause);
  /// AWS-TF-3: as Terraform does, it cancels a running refresh and starts this one after that.
  std::optional<Refusal> restart(const RefreshRequest& request, EventId cause);
  std::optional<Refusal> cancel(bool waits_for_batch, EventId cause);
  std::optional<Refusal> rollback(EventId cause);

  /// With the percentages that apply, once a refresh has started.
  const std::optional<RefreshRequest>& request() const { return request_; }
  RefreshStatus status() const { return status_; }
  /// The first failure since it started, which a rollback does not clear.
  const std::optional<RefreshFailure>& failure() const { return failure_; }
  bool is_running() const { return request_ && is_open(status_); }
  /// AWS-REF-2: whether the group may not change what it launches.
  bool holds_launch_settings() const {
    return is_running() && request_->target != RefreshRequest::Target::kActive;
  }
  /// Of an open refresh.
  fleet::HealthyBounds bounds() const { return bounds_of(group_, percentages_); }

  void note_standby() {
    if (candidates_) candidates_->note_standby();
  }

  /// Does whatever is due. Calling it again with nothing new does nothing.
  void advance();
  /// When failed launches should be tried again.
  fleet::Due retry_due() const;
  void retry();
  /// Why it starts no batch now.
  fleet::Wait wait() const;
  /// For the end of the run.
  void warn_if_stalled() const;

 private:
  /// Capacity that is in service, warm, and passing the health check.
  struct Ready {
    int all = 0;
    int fresh = 0;
    /// In service, but not passing.
    int failing = 0;
  };

  const RefreshOptions& options() const { return options_of(present(request_)); }
  bool is_rolling_back() const { return status_ == RefreshStatus::kRollbackInProgress; }
  bool is_replacing() const { return status_ == RefreshStatus::kInProgress || is_rolling_back(); }

  std::optional<Refusal> refuse_rollback(const RefreshRequest& request) const;
  void begin_pass(bool is_rollback);
  void leave_target();
  void fail(const RefreshFailure& failure, const std::string& why, EventId cause);
  void succeed();
  void finish(RefreshStatus status, EventId cause);

  std::optional<std::size_t> alarm_in(const RefreshOptions& options,
                                      scaling::AlarmStatus status) const;
  /// What holds it up without its time running out.
  fleet::Blocker hold() const;
  Ready count_ready() const;
  void advance_batch();
  void close_batch();
  void proceed();
  /// How many checkpoints the group has reached.
  std::size_t checkpoints_reached() const;
  /// Returns whether it pauses or ends at one.
  bool stop_at_checkpoint();
  int quota() const;
  void start_batch();
  void launch_missing();
  /// With no candidate left to take: standby, protection, the warm pool, and then the end.
  void wind_up();
  void terminate_standby(std::span<const fleet::MemberId> members);
  void complete();
  bool is_in_trouble() const;
  void check_time();
  double percent() const;
  void set_status(RefreshStatus status, EventId cause, int checkpoint = 0);

  fleet::Group& group_;
  fleet::Lifecycle& lifecycle_;
  MixRules& mix_;
  const fleet::RemovalRules& removal_;
  WarmPool& warm_pool_;
  const scaling::SlidingAlarms& alarms_;
  fleet::Batch batch_;

  std::optional<RefreshRequest> request_;
  /// The one that waits for a cancel to end, with its cause.
  std::optional<std::pair<RefreshRequest, EventId>> queued_;
  RefreshStatus status_ = RefreshStatus::kPending;
  EventId last_event_ = kNoEvent;
  std::optional<RefreshFailure> failure_;
  HealthyPercentages percentages_;
  Duration warmup_{};
  GroupSettings target_settings_;
  fleet::LaunchSourceId target_{};
  fleet::LaunchSourceId origin_{};
  int launches_before_ = 0;
  std::optional<RefreshCandidates> candidates_;

  /// The capacity that this pass, forwards or back, has replaced.
  int replaced_ = 0;
  /// Where a rollback counts down from.
  double percent_deployed_ = 0;
  std::size_t reached_ = 0;
  /// The desired capacity when the latest checkpoint was reached.
  int reached_at_capacity_ = 0;
  /// Of a pause, a gap between batches, or the bake time.
  Time resumes_at_{};
  /// What `wind_up` is waiting for, and since when.
  fleet::Blocker awaited_ = fleet::Blocker::kNone;
  Time awaited_since_{};

  Time began_at_{};
  Time progress_at_{};
  Time reported_at_{};
  Time watched_until_{};
  bool was_held_ = false;
  // Of the open batch.
  int ready_in_batch_ = 0;
  Time last_attempt_{};
  bool has_retried_ = false;
  /// It was overtaken by a cancel or a rollback, so its failures are not retried.
  bool is_overtaken_ = false;
};

}  // namespace fleetsim::aws
