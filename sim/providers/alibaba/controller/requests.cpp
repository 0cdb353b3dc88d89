#include "sim/providers/alibaba/controller/requests.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/providers/alibaba/controller/admission.h"
#include "sim/providers/alibaba/refusals.h"

namespace fleetsim::alibaba {

using fleet::MemberId;

namespace {

constexpr Refusal kLifetimeNotAllowed{
    "InvalidParameter.Conflict",
    "max_instance_lifetime is not allowed for ECI groups or with recycle"};

bool is_named(const InstanceSelection& selection, InstanceName name) {
  return std::ranges::find(selection.names, name) != selection.names.end();
}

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
  revalue_members();
  start_trying_again(group_);
  return std::nullopt;
}

void Requests::revalue_members() {
  if (!group_.active_source()) return;
  const Configuration& active = group_.sources[*group_.active_source()].configuration;
  // Most changes touch no weight, and those should not walk the fleet.
  const auto weight_now = [&](const fleet::Cohort& cohort) {
    const Configuration& own = cohort.labels.configuration == active.id
                                   ? active
                                   : group_.sources[cohort.source].configuration;
    const auto choice = std::ranges::find(own.types, cohort.labels.type, &TypeChoice::type);
    return cohort.attached || choice == own.types.end() ? cohort.labels.weight
                                                        : choice->weight.value_or(1);
  };
  if (std::ranges::all_of(group_.fleet.cohorts(), [&](const fleet::Cohort& cohort) {
        return weight_now(cohort) == cohort.labels.weight;
      })) {
    return;
  }
  for (const MemberId id : group_.fleet.oldest_first()) {
    const fleet::Cohort& cohort = group_.fleet.cohort_of(id);
    lifecycle_.edits.relabel(id, cohort.labels.refreshed, weight_now(cohort));
  }
}

template <class Qualifies>
std::optional<std::vector<MemberId>> Requests::select(const InstanceSelection& selection,
                                                      std::optional<ZoneId> zone,
                                                      Qualifies qualifies) const {
  const fleet::Fleet& fleet = group_.fleet;
  std::vector<MemberId> members = fleet.oldest_first();
  std::erase_if(members, [&](MemberId id) {
    const ZoneId own = fleet.cohort_of(id).labels.zone;
    return fleet[id].role != fleet::Role::kRegular || !qualifies(fleet[id].state) ||
           zone.value_or(own) != own ||
           (!selection.names.empty() && !is_named(selection, fleet[id].name));
  });
  const auto wanted = static_cast<std::size_t>(selection.count_among(members.size()));
  if (members.size() < wanted || wanted == 0) return std::nullopt;
  members.resize(wanted);
  return members;
}

std::optional<Refusal> Requests::move(const TimelineEntry& entry, std::optional<ZoneId> zone,
                                      State from, State to, EventId cause) {
  const auto members = select(entry.selection, zone, [from](State state) { return state == from; });
  if (!members) return refusal::kNoSuchInstances;
  for (const MemberId id : *members) lifecycle_.edits.set_state(id, to, cause);
  return std::nullopt;
}

std::optional<SubnetId> Requests::subnet_for(std::optional<ZoneId> zone) const {
  std::optional<SubnetId> full;
  for (const SubnetId id : group_.settings().subnets) {
    const ZoneId own = group_.world.scenario.cloud.subnets[id].zone;
    if (zone.value_or(own) != own || group_.cloud.is_down(own)) continue;
    if (group_.cloud.has_address(id)) return id;
    if (!full) full = id;
  }
  return full;
}

void Requests::warn_of_addresses(const TimelineEntry& entry, SubnetId full) const {
  group_.world.journal.warn(
      {WarningCode::kAddressesExceeded, entry.path,
       fmt::format("{} has no address left for an attached instance, which joins all the same. "
                   "Count its address in `free_addresses`, or widen `cidr_block`.",
                   group_.world.scenario.cloud.subnets[full].name)});
}

std::optional<Refusal> Requests::refuse_attach(const InstanceSelection& selection,
                                               std::optional<ZoneId> zone) const {
  if (const std::optional<Refusal> refusal = refuse_activity(group_, fleet::Overlap::kParallel))
    return refusal;
  if (group_.processes.is_suspended(Process::kLaunch)) return refusal::kSuspended;
  if (!subnet_for(zone)) return refusal::kUnreachable;
  const int size = std::max(group_.capacity(), group_.fleet.committed_size());
  if (size + selection.count_among(0) > group_.settings().max_size) return refusal::kAboveMax;
  const bool taken = std::ranges::any_of(group_.fleet.oldest_first(), [&](MemberId id) {
    return is_named(selection, group_.fleet[id].name);
  });
  if (taken) return refusal::kAlreadyMember;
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
  const fleet::ActivityId activity = group_.activities.begin({.kind = Reason::kAttach}, cause);
  for (std::size_t index = 0; index < index_of(count); ++index) {
    const auto name =
        selection.names.empty() ? std::nullopt : std::optional(selection.names[index]);
    const SubnetId subnet = present(subnet_for(zone));
    if (!group_.cloud.has_address(subnet)) warn_of_addresses(entry, subnet);
    lifecycle_.launcher.attach(subnet, name, entry.run_hooks, activity);
  }
  group_.activities.release(activity);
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
  const auto members = select(entry.selection, zone, [by_name](State state) {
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
