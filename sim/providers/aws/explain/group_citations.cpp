#include "sim/providers/aws/explain/group_citations.h"

#include "sim/providers/aws/assumptions.h"
#include "sim/providers/aws/refusals.h"
#include "sim/providers/aws/spellings.h"

namespace fleetsim::aws {

// ---- The group

GroupCitations& GroupCitations::desired() { return number("desired_capacity", group_.capacity()); }

GroupCitations& GroupCitations::bounds() {
  return number("min_size", settings_.min_size).number("max_size", settings_.max_size);
}

GroupCitations& GroupCitations::zone_distribution() {
  return add("capacity_distribution_strategy",
             settings_.is_strictly_balanced() ? kBalancedOnlyName : kBestEffortName);
}

GroupCitations& GroupCitations::zonal_shift() {
  return add("impaired_zone_health_check_behavior",
             own_.replaces_in_shifted_zone ? "ReplaceUnhealthy" : "IgnoreUnhealthy");
}

GroupCitations& GroupCitations::markets() {
  const Configuration& source = group_.launch_configuration();
  if (!own_.mix) {
    if (!source.is_spot()) return *this;
    return source.is_unversioned ? bid() : add("market_type", "spot");
  }
  number("on_demand_base_capacity", own_.mix->base)
      .number("on_demand_percentage_above_base_capacity", own_.mix->percentage);
  return settings_.mixes_in_spot ? add("spot_allocation_strategy", name_of(own_.mix->spot_strategy))
                                 : *this;
}

GroupCitations& GroupCitations::bid() {
  if (own_.mix && own_.mix->spot_max_price)
    return number("spot_max_price", *own_.mix->spot_max_price);
  const Configuration& source = group_.launch_configuration();
  if (source.price_limits.empty()) return *this;
  return number(source.is_unversioned ? "spot_price" : "max_price",
                source.price_limits.front().limit);
}

GroupCitations& GroupCitations::termination_policies() {
  std::vector<std::string_view> policies;
  for (const TerminationPolicy each : own_.termination_policies) policies.push_back(name_of(each));
  return list("termination_policies", policies);
}

GroupCitations& GroupCitations::draining() {
  return settings_.deregistration_delay
             ? seconds("deregistration_delay", *settings_.deregistration_delay)
             : *this;
}

GroupCitations& GroupCitations::hooks(const std::vector<Hook>& all) {
  for (const Hook& hook : all) {
    const auto field = [&](std::string_view name) {
      return fmt::format("lifecycle_hooks.{}.{}", hook.name, name);
    };
    if (hook.completes_after) time(field("completes_after"), *hook.completes_after);
    seconds(field("heartbeat_timeout"), hook.timeout)
        .add(field("default_result"), kHookResultNames[index_of(hook.default_result)]);
  }
  return *this;
}

GroupCitations& GroupCitations::health_check_type() {
  return add("health_check_type", sees_broken_instances(settings_.health_check) ? "ELB" : "EC2");
}

GroupCitations& GroupCitations::grace_period() {
  return seconds("health_check_grace_period", own_.grace_period);
}

GroupCitations& GroupCitations::maintenance_policy() {
  if (!own_.maintenance) return *this;
  return number("instance_maintenance_policy.min_healthy_percentage", own_.maintenance->min_healthy)
      .number("instance_maintenance_policy.max_healthy_percentage", own_.maintenance->max_healthy);
}

GroupCitations& GroupCitations::warm_pool() {
  if (!own_.warm_pool) return *this;
  const WarmPoolSettings& pool = *own_.warm_pool;
  add("warm_pool.pool_state", name_of(pool.state)).number("warm_pool.min_size", pool.min_size);
  return pool.prepared_capacity
             ? number("warm_pool.max_group_prepared_capacity", *pool.prepared_capacity)
             : number("max_size", settings_.max_size);
}

// ---- Its latest refresh

const RefreshOptions* GroupCitations::options() const {
  const std::optional<RefreshRequest>& request = refresh_.request();
  return request ? &options_of(*request) : nullptr;
}

GroupCitations& GroupCitations::healthy_percentages() {
  const std::optional<RefreshRequest>& request = refresh_.request();
  if (!request) return *this;
  return number("min_healthy_percentage", request->min_healthy_percent)
      .number("max_healthy_percentage", request->max_healthy_percent);
}

/// AWS-REF-8: the first of these three that is given applies.
GroupCitations& GroupCitations::instance_warmup() {
  if (options() == nullptr) return *this;
  if (const std::optional<Duration>& warmup = options()->warmup)
    return seconds("instance_warmup", *warmup);
  return own_.default_warmup ? seconds("default_instance_warmup", *own_.default_warmup)
                             : grace_period();
}

GroupCitations& GroupCitations::checkpoints() {
  const std::optional<RefreshRequest>& request = refresh_.request();
  if (!request || request->checkpoints.empty()) return *this;
  return list("checkpoint_percentages", request->checkpoints)
      .seconds("checkpoint_delay", request->pause);
}

GroupCitations& GroupCitations::bake_time() {
  return options() != nullptr ? seconds("bake_time", options()->bake_time) : *this;
}

GroupCitations& GroupCitations::held_instances() {
  if (options() == nullptr) return *this;
  return add("scale_in_protected_instances", name_of(options()->on_protected))
      .add("standby_instances", name_of(options()->on_standby));
}

GroupCitations& GroupCitations::watched_alarms() {
  if (options() == nullptr) return *this;
  for (const std::size_t index : options()->alarms) {
    const Alarm& watched = group_.spec.alarms[index];
    add(fmt::format("alarms.{}.treat_missing_data", watched.name),
        kMissingDataNames[index_of(present(watched.sliding).missing_data)]);
  }
  return *this;
}

GroupCitations& GroupCitations::auto_rollback() {
  return options() != nullptr ? flag("auto_rollback", options()->auto_rollback) : *this;
}

// ---- What scales it

GroupCitations& GroupCitations::alarm(const Alarm& watcher) {
  const auto field = [&](std::string_view name) {
    return fmt::format("alarms.{}.{}", watcher.name, name);
  };
  const AlarmCondition& condition = watcher.conditions.front();
  number(field("threshold"), condition.threshold)
      .seconds(field("period"), condition.period)
      .number(field("evaluation_periods"), watcher.evaluation_count);
  const int breaches = present(watcher.sliding).breaches;
  return breaches < watcher.evaluation_count ? number(field("datapoints_to_alarm"), breaches)
                                             : *this;
}

GroupCitations& GroupCitations::policy(const PolicyFired& fired) {
  const GroupSpec& spec = group_.spec;
  if (fired.kind == PolicyFired::Kind::kAlarm) {
    alarm(spec.alarms[fired.index]);
    for (const RuleId id : spec.alarms[fired.index].rules) {
      const Rule& rule = spec.rules[id];
      if (rule.type == RuleType::kSimple)
        number(fmt::format("policies.{}.scaling_adjustment", rule.name), rule.adjustment);
    }
  } else if (fired.kind == PolicyFired::Kind::kRule) {
    const Rule& rule = spec.rules[static_cast<RuleId>(fired.index)];
    if (rule.target > 0) number(fmt::format("policies.{}.target_value", rule.name), rule.target);
  } else if (fired.kind != PolicyFired::Kind::kCustom) {
    const ScheduledTask& task = spec.scheduled_tasks[fired.index];
    for (const auto& [name, size] : {std::pair{"min_size", task.min_size},
                                     {"max_size", task.max_size},
                                     {"desired_capacity", task.desired}}) {
      if (size) number(fmt::format("schedules.{}.{}", task.name, name), *size);
    }
    if (fired.kind == PolicyFired::Kind::kTaskDropped) suspension();
  }
  return *this;
}

GroupCitations& GroupCitations::reaction_times() {
  for (const Alarm& each : group_.spec.alarms) {
    if (!each.rules.empty() && points_up(each.conditions.front().comparison)) alarm(each);
  }
  for (const Rule& rule : group_.spec.rules) {
    if (rule.type == RuleType::kTargetTracking)
      number(fmt::format("policies.{}.target_value", rule.name), rule.target);
  }
  const Configuration& source = group_.launch_configuration();
  return flag(source.is_unversioned ? "enable_monitoring" : "monitoring.enabled",
              source.metric_interval <= kMinute)
      .assumed(Assumption::kMetricDelay);
}

GroupCitations& GroupCitations::cooldowns() {
  for (const Rule& rule : group_.spec.rules) {
    if (rule.cooldown) seconds(fmt::format("policies.{}.cooldown", rule.name), *rule.cooldown);
  }
  return seconds("default_cooldown", settings_.default_cooldown);
}

GroupCitations& GroupCitations::warmups() {
  bool needs_default = false;
  for (const Rule& rule : group_.spec.rules) {
    if (!is_any_of(rule.type, RuleType::kStep, RuleType::kTargetTracking)) continue;
    if (rule.has_own_warmup)
      seconds(fmt::format("policies.{}.estimated_instance_warmup", rule.name), rule.warmup);
    needs_default |= !rule.has_own_warmup;
  }
  if (!needs_default) return *this;
  return own_.default_warmup ? seconds("default_instance_warmup", *own_.default_warmup)
                             : seconds("default_cooldown", settings_.default_cooldown);
}

// ---- Events

GroupCitations& GroupCitations::activity(Reason kind) {
  switch (kind) {
    case Reason::kScaleOut:
    case Reason::kScaleIn:
      return desired();
    case Reason::kHealth:
      return health_check_type().assumed(OwnAssumption::kHealthCheckInterval).maintenance_policy();
    case Reason::kReclaim:
      return assumed(OwnAssumption::kHealthCheckInterval);
    case Reason::kRefresh:
      return healthy_percentages();
    case Reason::kRebalance:
      return assumed(Assumption::kRebalanceMinSkew).maintenance_policy();
    case Reason::kRemedy:
      return flag("capacity_rebalance", own_.capacity_rebalance);
    case Reason::kSpotShare:
      return markets();
    case Reason::kWarmPool:
      return warm_pool();
    case Reason::kLifetime:
      return seconds("max_instance_lifetime", settings_.max_lifetime).maintenance_policy();
    default:
      return *this;
  }
}

GroupCitations& GroupCitations::refusal(const std::optional<Refusal>& answer) {
  if (answer == refusal::kAboveMax || answer == refusal::kBelowMin || answer == refusal::kBadSizes)
    return bounds();
  if (answer == refusal::kCooldown) return cooldowns();
  if (answer == refusal::kSuspended) return suspension();
  if (answer == refusal::kShiftNotEnabled) return flag("zonal_shift_enabled", false);
  if (answer == refusal::kWarmPoolWithSpot) return warm_pool().markets();
  const TemplateVersion::Kind version = settings_.template_version.kind;
  if (answer != refusal::kNoFixedVersion || version == TemplateVersion::Kind::kNumber) return *this;
  return add("version", version == TemplateVersion::Kind::kLatest ? "$Latest" : "$Default");
}

GroupCitations& GroupCitations::failure(const Profile& labels, Failure why) {
  if (why == Failure::kHook) return hooks(group_.spec.scale_out_hooks);
  append(run::cite_launch_limit(group_, labels, why, "cloud.subnets"));
  if (is_any_of(why, Failure::kLost, Failure::kImage, Failure::kQuota)) return *this;
  if (why == Failure::kPrice) bid();
  if (is_any_of(why, Failure::kStock, Failure::kNotSold) && !own_.has_requirements)
    list(settings_.template_overrides.empty() ? "instance_type" : "override",
         run::launch_type_names(group_));
  if (labels.market == Market::kSpot && why != Failure::kOutage) markets();
  return zone_distribution();
}

GroupCitations& GroupCitations::change(const InstanceChanged& changed, const Profile& labels) {
  if (changed.to == State::kTerminated)
    return changed.from == State::kRemoving ? draining().remove_time() : *this;
  if (is_any_of(changed.to, State::kRemoving, State::kRemovingWait)) return departure(changed);
  return is_warmed(changed.to) ? warm_pool() : arrival(changed, labels);
}

GroupCitations& GroupCitations::arrival(const InstanceChanged& changed, const Profile& labels) {
  if (changed.from == State::kTerminated) {
    const bool was_given = changed.reason == Reason::kAttach ||
                           (changed.reason == Reason::kInitial && group_.spec.instances);
    return was_given ? *this : zone_distribution().markets();
  }
  if (is_warmed(changed.from)) return warm_pool();
  if (changed.to == State::kPendingWait) return hooks(group_.spec.scale_out_hooks);
  if (!is_starting(changed.from) || changed.to == State::kPending) return *this;
  if (changed.to == State::kUnhealthy)
    return group_.world.scenario.cloud.images[labels.image].broken_rate > 0
               ? broken_image(labels.image)
               : suspension();
  if (changed.from == State::kInitializing)
    return append(run::cite_ready_time(group_, labels.image));
  return changed.from == State::kPending ? boot(labels.image) : *this;
}

GroupCitations& GroupCitations::departure(const InstanceChanged& changed) {
  if (is_committed(changed.from) || changed.from == State::kUnhealthy) {
    activity(changed.reason);
    if (changed.reason == Reason::kHealth && sees_broken_instances(settings_.health_check))
      grace_period();
    if (is_any_of(changed.reason, Reason::kScaleIn, Reason::kRebalance, Reason::kSpotShare))
      termination_policies();
  }
  return changed.to == State::kRemovingWait ? hooks(group_.spec.scale_in_hooks) : *this;
}

}  // namespace fleetsim::aws
