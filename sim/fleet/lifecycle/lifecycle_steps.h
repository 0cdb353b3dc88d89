// The small steps that all the lifecycle's source files share, and that are worth inlining.
#pragma once

#include "sim/fleet/lifecycle/lifecycle.h"

namespace fleetsim {

template <class Change>
EventId Lifecycle::change(MemberId id, EventId cause, Change edit) {
  Fleet& fleet = group_.fleet;
  Member& member = fleet.notes(id);
  const State from = member.true_state();
  fleet.update(id, edit);
  if (const State to = member.true_state(); to != from) {
    member.last_event =
        group_.world.journal.record(InstanceChanged{fleet.cohorts()[member.cohort].profile,
                                                    member.name, from, to, member.reason},
                                    cause);
  }
  if (group_.watcher != nullptr) group_.watcher->on_member_change(group_.id, id);
  group_.listener.on_change();
  return member.last_event;
}

inline EventId Lifecycle::enter(MemberId id, State state, EventId cause) {
  return change(id, cause, [state](Member& member) { member.state = state; });
}

template <auto Step>
inline void Lifecycle::after(Duration delay, MemberId id) {
  group_.world.scheduler.at<Step>(group_.now() + delay, group_.turn(Phase::kCompletion), this, id);
}

inline void Lifecycle::settle_activity(MemberId id, Failure failure, EventId obstacle) {
  const ActivityId activity = std::exchange(group_.fleet.notes(id).activity, {});
  if (activity == ActivityId{}) return;
  if (failure == Failure::kNone) {
    group_.activities.count_done(activity);
  } else {
    group_.activities.count_failed(activity, 1, failure, obstacle);
  }
  group_.activities.release(activity);
}

inline const Image& Lifecycle::image_of(MemberId id) const {
  return group_.world.scenario.cloud.images[group_.fleet.cohort_of(id).labels.image];
}

inline const Configuration& Lifecycle::configuration_of(MemberId id) const {
  return group_.sources[group_.fleet.cohort_of(id).source].configuration;
}

inline bool Lifecycle::fails_to_start(MemberId id) const {
  const double rate = image_of(id).failure_rate;
  return rate > 0 && group_.fleet[id].random_key.of("failure").fraction() < rate;
}

}  // namespace fleetsim
