#include "sim/fleet/lifecycle/launcher.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "sim/fleet/lifecycle/member_facts.h"
#include "sim/fleet/selection.h"

namespace fleetsim::fleet {

using cloud::Tariff;

/// An instance without an `age` is taken to be past its spot protection and its minimum charge.
Time Launcher::created_when_unknown(const Cohort& cohort) const {
  const bool could_be_protected =
      cohort.labels.market == Market::kSpot &&
      group_.sources[cohort.source].configuration.spot_protection > Time{};
  const bool is_new = could_be_protected && group_.assume.flag(Assumption::kInitialSpotProtected);
  return is_new || cohort.labels.market == Market::kSubscription ? Time{} : -kHour;
}

MemberId Launcher::create(const NewMember& plan) {
  Fleet& fleet = group_.fleet;
  const MemberId id = fleet.add();
  Member& member = fleet.notes(id);
  member.name = plan.name.value_or(static_cast<InstanceName>(member.ordinal));
  member.cohort = plan.cohort;
  member.random_key = group_.random_key.of(index_of(member.ordinal));

  const Cohort& cohort = fleet.cohorts()[plan.cohort];
  const Configuration& configuration = configuration_of(group_, id);
  Tariff tariff = Tariff::kInstance;
  if (group_.spec.containers) {
    tariff = !plan.joined && fails_to_start(group_, id) ? Tariff::kFree : Tariff::kContainer;
  }
  // A subscription is billed by its term, not by its machine.
  const bool prepaid = cohort.labels.market == Market::kSubscription && configuration.subscription;
  if (prepaid) tariff = Tariff::kFree;
  const bool spot = cohort.labels.market == Market::kSpot;
  member.machine = group_.cloud.create(
      {.owner = &losses_,
       .tag = static_cast<std::uint64_t>(id),
       .profile = cohort.profile,
       .name = member.name,
       .pool = cohort.pool,
       .subnet = plan.subnet,
       .tariff = tariff,
       .bid = plan.bid,
       .extra_price = configuration.extra_price,
       .created = plan.created,
       .protected_until = plan.created + (spot ? configuration.spot_protection : Duration{}),
       .random_key = member.random_key});
  if (prepaid) group_.cloud.subscriptions().buy(member.machine, *configuration.subscription);
  if (configuration.active_deadline != kNever) {
    const Duration age = group_.now() - plan.joined.value_or(group_.now());
    losses_.kill_after(std::max(Duration{}, configuration.active_deadline - age), id);
  }
  return id;
}

void Launcher::add_initial(const InitialInstance& instance) {
  const Time joined = -instance.age.value_or(Duration{});
  const LaunchSourceId source = group_.sources.named(instance.configuration, joined);
  const Profile labels{.group = group_.id,
                       .zone = group_.world.scenario.cloud.subnets[instance.subnet].zone,
                       .type = instance.type.type,
                       .market = instance.market,
                       .configuration = instance.configuration,
                       .image = instance.image,
                       .weight = instance.attached ? 1 : instance.type.weight.value_or(1)};
  const CohortId cohort = group_.fleet.find_or_add_cohort(labels, source, instance.attached);
  const auto bid = rules_.bid_for(group_.sources[source].configuration, instance.type);
  const MemberId id = create(
      {.cohort = cohort,
       .subnet = instance.subnet,
       .bid = instance.market == Market::kSpot ? bid.value_or(kNoLimit) : kNoLimit,
       .name = instance.name,
       .created = instance.age ? joined : created_when_unknown(group_.fleet.cohorts()[cohort]),
       .joined = joined});
  if (instance.state == State::kStopped) {
    shutdown_.stop(id, kNoEvent);
  } else if (instance.state == State::kUnhealthy) {
    group_.fleet.notes(id).health = Health::kDead;
    group_.cloud.fail(group_.fleet[id].machine);
    startup_.join(id, State::kInService, joined);
  } else if (is_starting(instance.state)) {
    startup_.begin_boot(id, {});
  } else {
    startup_.join(id, instance.state, joined);
  }
}

void Launcher::settle(int capacity) {
  placement_.begin({.source = group_.launch_source(), .capacity = capacity});
  while (const LaunchOption* option = placement_.next()) {
    const Time created = created_when_unknown(group_.fleet.cohorts()[option->cohort]);
    startup_.join(
        create({option->cohort, option->subnet, option->bid, std::nullopt, created, Time{}}),
        group_.state_of_new_members(), Time{});
  }
}

void Launcher::launch(const LaunchOrder& order, const Joining& joining) {
  placement_.begin(order);
  while (const LaunchOption* option = placement_.next()) {
    startup_.begin_boot(
        create({option->cohort, option->subnet, option->bid, std::nullopt, group_.now()}), joining);
  }
  for (const Miss& miss : placement_.misses()) {
    const Activity& activity = group_.activities[joining.activity];
    group_.activities.note_failed_launch(
        group_.world.journal.record(LaunchFailed{group_.fleet.cohorts()[miss.cohort].profile,
                                                 miss.count, activity.kind, miss.obstacle.failure},
                                    activity.started, miss.obstacle.fault));
    group_.activities.count_failed(joining.activity, miss.count, miss.obstacle.failure,
                                   miss.obstacle.fault);
  }
}

std::optional<MemberId> Launcher::create_idle(const LaunchOrder& order) {
  placement_.begin(order);
  const LaunchOption* option = placement_.next();
  if (option == nullptr) return std::nullopt;
  return create({option->cohort, option->subnet, option->bid, std::nullopt, group_.now()});
}

std::optional<ZoneId> Launcher::first_zone_of(const LaunchOrder& order) {
  placement_.begin(order);
  const LaunchOption* first = placement_.next();
  return first != nullptr ? std::optional(first->zone) : std::nullopt;
}

bool Launcher::can_launch_spot() {
  return can_launch({.source = group_.launch_source(),
                     .capacity = static_cast<int>(group_.zones().size()) * group_.largest_weight(),
                     .markets = LaunchOrder::Markets::kSpotOnly});
}

bool Launcher::can_restart(MemberId id) const {
  const Member& member = group_.fleet[id];
  return !is_dead(member.health) && !group_.cloud.obstacle_to_restart(member.machine).blocks() &&
         !group_.is_draining(group_.fleet.cohort_of(id).labels.zone);
}

int Launcher::restart_stopped(int capacity, const Joining& joining) {
  int started = 0;
  while (started < capacity) {
    const std::optional<MemberId> stopped = shutdown_.take_stopped();
    if (!stopped) break;
    const MemberId id = *stopped;
    Member& member = group_.fleet.notes(id);
    if (!can_restart(id)) {
      member.reason = Reason::kFailedStart;
      states_.terminate(id, group_.activities[joining.activity].started);
      continue;
    }
    const bool spot = group_.fleet.cohort_of(id).labels.market == Market::kSpot;
    group_.cloud.restart(
        member.machine,
        group_.now() + (spot ? configuration_of(group_, id).spot_protection : Duration{}));
    member.health = Health::kHealthy;
    member.under_notice = false;
    member.offline = false;
    startup_.begin_boot(id, joining, true);
    started += group_.fleet.weight_of(id);
  }
  return started;
}

std::vector<ZoneId> Launcher::zones_of_restarts() const {
  std::vector<ZoneId> zones;
  for (const MemberId id : std::views::reverse(shutdown_.stopped())) {
    if (can_restart(id)) zones.push_back(group_.fleet.cohort_of(id).labels.zone);
  }
  return zones;
}

void Launcher::attach(const TimelineEntry& entry, std::optional<ZoneId> zone, EventId cause) {
  const InstanceSelection& selection = entry.selection;
  const ActivityId activity = group_.activities.begin({.kind = Reason::kAttach}, cause);
  for (std::size_t index = 0; index < index_of(selection.count_among(0)); ++index) {
    const auto name =
        selection.names.empty() ? std::nullopt : std::optional(selection.names[index]);
    const SubnetId subnet = present(subnet_to_attach_in(group_, zone));
    if (!group_.cloud.has_address(subnet)) {
      group_.world.journal.warn(
          {WarningCode::kAddressesExceeded, entry.path,
           fmt::format("{} has no address left for an attached instance, which joins all the same. "
                       "Count its address in `free_addresses`, or widen `cidr_block`.",
                       group_.world.scenario.cloud.subnets[subnet].name)});
    }
    attach_one(subnet, name, entry.run_hooks, activity);
  }
  group_.activities.release(activity);
}

void Launcher::attach_one(SubnetId subnet, std::optional<InstanceName> name, bool hooks,
                          ActivityId activity) {
  const LaunchSourceId source = present(group_.active_source());
  const Configuration& configuration = group_.sources[source].configuration;
  const Profile labels{.group = group_.id,
                       .zone = group_.world.scenario.cloud.subnets[subnet].zone,
                       .type = configuration.types.front().type,
                       .market = Market::kOnDemand,
                       .configuration = configuration.id,
                       .image = configuration.image};
  const MemberId id = create({.cohort = group_.fleet.find_or_add_cohort(labels, source, true),
                              .subnet = subnet,
                              .name = name,
                              .created = group_.now(),
                              .joined = group_.now()});
  startup_.begin_without_boot(id, {.activity = activity}, hooks);
}

}  // namespace fleetsim::fleet
