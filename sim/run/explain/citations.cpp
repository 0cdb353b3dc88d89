#include "sim/run/explain/citations.h"

#include <fmt/core.h>

#include "sim/providers/alibaba/controller/spot_mix.h"
#include "sim/run/explain/cluster_questions.h"

namespace fleetsim {
namespace {

void append_item(std::string& list, std::string_view item) {
  list += fmt::format("{}{}", list.empty() ? "" : ",", item);
}

}  // namespace

Cite& Cite::add(std::string_view name, std::string_view value) {
  cited_.push_back(fmt::format("{}={}", name, value));
  return *this;
}

Cite& Cite::number(std::string_view name, double value) {
  return add(name, fmt::format("{}", value));
}

Cite& Cite::time(std::string_view name, const RandomTime& value) {
  return add(name, (value.is_fixed() ? "" : "about ") + format_duration(value.typical()));
}

Cite& Cite::assumed(Assumption assumption) {
  return add(
      fmt::format("assumptions.{}", describe(assumption).name),
      format_assumption(assumption, group_.world.scenario.assumptions[index_of(assumption)]));
}

Cite& Cite::sizes() {
  if (settings_.desired)
    return number(group_.spec.node_pool ? "desired_size" : "desired_capacity", *settings_.desired);
  return number("min_size", settings_.min_size).number("max_size", settings_.max_size);
}

Cite& Cite::zone_policy() {
  add("multi_az_policy", name_of(settings_.policy));
  if (settings_.policy == ZonePolicy::kComposable) flag("az_balance", settings_.az_balance);
  return settings_.is_balanced() && !group_.spec.node_pool
             ? add("balance_mode", name_of(settings_.balance_mode))
             : *this;
}

Cite& Cite::market() {
  if (!group_.active_source) return *this;
  const Configuration& configuration = group_.sources[group_.launch_source()].configuration;
  if (configuration.is_spot()) add("spot_strategy", name_of(configuration.spot_strategy));
  if (!settings_.splits_markets()) return *this;
  const auto given = [&](std::string_view name, std::optional<int> plain,
                         std::optional<int> option) {
    if (plain) number(name, *plain);
    if (option) number(fmt::format("capacity_options_{}", name), *option);
  };
  given("on_demand_base_capacity", settings_.on_demand_base, settings_.option_on_demand_base);
  given("on_demand_percentage_above_base_capacity", settings_.on_demand_percentage,
        settings_.option_on_demand_percentage);
  return *this;
}

Cite& Cite::boot(ImageId image) {
  if (const auto& own = image_of(image).boot_time) {
    time(fmt::format("cloud.images.{}.boot_time", image_of(image).name), *own);
  } else if (const auto& given = group_.world.scenario.cloud.boot_time) {
    time("cloud.boot_time", *given);
  } else if (group_.spec.node_pool) {
    assumed(Assumption::kNodeBootTime);
  } else {
    assumed(group_.spec.containers ? Assumption::kContainerLaunchTime : Assumption::kBootTime);
  }
  return settings_.has_load_balancer() ? assumed(Assumption::kLbAttachDelay) : *this;
}

Cite& Cite::removal() {
  if (const auto& given = group_.world.scenario.cloud.remove_time) {
    time("cloud.remove_time", *given);
  } else {
    assumed(Assumption::kRemoveTime);
  }
  if (settings_.recycles()) add("scaling_policy", name_of(settings_.reclaim_mode));
  return settings_.has_load_balancer() ? assumed(Assumption::kLbDrainDelay) : *this;
}

Cite& Cite::hooks(Transition transition) {
  for (const Hook& hook : transition == Transition::kScaleOut ? group_.spec.scale_out_hooks
                                                              : group_.spec.scale_in_hooks) {
    const std::string path = fmt::format("lifecycle_hooks.{}.", hook.name);
    if (hook.completes_after) time(path + "completes_after", *hook.completes_after);
    number(path + "heartbeat_timeout", to_seconds(hook.timeout));
    add(path + "default_result", name_of(hook.default_result));
  }
  return *this;
}

Cite& Cite::health_check() {
  return group_.spec.node_pool ? *this : add("health_check_type", name_of(settings_.health_check));
}

Cite& Cite::suspension() {
  std::string list;
  for (const Process process : IdRange<Process>(kCountOf<Process>)) {
    if (group_.is_suspended(process)) append_item(list, name_of(process));
  }
  return list.empty() ? *this : add("suspended_processes", list);
}

Cite& Cite::rebalancing() {
  return flag("auto_rebalance", settings_.auto_rebalance).assumed(Assumption::kRebalanceMinSkew);
}

const RefreshRequest* Cite::request() const {
  const TimelineEntry* entry = recent_.refresh_request;
  return entry != nullptr ? std::get_if<RefreshRequest>(&entry->detail) : nullptr;
}

Cite& Cite::refresh_bounds() {
  if (request() == nullptr) return *this;
  return number("min_healthy_percentage", request()->min_healthy_percent)
      .number("max_healthy_percentage", request()->max_healthy_percent);
}

Cite& Cite::checkpoints() {
  if (request() == nullptr) return *this;
  std::string list;
  for (const int percent : request()->checkpoints) append_item(list, std::to_string(percent));
  return add("checkpoints", list)
      .number("checkpoint_pause_time", to_seconds(request()->pause) / to_seconds(kMinute));
}

Cite& Cite::activity(Reason kind) {
  switch (kind) {
    case Reason::kScaleOut:
    case Reason::kScaleIn:
      return sizes();
    case Reason::kHealth:
      return health_check().assumed(Assumption::kCheckInterval);
    case Reason::kRefresh:
      return refresh_bounds().assumed(Assumption::kBatchMode);
    case Reason::kRebalance:
      return rebalancing();
    case Reason::kRemedy:
      return flag("spot_instance_remedy", settings_.spot_remedy);
    case Reason::kSpotReturn:
      return flag("capacity_options_spot_auto_replace_on_demand", settings_.spot_auto_replace);
    case Reason::kLifetime:
      return number("max_instance_lifetime", to_seconds(settings_.max_lifetime));
    default:
      return *this;
  }
}

Cite& Cite::refusal(Answer answer) {
  if (answer == &refusal::kCooldown)
    return number("default_cooldown", to_seconds(settings_.default_cooldown));
  if (answer == &refusal::kSuspended) return suspension();
  if (answer == &refusal::kNotBalanced) return zone_policy();
  if (answer == &refusal::kEven) return assumed(Assumption::kRebalanceMinSkew);
  if (answer == &refusal::kNoChange || answer == &refusal::kAboveMax ||
      answer == &refusal::kBelowMin || answer == &refusal::kBadSizes) {
    number("min_size", settings_.min_size).number("max_size", settings_.max_size);
  }
  return *this;
}

Cite& Cite::bid(const Profile& labels) {
  for (const Cohort& cohort : group_.fleet.cohorts()) {
    if (cohort.labels != labels) continue;
    const Configuration& configuration = group_.sources[cohort.source].configuration;
    const auto choice = std::ranges::find(configuration.types, labels.type, &TypeChoice::type);
    if (choice == configuration.types.end()) continue;
    if (const auto limit = configuration.bid_for(*choice)) return number("price_limit", *limit);
  }
  return *this;
}

Cite& Cite::failure(const Profile& labels, Failure why) {
  const CloudSpec& cloud = group_.world.scenario.cloud;
  if (why == Failure::kLost) return *this;
  if (why == Failure::kHook) return hooks(Transition::kScaleOut);
  if (why == Failure::kImage) {
    const Image& image = image_of(labels.image);
    return number(fmt::format("cloud.images.{}.failure_rate", image.name), image.failure_rate);
  }
  if (why == Failure::kQuota) {
    for (const Quota& quota : cloud.quotas) {
      if (quota.market.value_or(labels.market) == labels.market)
        number(fmt::format("cloud.quotas[{}].vcpus", &quota - cloud.quotas.data()), quota.vcpus);
    }
    return *this;
  }
  if (why == Failure::kPrice) bid(labels);
  for (const SubnetId id : settings_.subnets) {
    const Subnet& subnet = cloud.subnets[id];
    if (why == Failure::kAddresses && subnet.zone == labels.zone)
      number(fmt::format("cloud.vswitches.{}.free_addresses", subnet.name), subnet.addresses);
  }
  if (!group_.active_source) return *this;
  const Configuration& configuration = group_.sources[group_.launch_source()].configuration;
  if (why == Failure::kStock || why == Failure::kNotSold) {
    std::string types;
    for (const TypeChoice& choice : configuration.types)
      append_item(types, cloud.types[choice.type].name);
    add("instance_types", types);
  }
  if (labels.market == Market::kSpot && why != Failure::kOutage && settings_.splits_markets())
    flag("compensate_with_on_demand", Mix(group_, configuration).compensates());
  return zone_policy();
}

Cite& Cite::policy(const PolicyFired& fired) {
  if (fired.kind == PolicyFired::Kind::kRule) {
    const Rule& rule = group_.spec.rules[static_cast<RuleId>(fired.index)];
    return number(fmt::format("rules.{}.target_value", rule.name), rule.target);
  }
  if (fired.kind == PolicyFired::Kind::kCustom) return *this;
  if (fired.kind != PolicyFired::Kind::kAlarm) {
    const ScheduledTask& task = group_.spec.scheduled_tasks[fired.index];
    const std::string path = fmt::format("scheduled_tasks.{}.", task.name);
    if (task.rule) add(path + "scheduled_action", group_.spec.rules[*task.rule].name);
    if (task.min_size) number(path + "min_value", *task.min_size);
    if (task.max_size) number(path + "max_value", *task.max_size);
    if (task.desired) number(path + "desired_capacity", *task.desired);
    if (fired.kind == PolicyFired::Kind::kTaskDropped)
      number(path + "launch_expiration_time", to_seconds(task.retry_window));
    return *this;
  }
  const Alarm& alarm = group_.spec.alarms[fired.index];
  for (const AlarmCondition& condition : alarm.conditions)
    number(fmt::format("alarms.{}.threshold", alarm.name), condition.threshold);
  number(fmt::format("alarms.{}.evaluation_count", alarm.name), alarm.evaluation_count);
  for (const RuleId id : alarm.rules) {
    const Rule& rule = group_.spec.rules[id];
    if (rule.type == RuleType::kSimple)
      number(fmt::format("rules.{}.adjustment_value", rule.name), rule.adjustment);
  }
  return *this;
}

Cite& Cite::rejected(const RejectedRequest& request) {
  policy(request.policy);
  if (request.refusal == &refusal::kNoChange) return number("max_size", request.sizes.max_size);
  if (request.refusal == &refusal::kNeedsDesired)
    return assumed(Assumption::kScheduleRequiresDesired);
  // The reason for sizes that do not agree names them as they were, which they may no longer be.
  return request.refusal == &refusal::kBadSizes ? *this : refusal(request.refusal);
}

Cite& Cite::change(const InstanceChanged& changed, const Profile& labels) {
  if (changed.from == State::kTerminated) {
    const bool is_placed = changed.reason == Reason::kInitial ? !group_.spec.instances
                                                              : changed.reason != Reason::kAttach;
    return is_placed ? zone_policy().market() : *this;
  }
  if (changed.reason >= Reason::kRollout) return *this;
  if (changed.to == State::kPendingWait) return hooks(Transition::kScaleOut);
  if (is_starting(changed.from) && changed.to == State::kUnhealthy) {
    const Image& image = image_of(labels.image);
    return number(fmt::format("cloud.images.{}.broken_rate", image.name), image.broken_rate);
  }
  if (is_starting(changed.from)) return is_serving(changed.to) ? boot(labels.image) : *this;
  if (changed.from == State::kRemoving) return removal();
  if (changed.from == State::kUnhealthy && !is_committed(changed.to)) {
    if (changed.reason == Reason::kHealth) activity(Reason::kHealth);
    if (changed.reason == Reason::kReclaim) assumed(Assumption::kReclaimDetection);
  }
  if (changed.from == State::kInService && !is_committed(changed.to) && !group_.spec.node_pool) {
    if (changed.reason == Reason::kRefresh) refresh_bounds();
    if (changed.reason == Reason::kScaleIn || changed.reason == Reason::kRebalance) {
      std::string list;
      for (const RemovalPolicy each : settings_.removal_policies) append_item(list, name_of(each));
      add("removal_policies", list).add("multi_az_policy", name_of(settings_.policy));
    }
  }
  return changed.to == State::kRemovingWait ? hooks(Transition::kScaleIn) : *this;
}

Citations settings_behind(const Event& event, const Simulation& simulation,
                          const RecentEventsRecorder& witness) {
  const World& world = simulation.world();
  const Profiles& profiles = world.journal.profiles();
  const auto in = [&](GroupId id) {
    return Cite(simulation.groups()[id]->state(), witness.of(id));
  };
  return std::visit(
      Overloaded{
          [&](const ActionTaken& action) {
            const TimelineEntry& entry = world.scenario.timeline[action.entry];
            return Citations{entry.name.empty() ? entry.path : "timeline." + entry.name};
          },
          [&](const ActionRefused& refused) {
            const GroupId group = present(world.scenario.timeline[refused.entry].group);
            return in(group).refusal(refused.refusal).done();
          },
          [&](const InstanceChanged& change) {
            const Profile& labels = profiles[change.profile];
            return in(labels.group).change(change, labels).done();
          },
          [&](const SpotNoticed& notice) {
            const Profile& labels = profiles[notice.profile];
            if (notice.why == ReclaimCause::kPrice) return in(labels.group).bid(labels).done();
            return notice.why == ReclaimCause::kAction ? Citations() : Citations{"cloud.pools"};
          },
          [&](const LaunchFailed& failed) {
            const Profile& labels = profiles[failed.profile];
            return in(labels.group).failure(labels, failed.failure).done();
          },
          [&](const ActivityChanged& activity) {
            if (activity.status == ActivityStatus::kInProgress)
              return in(activity.group).activity(activity.kind).done();
            return in(activity.group).refusal(activity.refusal).done();
          },
          [&](const RefreshChanged& change) {
            Cite cite = in(change.group);
            if (change.status == RefreshStatus::kCheckpointPause) cite.checkpoints();
            const bool has_failed = change.status == RefreshStatus::kFailed ||
                                    change.status == RefreshStatus::kRollbackFailed;
            if (has_failed && witness.of(change.group).refresh_request != nullptr) {
              cite.assumed(Assumption::kStallTimeout).assumed(Assumption::kMaxDuration);
            }
            return cite.done();
          },
          [&](const PolicyFired& fired) { return in(fired.group).policy(fired).done(); },
          [&](const GaveUp& gave_up) {
            return in(gave_up.group).assumed(Assumption::kSystemSuspendAfter).done();
          },
          [&](const ClusterEvent& body) {
            return cluster_settings(body, present(simulation.cluster()).state());
          },
          [](const auto&) { return Citations(); },
      },
      event.body);
}

}  // namespace fleetsim
