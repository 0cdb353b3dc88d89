// From launch to service.
#include "sim/fleet/lifecycle/lifecycle_steps.h"

namespace fleetsim {

inline Duration Lifecycle::boot_time(MemberId id, bool is_restart) const {
  const std::optional<RandomTime>& own = image_of(id).boot_time;
  const std::optional<RandomTime>& given = own ? own : group_.world.scenario.cloud.boot_time;
  if (given) return given->draw(group_.fleet[id].random_key.of("boot"));
  if (group_.spec.node_pool)
    return group_.assume.time(is_restart ? Assumption::kNodeRestartTime
                                         : Assumption::kNodeBootTime);
  return group_.assume.time(group_.spec.containers ? Assumption::kContainerLaunchTime
                                                   : Assumption::kBootTime);
}

Time Lifecycle::created_when_unknown(const Cohort& cohort) const {
  const bool could_be_protected =
      cohort.labels.market == Market::kSpot &&
      group_.sources[cohort.source].configuration.spot_protection > Time{};
  const bool is_new = could_be_protected && group_.assume.flag(Assumption::kInitialSpotProtected);
  return is_new || cohort.labels.market == Market::kSubscription ? Time{} : -kHour;
}

MemberId Lifecycle::create(const Birth& birth) {
  Fleet& fleet = group_.fleet;
  const MemberId id = fleet.add();
  Member& member = fleet.notes(id);
  member.ordinal = ++group_.launches;
  member.name = birth.name.value_or(static_cast<InstanceName>(member.ordinal));
  member.cohort = birth.cohort;
  member.random_key = group_.random_key.of(index_of(member.ordinal));

  const Cohort& cohort = fleet.cohorts()[birth.cohort];
  const Configuration& configuration = configuration_of(id);
  Tariff tariff = Tariff::kInstance;
  if (group_.spec.containers) {
    tariff = !birth.joined && fails_to_start(id) ? Tariff::kFree : Tariff::kContainer;
  }
  // A subscription is billed by its term, not by its machine.
  const bool prepaid = cohort.labels.market == Market::kSubscription && configuration.subscription;
  if (prepaid) tariff = Tariff::kFree;
  const bool spot = cohort.labels.market == Market::kSpot;
  member.machine = group_.cloud.create(
      {.owner = this,
       .tag = static_cast<std::uint64_t>(id),
       .profile = cohort.profile,
       .name = member.name,
       .pool = cohort.pool,
       .subnet = birth.subnet,
       .tariff = tariff,
       .bid = birth.bid,
       .extra_rate = to_rate(configuration.extra_price),
       .created = birth.created,
       .protected_until = birth.created + (spot ? configuration.spot_protection : Duration{}),
       .random_key = member.random_key});
  if (prepaid) group_.cloud.subscriptions().buy(member.machine, *configuration.subscription);
  if (configuration.active_deadline != kNever) {
    const Duration age = group_.now() - birth.joined.value_or(group_.now());
    after<&Lifecycle::reach_deadline>(std::max(Duration{}, configuration.active_deadline - age),
                                      id);
  }
  return id;
}

void Lifecycle::add_initial(const InitialInstance& instance) {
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
  const auto bid = group_.sources[source].configuration.bid_for(instance.type);
  const MemberId id = create(
      {.cohort = cohort,
       .subnet = instance.subnet,
       .bid = instance.market == Market::kSpot ? bid.value_or(kNoLimit) : kNoLimit,
       .name = instance.name,
       .created = instance.age ? joined : created_when_unknown(group_.fleet.cohorts()[cohort]),
       .joined = joined});
  if (instance.state == State::kStopped) {
    group_.cloud.stop(group_.fleet[id].machine);
    stopped_.push_back(id);
    enter(id, State::kStopped, kNoEvent);
  } else if (instance.state == State::kUnhealthy) {
    group_.fleet.notes(id).health = Health::kDead;
    group_.cloud.fail(group_.fleet[id].machine);
    join(id, State::kInService, joined);
  } else if (is_starting(instance.state)) {
    begin_boot(id, {});
  } else {
    join(id, instance.state, joined);
  }
}

void Lifecycle::settle(int capacity) {
  placement_.begin(
      {.source = group_.launch_source(), .capacity = capacity, .instances_max = kUnlimited});
  while (const LaunchOption* offer = placement_.next()) {
    const Time created = created_when_unknown(group_.fleet.cohorts()[offer->cohort]);
    join(create({offer->cohort, offer->subnet, offer->bid, std::nullopt, created, Time{}}),
         State::kInService, Time{});
  }
}

int Lifecycle::launch(const LaunchOrder& order, const Joining& joining) {
  int launched = 0;
  placement_.begin(order);
  while (const LaunchOption* offer = placement_.next()) {
    begin_boot(create({offer->cohort, offer->subnet, offer->bid, std::nullopt, group_.now()}),
               joining);
    launched += offer->weight;
  }
  for (const Miss& miss : placement_.misses()) {
    const Activity& activity = group_.activities[joining.activity];
    group_.last_launch_failure =
        group_.world.journal.record(LaunchFailed{group_.fleet.cohorts()[miss.cohort].profile,
                                                 miss.count, activity.kind, miss.obstacle.failure},
                                    activity.started, miss.obstacle.fault);
    group_.activities.count_failed(joining.activity, miss.count, miss.obstacle.failure,
                                   miss.obstacle.fault);
    group_.last_failed_launch = group_.now();
  }
  return launched;
}

bool Lifecycle::can_launch_spot() {
  placement_.begin({.source = group_.launch_source(),
                    .capacity = static_cast<int>(group_.zones.size()) * group_.largest_weight(),
                    .markets = LaunchOrder::Markets::kSpotOnly});
  return placement_.next() != nullptr;
}

bool Lifecycle::can_restart(MemberId id) const {
  const Member& member = group_.fleet[id];
  return member.health < Health::kDead &&
         !group_.cloud.obstacle_to_restart(member.machine).blocks() &&
         !group_.is_draining(group_.fleet.cohort_of(id).labels.zone);
}

int Lifecycle::restart_stopped(int capacity, const Joining& joining) {
  int started = 0;
  while (started < capacity && !stopped_.empty()) {
    const MemberId id = stopped_.back();
    stopped_.pop_back();
    Member& member = group_.fleet.notes(id);
    if (!can_restart(id)) {
      member.reason = Reason::kFailedStart;
      terminate(id, group_.activities[joining.activity].started);
      continue;
    }
    const bool spot = group_.fleet.cohort_of(id).labels.market == Market::kSpot;
    group_.cloud.restart(member.machine,
                         group_.now() + (spot ? configuration_of(id).spot_protection : Duration{}));
    member.health = Health::kHealthy;
    member.under_notice = false;
    member.offline = false;
    begin_boot(id, joining, true);
    started += group_.fleet.weight_of(id);
  }
  return started;
}

void Lifecycle::release_stopped(int capacity, EventId cause) {
  while (capacity > 0 && !stopped_.empty()) {
    const MemberId id = stopped_.back();
    stopped_.pop_back();
    capacity -= group_.fleet.weight_of(id);
    group_.fleet.notes(id).reason = Reason::kScaleIn;
    terminate(id, cause);
  }
}

void Lifecycle::attach(SubnetId subnet, std::optional<InstanceName> name, bool hooks,
                       ActivityId activity) {
  const LaunchSourceId source = present(group_.active_source);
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
  begin_start(id, {.activity = activity});
  if (hooks) {
    begin_scale_out_hooks(id);
  } else {
    register_with_load_balancers(id);
  }
}

void Lifecycle::begin_start(MemberId id, const Joining& joining) {
  Member& member = group_.fleet.notes(id);
  member.activity = joining.activity;
  member.warmup = joining.warmup;
  EventId cause = kNoEvent;
  if (joining.activity != ActivityId{}) {
    group_.activities.hold(joining.activity);
    member.reason = group_.activities[joining.activity].kind;
    cause = group_.activities[joining.activity].started;
  }
  if (joining.members != nullptr) joining.members->push_back(id);
  change(id, cause, [&](Member& starting) {
    starting.state = State::kPending;
    starting.role = joining.role;
    starting.joined = group_.now();
  });
}

void Lifecycle::begin_boot(MemberId id, const Joining& joining, bool is_restart) {
  begin_start(id, joining);
  after<&Lifecycle::end_boot>(boot_time(id, is_restart), id);
}

void Lifecycle::end_boot(MemberId id) {
  if (!group_.fleet.contains(id)) return;
  if (fails_to_start(id)) {
    fail_start(id, Failure::kImage, group_.fleet[id].last_event);
  } else {
    begin_scale_out_hooks(id);
  }
}

HookOutcome Lifecycle::hook_outcome(MemberId id, Transition transition) const {
  const Member& member = group_.fleet[id];
  const auto& hooks = transition == Transition::kScaleOut ? group_.spec.scale_out_hooks
                                                          : group_.spec.scale_in_hooks;
  return run_hooks(hooks, transition, member.random_key.of(index_of(member.hook_rounds)),
                   group_.assume);
}

void Lifecycle::begin_scale_out_hooks(MemberId id) {
  if (group_.spec.scale_out_hooks.empty()) {
    register_with_load_balancers(id);
    return;
  }
  ++group_.fleet.notes(id).hook_rounds;
  enter(id, State::kPendingWait, group_.fleet[id].last_event);
  after<&Lifecycle::end_scale_out_hooks>(hook_outcome(id, Transition::kScaleOut).wait, id);
}

void Lifecycle::end_scale_out_hooks(MemberId id) {
  if (!group_.fleet.contains(id)) return;
  if (hook_outcome(id, Transition::kScaleOut).result == HookResult::kContinue) {
    register_with_load_balancers(id);
  } else {
    fail_start(id, Failure::kHook, group_.fleet[id].last_event);
  }
}

void Lifecycle::register_with_load_balancers(MemberId id) {
  if (!group_.settings.has_load_balancer()) {
    end_start(id);
    return;
  }
  enter(id, State::kPending, group_.fleet[id].last_event);
  after<&Lifecycle::end_start>(group_.assume.time(Assumption::kLbAttachDelay), id);
}

void Lifecycle::end_start(MemberId id) {
  if (!group_.fleet.contains(id)) return;
  join(id, State::kInService, group_.now());
  settle_activity(id, Failure::kNone);
}

void Lifecycle::join(MemberId id, State state, Time joined) {
  const Member& member = group_.fleet[id];
  const double broken_rate = group_.fleet.cohort_of(id).attached ? 0 : image_of(id).broken_rate;
  const bool broken = broken_rate > 0 && member.random_key.of("broken").fraction() < broken_rate;
  const Health health = broken ? std::max(member.health, Health::kBroken) : member.health;
  if (health != Health::kHealthy) ailing_.add(id, health);
  change(id, member.last_event, [&](Member& joining) {
    joining.state = state;
    joining.health = health;
    joining.joined = joined;
    joining.warming = joining.warmup > Duration{};
  });
  if (member.warming) after<&Lifecycle::end_warmup>(member.warmup, id);
}

void Lifecycle::end_warmup(MemberId id) {
  if (!group_.fleet.contains(id)) return;
  const Member& member = group_.fleet[id];
  if (group_.now() < member.joined + member.warmup) return;  // It was stopped and restarted.
  change(id, kNoEvent, [](Member& warm) { warm.warming = false; });
}

void Lifecycle::fail_start(MemberId id, Failure failure, EventId cause) {
  Member& member = group_.fleet.notes(id);
  const EventId failed = group_.world.journal.record(
      LaunchFailed{group_.fleet.cohort_of(id).profile, 1, member.reason, failure}, cause);
  group_.last_launch_failure = failed;
  group_.last_failed_launch = group_.now();
  member.reason = Reason::kFailedStart;
  terminate(id, failed, failure);
}

}  // namespace fleetsim
