#pragma once

#include <optional>

#include "sim/fleet/member.h"

namespace fleetsim {

/// Told of anything that may give the group's controller something to do.
class ChangeListener {
 public:
  virtual ~ChangeListener() = default;
  virtual void on_change() = 0;
};

/// What an activity may run beside.
enum class Overlap : std::uint8_t {
  kParallel,   // Other parallel ones, if the group has a desired capacity.
  kExclusive,  // Nothing.
  kFree,       // Anything: a refresh neither blocks nor is blocked.
};

struct Activity {
  Reason kind{};
  Overlap overlap = Overlap::kParallel;
  /// Starts when the activity ends, if it changed anything.
  std::optional<Duration> cooldown;
  /// The service repeats it by itself, so its failures count towards giving up.
  bool repeats = false;

  EventId started = kNoEvent;
  int unsettled = 1;  // Whoever begins an activity holds it until calling `release`.
  int done = 0;
  int failed = 0;
  Failure failure = Failure::kNone;
  EventId obstacle = kNoEvent;
};

/// The one gate that decides which scaling activities may overlap, and the record of each.
class Activities {
 public:
  Activities(World& world, GroupId group, ChangeListener& listener)
      : world_(world), group_(group), listener_(listener) {}

  bool admits(Overlap overlap, bool has_desired) const {
    return overlap == Overlap::kParallel && has_desired ? !exclusive_running_ : running_ == 0;
  }

  ActivityId begin(const Activity& activity, EventId cause);
  /// Logs a request that never became an activity, and passes its refusal on.
  Answer reject(Reason kind, Answer refusal, EventId cause);
  const Activity& operator[](ActivityId id) const { return activities_[id]; }

  void hold(ActivityId id) { ++activities_[id].unsettled; }
  void release(ActivityId id) {
    if (--activities_[id].unsettled == 0) end(id);
  }
  void count_done(ActivityId id) { ++activities_[id].done; }
  void count_failed(ActivityId id, int count, Failure failure, EventId obstacle);

  bool is_cooling_down() const { return world_.now() < cooldown_until_; }
  void clear_cooldown() { cooldown_until_ = {}; }
  /// When the present run of failures began, and its latest event.
  Time failing_since() const { return failing_since_; }
  EventId last_failure() const { return last_failure_; }
  void forget_failures() { failing_since_ = kNever; }

 private:
  void end(ActivityId id);
  ActivityStatus outcome_of(const Activity& activity) const;

  World& world_;
  GroupId group_;
  ChangeListener& listener_;
  Slots<ActivityId, Activity> activities_;
  int running_ = 0;
  bool exclusive_running_ = false;
  Time cooldown_until_{};
  Time failing_since_ = kNever;
  EventId last_failure_ = kNoEvent;
};

}  // namespace fleetsim
