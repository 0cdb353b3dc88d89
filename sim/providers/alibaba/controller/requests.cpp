#include "sim/providers/alibaba/controller/requests.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/fleet/selection.h"
#include "sim/providers/alibaba/controller/admission.h"
#include "sim/providers/alibaba/refusals.h"

namespace fleetsim::alibaba {

using fleet::MemberId;

namespace {

constexpr Refusal kLifetimeNotAllowed{
    "InvalidParameter.Conflict",
    "max_instance_lifetime is not allowed for ECI groups or with recycle"};

}  // namespace

std::optional<Refusal> Requests::change(const GroupChange& change, EventId cause) {
  GroupSettings settings = group_.settings();
  change.settings.apply_to(settings);
  if (!settings.has_valid_sizes()) return refusal::kBadSizes;
  if (settings.max_lifetime != kNever && (group_.spec.containers || settings.stops_on_scale_in)) {
    return kLifetimeNotAllowed;
  }
  if (group_.settings().desired && !settings.desired &&
      !admits(group_, fleet::Overlap::kExclusive)) {
    return refusal::kBusy;
  }
  fleet::LaunchSources& sources = group_.sources;
  if (settings.launch_template && !sources.active_under(settings, group_.now())) {
    return refusal::kNoSuchVersion;
  }

  for (const auto& [name, patch] : change.configurations) {
    patch.apply_to(sources.edit(sources.named(name, group_.now())).configuration);
  }
  group_.note_size_gap(cause);
  group_.adopt(std::move(settings), cause);
  lifecycle_.edits.reweigh();
  group_.start_trying_again();
  return std::nullopt;
}

std::optional<Refusal> Requests::move(const TimelineEntry& entry, std::optional<ZoneId> zone,
                                      State from, State to, EventId cause) {
  const auto members = fleet::select_members(group_, entry.selection, zone,
                                             [from](State state) { return state == from; });
  if (!members) return refusal::kNoSuchInstances;
  for (const MemberId id : *members) lifecycle_.edits.set_state(id, to, cause);
  return std::nullopt;
}

std::optional<Refusal> Requests::refuse_attach(const InstanceSelection& selection,
                                               std::optional<ZoneId> zone) const {
  if (const std::optional<Refusal> refusal = refuse_activity(group_, fleet::Overlap::kParallel))
    return refusal;
  if (group_.processes.is_suspended(Process::kLaunch)) return refusal::kSuspended;
  if (!fleet::subnet_to_attach_in(group_, zone)) return refusal::kUnreachable;
  const int size = std::max(group_.capacity(), group_.fleet.committed_size());
  if (size + selection.count_among(0) > group_.settings().max_size) return refusal::kAboveMax;
  if (fleet::has_namesake(group_, selection)) return refusal::kAlreadyMember;
  return std::nullopt;
}

std::optional<Refusal> Requests::attach(const TimelineEntry& entry, std::optional<ZoneId> zone,
                                        EventId cause) {
  const InstanceSelection& selection = entry.selection;
  if (const std::optional<Refusal> refusal = refuse_attach(selection, zone)) {
    return group_.activities.reject(Reason::kAttach, *refusal, cause);
  }
  const int count = selection.count_among(0);
  const GroupSettings& settings = group_.settings();
  if (settings.desired) {
    group_.set_desired(*settings.desired + count, cause);
  }
  lifecycle_.launcher.attach(entry, zone, cause);
  return std::nullopt;
}

std::optional<Refusal> Requests::take_out(const TimelineEntry& entry, std::optional<ZoneId> zone,
                                          EventId cause) {
  const bool detach = entry.verb == Verb::kDetach;
  const Reason reason = detach ? Reason::kDetach : Reason::kManual;
  const auto reject = [&](const Refusal& refusal) {
    return group_.activities.reject(reason, refusal, cause);
  };
  if (const std::optional<Refusal> refusal = refuse_activity(group_, fleet::Overlap::kParallel))
    return reject(*refusal);
  if (group_.processes.is_suspended(Process::kTerminate)) return reject(refusal::kSuspended);
  const bool by_name = !entry.selection.names.empty();
  const auto members = fleet::select_members(group_, entry.selection, zone, [by_name](State state) {
    return by_name ? is_stable(state) : state == State::kInService;
  });
  if (!members) return reject(refusal::kNoSuchInstances);

  int capacity = 0;
  for (const MemberId id : *members) capacity += group_.fleet.weight_of(id);
  const GroupSettings& settings = group_.settings();
  const bool lowers_desired = settings.desired && entry.decrease_desired;
  const int size = lowers_desired ? std::min(group_.capacity(), group_.fleet.committed_size())
                                  : group_.fleet.committed_size();
  if (size - capacity < settings.min_size) return reject(refusal::kBelowMin);
  if (lowers_desired) {
    group_.set_desired(group_.capacity() - capacity, cause);
  }

  const fleet::ActivityId activity = group_.activities.begin({.kind = reason}, cause);
  for (const MemberId id : *members) {
    lifecycle_.shutdown.remove(id, {.reason = reason,
                                    .cause = group_.activities[activity].started,
                                    .activity = activity,
                                    .exit = detach ? fleet::Exit::kDetach : group_.scale_in_exit(),
                                    .hooks = entry.run_hooks});
  }
  group_.activities.release(activity);
  return std::nullopt;
}

}  // namespace fleetsim::alibaba
