#pragma once

#include <optional>

#include "sim/fleet/member.h"

namespace fleetsim::fleet {

/// What an activity may run beside.
enum class Overlap : std::uint8_t {
  kParallel,   // Other parallel ones.
  kExclusive,  // Nothing.
  kFree,       // Anything: a refresh neither blocks nor is blocked.
};

struct Activity {
  Reason kind{};
  Overlap overlap = Overlap::kParallel;
  /// The cooldown starts when the activity ends, if it changed anything.
  std::optional<Duration> cooldown;
  /// The service repeats it by itself, so its failures count towards giving up.
  bool repeats = false;

  EventId started = kNoEvent;
  /// It ends when this falls to 0. Whoever begins it holds it once, and so does each instance that
  /// it has yet to finish launching or removing.
  int unsettled = 1;
  int done = 0;
  int failed = 0;
  Failure failure = Failure::kNone;
  EventId obstacle = kNoEvent;
};

/// The one gate that decides which scaling activities may overlap, and the record of each.
class Activities {
 public:
  Activities(cloud::World& world, GroupId group, ChangeSignal& changed)
      : world_(world), group_(group), changed_(changed) {}

  bool admits(Overlap overlap) const {
    return overlap == Overlap::kParallel ? !exclusive_running_ : running_ == 0;
  }
  /// The kind of one that keeps others from starting. This walks them, so it is for explanations.
  std::optional<Reason> one_in_the_way() const;

  ActivityId begin(const Activity& activity, EventId cause);
  /// Logs a request that never became an activity, and passes its refusal on.
  Refusal reject(Reason kind, const Refusal& refusal, EventId cause);
  EventId last_rejection() const { return last_rejection_; }
  const Activity& operator[](ActivityId id) const { return activities_[id]; }

  void hold(ActivityId id) { ++activities_[id].unsettled; }
  void release(ActivityId id) {
    if (--activities_[id].unsettled == 0) end(id);
  }
  void count_done(ActivityId id) { ++activities_[id].done; }
  void count_failed(ActivityId id, int count, Failure failure, EventId obstacle);

  bool is_cooling_down() const { return world_.now() < cooldown_until_; }
  Time cooldown_end() const { return cooldown_until_; }
  void clear_cooldown() { cooldown_until_ = {}; }
  /// When the present run of failures began, and its latest event.
  Time failing_since() const { return failing_since_; }
  EventId last_failure() const { return last_failure_; }
  void forget_failures() { failing_since_ = kNever; }

  void note_failed_launch(EventId event) {
    last_failed_launch_ = world_.now();
    last_launch_failure_ = event;
  }
  std::optional<Time> last_failed_launch() const { return last_failed_launch_; }
  EventId last_launch_failure() const { return last_launch_failure_; }
  /// When the service may next retry a launch.
  Time retry_time() const {
    return last_failed_launch_
               ? *last_failed_launch_ + world_.assume.time(Assumption::kRetryBackoff)
               : Time{};
  }

 private:
  void end(ActivityId id);
  ActivityStatus outcome_of(const Activity& activity) const;

  cloud::World& world_;
  GroupId group_;
  ChangeSignal& changed_;
  Slots<ActivityId, Activity> activities_;
  int running_ = 0;
  bool exclusive_running_ = false;
  EventId last_rejection_ = kNoEvent;
  Time cooldown_until_{};
  Time failing_since_ = kNever;
  EventId last_failure_ = kNoEvent;
  std::optional<Time> last_failed_launch_;
  EventId last_launch_failure_ = kNoEvent;
};

}  // namespace fleetsim::fleet
