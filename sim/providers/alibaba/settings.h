#pragma once

#include <optional>
#include <vector>

#include "sim/base/patch.h"
#include "sim/model/spec/group_settings.h"

namespace fleetsim::alibaba {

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

/// The arguments of a scaling group that only this service has. They travel in
/// `GroupSettings::own`.
struct OwnSettings {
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

  /// The traffic weight in each load balancer, by the argument that attaches it.
  std::vector<int> classic_balancers;
  std::vector<int> alb_server_groups;
  std::vector<int> server_groups;

  /// Whether the policy knows an on-demand base and percentage.
  bool splits_markets() const {
    return is_any_of(policy, ZonePolicy::kCostOptimized, ZonePolicy::kComposable);
  }
};

const OwnSettings& default_own_settings();

/// The defaults, if none has been set. The controller asks at every change, so this is inline.
inline const OwnSettings& own_settings(const GroupSettings& settings) {
  const auto* own = std::any_cast<OwnSettings>(&settings.own);
  return own != nullptr ? *own : default_own_settings();
}

/// Replaces them, and updates the shared settings that follow from them.
void set_own_settings(GroupSettings& settings, OwnSettings own);

template <class Member, class Value>
void set_own(GroupSettings& settings, Member OwnSettings::*member, Value value) {
  OwnSettings own = own_settings(settings);
  own.*member = std::move(value);
  set_own_settings(settings, std::move(own));
}

template <class Member, class Value>
void set_own(Patch<GroupSettings>& patch, Member OwnSettings::*member, Value value) {
  patch.edit([member, kept = Member(std::move(value))](GroupSettings& settings) {
    set_own(settings, member, kept);
  });
}

}  // namespace fleetsim::alibaba
