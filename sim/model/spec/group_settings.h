#pragma once

#include <optional>
#include <vector>

#include "sim/model/spec/configuration.h"

namespace fleetsim {

enum class ZonePolicy : std::uint8_t { kPriority, kBalance, kCostOptimized, kComposable };
constexpr auto names(ZonePolicy) {
  return words("PRIORITY", "BALANCE", "COST_OPTIMIZED", "COMPOSABLE");
}

enum class BalanceMode : std::uint8_t { kBestEffort, kOnly };
constexpr auto names(BalanceMode) { return words("BalancedBestEffort", "BalancedOnly"); }

enum class Allocation : std::uint8_t { kPriority, kLowestPrice };
constexpr auto names(Allocation) { return words("priority", "lowestPrice"); }

enum class PriceMode : std::uint8_t { kPerUnit, kPerVcpu };
constexpr auto names(PriceMode) { return words("PricePerUnit", "PricePerVCpu"); }

enum class RemovalPolicy : std::uint8_t { kOldestConfiguration, kOldestInstance, kNewestInstance };
constexpr auto names(RemovalPolicy) {
  return words("OldestScalingConfiguration", "OldestInstance", "NewestInstance");
}

enum class ReclaimMode : std::uint8_t { kRelease, kRecycle, kForceRelease, kForceRecycle };
constexpr auto names(ReclaimMode) {
  return words("release", "recycle", "forceRelease", "forceRecycle");
}

enum class HealthCheck : std::uint8_t { kNone, kInstance, kLoadBalancer };
constexpr auto names(HealthCheck) { return words("NONE", "ECS", "LOAD_BALANCER"); }

/// The simulator's own limit; the service's quota is 2,000.
inline constexpr int kGroupSizeMax = 100'000;

/// The arguments of a group that can change while it runs.
struct GroupSettings {
  int min_size = 0;
  int max_size = 0;
  std::optional<int> desired;
  Duration default_cooldown{};

  std::vector<SubnetId> subnets;
  ZonePolicy policy = ZonePolicy::kPriority;
  bool az_balance = false;
  BalanceMode balance_mode = BalanceMode::kBestEffort;
  bool auto_rebalance = false;
  Allocation allocation = Allocation::kPriority;
  std::optional<Allocation> spot_allocation;
  std::optional<PriceMode> price_mode;

  std::optional<int> on_demand_base;
  std::optional<int> on_demand_percentage;
  std::optional<bool> compensate;
  std::optional<int> option_on_demand_base;
  std::optional<int> option_on_demand_percentage;
  std::optional<bool> option_compensate;
  std::optional<int> spot_pools;
  bool spot_remedy = false;
  bool spot_auto_replace = false;

  std::vector<RemovalPolicy> removal_policies;
  ReclaimMode reclaim_mode = ReclaimMode::kRelease;
  Duration stop_timeout = kNever;
  /// The keenest check enabled: a load balancer's also sees all that the ECS check sees.
  HealthCheck health_check = HealthCheck::kInstance;
  Duration max_lifetime = kNever;

  /// A launch template, when there is one, is active instead of the configuration.
  std::optional<ConfigurationId> active_configuration;
  std::optional<TemplateId> launch_template;
  TemplateVersion template_version;
  std::vector<TypeChoice> template_overrides;

  /// The traffic weight in each load balancer, by the argument that attaches it.
  std::vector<int> classic_balancers;
  std::vector<int> alb_server_groups;
  std::vector<int> server_groups;

  bool has_valid_sizes() const {
    return min_size <= desired.value_or(min_size) && desired.value_or(min_size) <= max_size;
  }
  bool is_balanced() const {
    return policy == ZonePolicy::kBalance || (policy == ZonePolicy::kComposable && az_balance);
  }
  bool is_balanced_only() const { return is_balanced() && balance_mode == BalanceMode::kOnly; }
  /// Whether the policy knows an on-demand base and percentage.
  bool splits_markets() const {
    return policy == ZonePolicy::kCostOptimized || policy == ZonePolicy::kComposable;
  }
  bool recycles() const {
    return reclaim_mode == ReclaimMode::kRecycle || reclaim_mode == ReclaimMode::kForceRecycle;
  }
  bool has_load_balancer() const {
    return !classic_balancers.empty() || !alb_server_groups.empty() || !server_groups.empty();
  }
  /// False when every load balancer gives the instances weight 0.
  bool takes_traffic() const {
    const auto any_positive = [](const std::vector<int>& weights) {
      return std::ranges::any_of(weights, [](int weight) { return weight > 0; });
    };
    return !has_load_balancer() || any_positive(classic_balancers) ||
           any_positive(alb_server_groups) || any_positive(server_groups);
  }
};

}  // namespace fleetsim
