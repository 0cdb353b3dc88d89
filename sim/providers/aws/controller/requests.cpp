#include "sim/providers/aws/controller/requests.h"

#include "sim/fleet/selection.h"
#include "sim/providers/aws/refusals.h"

namespace fleetsim::aws {

using fleet::MemberId;

int Requests::capacity_of(const std::vector<MemberId>& members) const {
  int capacity = 0;
  for (const MemberId id : members) {
    if (group_.fleet[id].state != State::kStandby) capacity += group_.fleet.weight_of(id);
  }
  return capacity;
}

std::optional<Refusal> Requests::move_desired(int change, EventId cause) {
  const int desired = group_.capacity() + change;
  if (desired < group_.settings().min_size) return refusal::kBelowMin;
  if (desired > group_.settings().max_size) return refusal::kAboveMax;
  group_.note_size_gap(cause);
  group_.set_desired(desired, cause);
  sizing_.hurry();
  return std::nullopt;
}

std::optional<Refusal> Requests::protect(const TimelineEntry& entry, std::optional<ZoneId> zone,
                                         EventId cause) {
  const bool protects = entry.verb == Verb::kProtect;
  const State from = protects ? State::kInService : State::kProtected;
  // Naming an instance that is as asked already is no mistake.
  const bool is_by_name = !entry.selection.names.empty();
  const auto members = fleet::select_members(group_, entry.selection, zone, [=](State state) {
    return is_by_name ? is_serving(state) : state == from;
  });
  if (!members) return refusal::kNoSuchInstances;
  for (const MemberId id : *members) {
    if (group_.fleet[id].state == from)
      lifecycle_.edits.set_state(id, protects ? State::kProtected : State::kInService, cause);
  }
  return std::nullopt;
}

std::optional<Refusal> Requests::enter_standby(const TimelineEntry& entry,
                                               std::optional<ZoneId> zone, EventId cause) {
  const auto members = fleet::select_members(group_, entry.selection, zone, is_serving);
  if (!members) return refusal::kNoSuchInstances;
  if (const auto refused = move_desired(entry.decrease_desired ? -capacity_of(*members) : 0, cause))
    return refused;
  for (const MemberId id : *members) {
    was_protected_[id] = group_.fleet[id].state == State::kProtected;
    lifecycle_.edits.set_state(id, State::kStandby, cause);
  }
  return std::nullopt;
}

std::optional<Refusal> Requests::exit_standby(const TimelineEntry& entry,
                                              std::optional<ZoneId> zone, EventId cause) {
  if (group_.processes.is_suspended(Process::kLaunch)) return refusal::kSuspended;
  const auto members = fleet::select_members(group_, entry.selection, zone,
                                             [](State state) { return state == State::kStandby; });
  if (!members) return refusal::kNoSuchInstances;
  int capacity = 0;
  for (const MemberId id : *members) capacity += group_.fleet.weight_of(id);
  if (const std::optional<Refusal> refused = move_desired(capacity, cause)) return refused;
  for (const MemberId id : *members) {
    health_.restart_grace(id);
    lifecycle_.edits.set_state(id, was_protected_[id] ? State::kProtected : State::kInService,
                               cause);
  }
  return std::nullopt;
}

std::optional<Refusal> Requests::attach(const TimelineEntry& entry, std::optional<ZoneId> zone,
                                        EventId cause) {
  if (group_.processes.is_suspended(Process::kLaunch)) return refusal::kSuspended;
  if (!fleet::subnet_to_attach_in(group_, zone)) return refusal::kUnreachable;
  if (fleet::has_namesake(group_, entry.selection)) return refusal::kAlreadyMember;
  if (const auto refused = move_desired(entry.selection.count_among(0), cause)) return refused;
  lifecycle_.launcher.attach(entry, zone, cause);
  return std::nullopt;
}

std::optional<Refusal> Requests::take_out(const TimelineEntry& entry, std::optional<ZoneId> zone,
                                          EventId cause) {
  const bool detaches = entry.verb == Verb::kDetach;
  const auto members = fleet::select_members(
      group_, entry.selection, zone, entry.selection.names.empty() ? is_serving : is_stable);
  if (!members) return refusal::kNoSuchInstances;
  if (const auto refused = move_desired(entry.decrease_desired ? -capacity_of(*members) : 0, cause))
    return refused;
  const Reason reason = detaches ? Reason::kDetach : Reason::kManual;
  const fleet::ActivityId activity = group_.activities.begin({.kind = reason}, cause);
  const fleet::Leaving leaving{.reason = reason,
                               .cause = group_.activities[activity].started,
                               .activity = activity,
                               .exit = detaches ? fleet::Exit::kDetach : fleet::Exit::kRelease,
                               .hooks = !detaches};
  for (const MemberId id : *members) lifecycle_.shutdown.remove(id, leaving);
  group_.activities.release(activity);
  return std::nullopt;
}

}  // namespace fleetsim::aws
