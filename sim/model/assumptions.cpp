#include "sim/model/assumptions.h"

#include <fmt/core.h>

#include "sim/base/check.h"

namespace fleetsim {
namespace {

using Kind = AssumptionInfo::Kind;
using Text = std::string_view;

AssumptionInfo flag(Assumption assumption, Text name, Text rule, bool standard, Text meaning) {
  return {assumption, name, rule, Kind::kFlag, standard ? 1.0 : 0.0, meaning};
}

AssumptionInfo choice(Assumption assumption, Text name, Text rule, std::vector<Text> choices,
                      Text meaning) {
  return {assumption, name, rule, Kind::kChoice, 0, meaning, std::move(choices)};
}

AssumptionInfo time(Assumption assumption, Text name, Text rule, Duration standard, Text meaning) {
  return {assumption, name, rule, Kind::kTime, to_seconds(standard), meaning};
}

/// A time that must not be 0.
AssumptionInfo period(Assumption assumption, Text name, Text rule, Duration standard,
                      Text meaning) {
  return {assumption, name, rule, Kind::kTime, to_seconds(standard), meaning, {}, 1};
}

AssumptionInfo count(Assumption assumption, Text name, Text rule, int standard, int min, int max,
                     Text meaning) {
  return {assumption, name, rule,      Kind::kInteger, 1.0 * standard,
          meaning,    {},   1.0 * min, 1.0 * max};
}

AssumptionInfo share(Assumption assumption, Text name, Text rule, double standard, double max,
                     Text meaning) {
  return {assumption, name, rule, Kind::kNumber, standard, meaning, {}, 0, max};
}

std::vector<AssumptionInfo> all_guesses() {
  using enum Assumption;
  return {
      period(kCheckInterval, "check_interval", "GRP-9", 30 * kSecond,
             "How often the service checks health and size."),
      flag(kCheckCountsPending, "check_counts_pending", "ACT-6", true,
           "Whether a size check counts instances that are still starting."),
      time(kRetryBackoff, "retry_backoff", "ACT-9", {}, "The least wait after a failed launch."),
      period(kSystemSuspendAfter, "system_suspend_after", "ACT-10", 7 * kDay,
             "How long launches may fail without a break before the service stops trying."),
      time(kBootTime, "boot_time", "ACT-12", 90 * kSecond,
           "From launch to in service, when `cloud.boot_time` is not given."),
      time(kRemoveTime, "remove_time", "ACT-12", kMinute,
           "From the start of removal to release, when `cloud.remove_time` is not given."),
      flag(kSpotStrategyInherits, "spot_strategy_inherits", "ZONE-6", false,
           "Whether an unset `spot_allocation_strategy` follows `allocation_strategy`."),
      choice(kZoneTieBreak, "zone_tie_break", "ZONE-7", {"listed", "random"},
             "Which of several equally empty zones gets the next instance."),
      choice(kBestEffortFallback, "best_effort_fallback", "ZONE-9", {"emptiest", "listed"},
             "Where BalancedBestEffort moves a launch that failed."),
      count(kRebalanceMinSkew, "rebalance_min_skew", "ZONE-14", 2, 2, 2000,
            "The gap between the fullest and the emptiest zone that calls for a rebalance."),
      flag(kRebalanceWaves, "rebalance_waves", "ZONE-15", true,
           "Whether one rebalance goes on after its first wave."),
      period(kAutoRebalanceInterval, "auto_rebalance_interval", "ZONE-17", 5 * kMinute,
             "How often `auto_rebalance` looks at the zones."),
      flag(kDrainDroppedZones, "drain_dropped_zones", "ZONE-18", true,
           "Whether a zone that a group no longer lists is emptied first and gets no restarts."),
      choice(kOnDemandRounding, "on_demand_rounding", "MIX-4", {"up", "nearest", "down"},
             "How the on-demand percentage becomes whole instances."),
      flag(kMixNeedsSpotConfig, "mix_needs_spot_config", "MIX-5", true,
           "Whether the on-demand percentage needs a spot configuration to buy any spot."),
      flag(kCompensateUnderComposable, "compensate_under_composable", "MIX-8", true,
           "Whether `compensate_with_on_demand` works under COMPOSABLE as under COST_OPTIMIZED."),
      flag(kRemedyUnderComposable, "remedy_under_composable", "MIX-11", true,
           "Whether `spot_instance_remedy` works under COMPOSABLE as under COST_OPTIMIZED."),
      choice(kRemedyRemovesOld, "remedy_removes_old", "MIX-12", {"when_ready", "at_reclaim"},
             "When a spot instance under notice leaves, once it has a replacement."),
      period(kSpotReplaceInterval, "spot_replace_interval", "MIX-13", 5 * kMinute,
             "How often the group tries to swap surplus on-demand instances for spot."),
      count(kDefaultSpotPools, "default_spot_pools", "MIX-14", 1, 1, 10,
            "`spot_instance_pools` under COST_OPTIMIZED when it is not given."),
      choice(kReclaimDetection, "reclaim_detection", "MIX-15", {"health_check", "immediate"},
             "How the group learns that a spot instance is gone."),
      flag(kInitialSpotProtected, "initial_spot_protected", "MIX-16", false,
           "Whether spot instances present at time 0 without an `age` begin their protected hour."),
      flag(kCapacityOptionsWin, "capacity_options_win", "MIX-17", true,
           "Whether a `capacity_options_*` argument overrides its top-level twin."),
      choice(kRemovalTieBreak, "removal_tie_break", "REM-4", {"random", "lowest_id"},
             "Which instance goes when the removal policies leave several."),
      choice(kScaleInOrder, "scale_in_order", "REM-5", {"zone_first", "billing_first"},
             "Whether a scale-in keeps the zones even or the spot share first."),
      choice(kPriorityScaleIn, "priority_scale_in", "REM-8",
             {"ignore_zones", "last_zone_first", "first_zone_first"},
             "Which zone a PRIORITY group scales in first."),
      time(kHealthGrace, "health_grace", "HLT-3", {},
           "How long a new member is spared by health checks."),
      choice(kBlockedScaleInStatus, "blocked_scale_in_status", "HLT-6", {"Failed", "Rejected"},
             "The status of a scale-in that finds nothing to remove."),
      count(kLifetimeBatch, "lifetime_batch", "HLT-9", 1, 1, 1000,
            "How many instances past `max_instance_lifetime` are replaced at once."),
      choice(kLifetimeOrder, "lifetime_order", "HLT-9", {"launch_first", "remove_first"},
             "Whether an expired instance waits for its replacement."),
      flag(kScaleInBlocksHealth, "scale_in_blocks_health", "SUS-5", false,
           "Whether suspending ScaleIn also stops the removal of unhealthy instances."),
      time(kLbAttachDelay, "lb_attach_delay", "LB-3", kMinute,
           "The wait for a load balancer to take a new instance."),
      time(kLbDrainDelay, "lb_drain_delay", "LB-3", kMinute,
           "The wait for a load balancer to drain a leaving instance."),
      time(kContainerSpotNotice, "eci_spot_notice", "ECI-3", 3 * kMinute,
           "From notice to reclaim for a spot container instance."),
      time(kContainerLaunchTime, "eci_launch_time", "ECI-3", 30 * kSecond,
           "From launch to in service for a container instance, when no boot time is given."),
      time(kNodeBootTime, "node_boot_time", "POOL-8", 2 * kMinute,
           "From launch to Ready for a node, when no boot time is given."),
      time(kNodeRestartTime, "node_restart_time", "POOL-8", kMinute,
           "The same for a node that is rebooted, or started again under `recycle`."),
      share(kMemoryOverhead, "memory_overhead", "POOL-12", 0.065, 0.5,
            "The share of a type's memory that the operating system does not see, up to 8 GiB. "
            "Given alone, it holds for every size."),
      share(kLargeMemoryOverhead, "large_memory_overhead", "POOL-12", 0.02, 0.5,
            "The same share for types of 60 GiB and more."),
      count(kDefaultMaxParallelism, "default_max_parallelism", "POOL-16", 10, 1, 1000,
            "The largest batch of a rollout whose `rolling_policy` gives none."),
      period(kInPlaceTime, "in_place_time", "POOL-18", 450 * kSecond,
             "How long a batch of nodes takes to upgrade in place."),
      period(kDiskReplaceTime, "disk_replace_time", "POOL-18", 8 * kMinute,
             "How long a drained node is away for a new system disk."),
      time(kRepairTime, "repair_time", "POOL-22", kMinute,
           "How long a repair takes to restart a node's components."),
      flag(kLaunchFailuresReported, "launch_failures_reported", "POOL-26", true,
           "Whether the autoscaler hears of a failed launch at once, not after 15 minutes."),
      period(kNodePoolBackoff, "node_pool_backoff", "POOL-26", 5 * kMinute,
             "A node pool's first back-off. It doubles, up to six times as long."),
      choice(kPodPlacement, "pod_placement", "POOL-30", {"spread", "pack"},
             "Whether a pod goes to the emptiest node with room, or the fullest."),
      choice(kSetOrder, "set_order", "TF-5", {"input", "provider_hash"},
             "Whether a group's `vswitch_ids` keep their order, or take the Terraform provider's."),
      flag(kEnforcePreconditions, "enforce_preconditions", "REF-2", false,
           "Refuse a refresh that the real service would refuse, instead of warning."),
      choice(kBatchMode, "batch_mode", "REF-12", {"overlap", "launch_first"},
             "Whether a refresh dips below capacity when it may also surge."),
      time(kBatchGap, "batch_gap", "REF-12", {}, "The wait between two batches of a refresh."),
      flag(kSurgeAboveMaxSize, "surge_above_max_size", "REF-14", true,
           "Whether a refresh may take the group above `max_size`."),
      choice(kRefreshReady, "refresh_ready", "REF-15", {"in_service", "healthy"},
             "What a replacement must be before the old instance leaves."),
      flag(kPauseAt100, "pause_at_100", "REF-20", false, "Whether the checkpoint at 100 pauses."),
      period(kStallTimeout, "stall_timeout", "REF-29", kNever,
             "How long one batch may take before the refresh fails."),
      period(kMaxDuration, "max_duration", "REF-30", 7 * kDay,
             "How long a refresh may take, pauses included."),
      flag(kCeilingCapsGroup, "ceiling_caps_group", "REF-31", true,
           "Whether scale-outs and other replacements wait for room under a refresh's ceiling."),
      choice(kCooldownStartedBy, "cooldown_started_by", "RULE-8", {"alarm", "any_rule"},
             "Whose activities start a cooldown."),
      flag(kCooldownAllRuleTypes, "cooldown_all_rule_types", "RULE-9", false,
           "Whether step and target tracking rules start and obey cooldowns too."),
      share(kScaleInRatio, "scale_in_ratio", "RULE-14", 0.9, 1,
            "The share of its target below which a tracking rule scales in."),
      choice(kDayBeforeForecast, "day_before_forecast", "RULE-15", {"peak", "mean"},
             "What a predictive rule without a `forecast` takes from that hour a day before."),
      time(kMetricDelay, "metric_delay", "ALM-1", {},
           "From the end of an alarm's period to its evaluation."),
      flag(kLaunchTimeAlwaysFires, "launch_time_always_fires", "SCH-5", false,
           "Whether a task runs at `launch_time` even if that does not fit its recurrence."),
      flag(kScheduleRequiresDesired, "schedule_requires_desired", "SCH-8", false,
           "Whether a task that moves the bounds must also give the desired capacity."),
      choice(kScaleOutHookResult, "scale_out_hook_result", "HOOK-5", {"last", "any_abandon"},
             "Which of several scale-out hooks decides."),
  };
}

}  // namespace

const AssumptionInfo& describe(Assumption assumption) {
  static const std::vector<AssumptionInfo> assumptions_used = all_guesses();
  const AssumptionInfo& info = assumptions_used.at(index_of(assumption));
  check(info.assumption == assumption, "the table of assumptions is out of order");
  return info;
}

std::string format_assumption(Assumption assumption, double value) {
  const AssumptionInfo& info = describe(assumption);
  switch (info.kind) {
    case Kind::kFlag:
      return value != 0 ? "true" : "false";
    case Kind::kChoice:
      return std::string(info.choices.at(static_cast<std::size_t>(value)));
    case Kind::kTime:
      return from_seconds(value) == kNever ? "never" : duration_literal(from_seconds(value));
    default:
      return fmt::format("{}", value);
  }
}

AssumptionValues default_assumptions() {
  AssumptionValues values{};
  for (const Assumption assumption : IdRange<Assumption>(kGuessCount)) {
    values[index_of(assumption)] = describe(assumption).standard;
  }
  return values;
}

}  // namespace fleetsim
