#include "sim/study/drill/remedies.h"

#include <fmt/core.h>

#include "sim/study/drill/faults.h"

namespace fleetsim {
namespace {

class Remedies {
 public:
  explicit Remedies(const DrillSide& side)
      : side_(side),
        scenario_(*side.trial.scenario),
        group_(scenario_.groups[side.group]),
        settings_(group_.settings) {}

  std::string remedy_for(DrillFault fault) const {
    if (!side_.refusal.empty() && fault != DrillFault::kRefresh)
      return "remove what the service objects to";
    switch (fault) {
      case DrillFault::kZoneLoss:
        return for_zone_loss();
      case DrillFault::kStockOut:
        return launch_types_of(scenario_, side_.group).size() < 2
                   ? "list a second type, of another family, in `instance_types`"
                   : for_slow_return("keep 2 or more instances");
      case DrillFault::kSpotReclaim:
        return for_reclaim();
      case DrillFault::kDoubling:
        return settings_.max_size < side_.target
                   ? fmt::format("raise `max_size` from {} to {}", settings_.max_size, side_.target)
                   : for_slow_return(kRoom);
      case DrillFault::kRefresh:
        return for_refresh();
      case DrillFault::kBrokenImage:
        return for_broken_image();
      default:
        return for_slow_return(kRoom);
    }
  }

 private:
  static constexpr const char* kRoom =
      "make room: larger or more vSwitches, more types, or a higher quota";

  /// The settings that keep any lost instance from being replaced.
  std::string for_slow_return(const std::string& otherwise) const {
    if (side_.recovery_time() <= kSlowRecovery) return otherwise;
    if (group_.suspended.any()) return "resume the `suspended_processes`";
    if (settings_.health_check == HealthCheck::kNone) return "set `health_check_type` to ECS";
    if (!settings_.desired && side_.target > settings_.min_size && !side_.recovery)
      return "set `desired_capacity`: without it, only `min_size` is restored";
    if (!group_.scale_out_hooks.empty() || !group_.scale_in_hooks.empty()) {
      if (side_.recovery && *side_.recovery < kDrillFaultLength)
        return "give the lifecycle hooks a `completes_after`, or a shorter `heartbeat_timeout`";
    }
    return otherwise == kRoom || !side_.recovery ? otherwise : std::string(kRoom);
  }

  std::string for_zone_loss() const {
    if (zones_of_group(scenario_, side_.group).size() < 2)
      return "add vSwitches in other zones to `vswitch_ids`, and set `multi_az_policy` to BALANCE";
    if (side_.target < 2) return "keep 2 or more instances, under BALANCE";
    if (settings_.is_balanced_only() && side_.recovery_time() > kSlowRecovery)
      return "set `balance_mode` to BalancedBestEffort, so that other zones may fill in";
    if (settings_.is_balanced() || side_.recovery_time() > kSlowRecovery)
      return for_slow_return("spread over more zones in `vswitch_ids`");
    if (group_.containers) return "an ECI group fills its first zone, so run one group in each";
    if (group_.node_pool) return "set `multi_az_policy` to BALANCE";
    if (settings_.policy == ZonePolicy::kComposable) return "set `az_balance` to true";
    return fmt::format("set `multi_az_policy` to {} (Terraform replaces the group to do so)",
                       settings_.splits_markets() ? "COMPOSABLE, with `az_balance`" : "BALANCE");
  }

  std::string for_reclaim() const {
    if (!settings_.splits_markets()) {
      return "use COST_OPTIMIZED or COMPOSABLE, with `on_demand_base_capacity` and "
             "`compensate_with_on_demand`";
    }
    if (side_.recovery_time() > kSlowRecovery) return "set `compensate_with_on_demand` to true";
    return settings_.spot_remedy
               ? "raise `on_demand_base_capacity`"
               : "set `spot_instance_remedy` to true, or raise `on_demand_base_capacity`";
  }

  std::string for_refresh() const {
    if (group_.node_pool) return "lower `rolling_policy.max_parallelism`, or keep more nodes";
    if (!side_.refusal.empty()) return "refresh only a PRIORITY group without weights or `recycle`";
    return for_slow_return("set the refresh's `min_healthy_percentage` to 100");
  }

  std::string for_broken_image() const {
    if (group_.node_pool)
      return "set `rolling_policy.pause_policy` to FirstBatch, and keep 2 or more nodes";
    if (settings_.health_check != HealthCheck::kLoadBalancer)
      return "set `health_check_type` to LOAD_BALANCER, and roll back at a first checkpoint";
    return "give the refresh a small first checkpoint, and roll back during its pause";
  }

  const DrillSide& side_;
  const Scenario& scenario_;
  const GroupSpec& group_;
  const GroupSettings& settings_;
};

}  // namespace

std::string remedy_for(const DrillSide& side, DrillFault fault) {
  return Remedies(side).remedy_for(fault);
}

}  // namespace fleetsim
