#include "sim/fleet/activities.h"

namespace fleetsim::fleet {

ActivityId Activities::begin(const Activity& activity, EventId cause) {
  if (activity.overlap != Overlap::kFree) {
    check(admits(activity.overlap), "an activity began beside one that excludes it");
    ++running_;
    exclusive_running_ = activity.overlap == Overlap::kExclusive;
  }
  const ActivityId id = activities_.add(activity);
  activities_[id].started = world_.journal.record(
      ActivityChanged{group_, activity.kind, ActivityStatus::kInProgress}, cause);
  return id;
}

std::optional<Reason> Activities::one_in_the_way() const {
  for (const ActivityId id : activities_.ids()) {
    if (activities_[id].overlap != Overlap::kFree) return activities_[id].kind;
  }
  return std::nullopt;
}

Refusal Activities::reject(Reason kind, const Refusal& refusal, EventId cause) {
  last_rejection_ = world_.journal.record(
      ActivityChanged{
          .group = group_, .kind = kind, .status = ActivityStatus::kRejected, .refusal = refusal},
      cause);
  return refusal;
}

void Activities::count_failed(ActivityId id, int count, Failure failure, EventId obstacle) {
  Activity& activity = activities_[id];
  activity.failed += count;
  if (activity.failure != Failure::kNone) return;
  activity.failure = failure;
  activity.obstacle = obstacle;
}

ActivityStatus Activities::outcome_of(const Activity& activity) const {
  if (activity.failed == 0) return ActivityStatus::kSuccessful;
  if (activity.done > 0) return ActivityStatus::kWarning;
  const bool rejected =
      activity.failure == Failure::kNoCandidate &&
      world_.assume.is(Assumption::kBlockedScaleInStatus, BlockedStatus::kRejected);
  return rejected ? ActivityStatus::kRejected : ActivityStatus::kFailed;
}

void Activities::end(ActivityId id) {
  const Activity& activity = activities_[id];
  const EventId ended =
      world_.journal.record(ActivityChanged{group_, activity.kind, outcome_of(activity),
                                            activity.failure, activity.done, activity.failed},
                            activity.started, activity.obstacle);
  if (activity.overlap != Overlap::kFree) {
    --running_;
    exclusive_running_ = false;
  }
  if (activity.done > 0) {
    forget_failures();
    if (activity.cooldown) cooldown_until_ = world_.now() + *activity.cooldown;
  } else if (activity.repeats && activity.failed > 0) {
    failing_since_ = std::min(failing_since_, world_.now());
    last_failure_ = ended;
  }
  activities_.erase(id);
  changed_.raise();
}

}  // namespace fleetsim::fleet
