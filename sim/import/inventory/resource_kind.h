#pragma once

#include <compare>
#include <string_view>

namespace fleetsim::import {

/// The part that a resource plays, whatever its tool calls its type. A provider defines further
/// kinds for the resources that only it has.
struct ResourceKind {
  std::string_view name;
  /// Whether each such resource belongs to one scaling group.
  bool is_group_member = false;

  auto operator<=>(const ResourceKind&) const = default;
};

inline constexpr ResourceKind kGroupKind{"group"};
inline constexpr ResourceKind kNodePoolKind{"node pool"};
inline constexpr ResourceKind kSubnetKind{"subnet"};
inline constexpr ResourceKind kTemplateKind{"launch template"};

inline constexpr ResourceKind kRuleKind{.name = "scaling rule", .is_group_member = true};
inline constexpr ResourceKind kAlarmKind{.name = "alarm", .is_group_member = true};
inline constexpr ResourceKind kScheduleKind{.name = "schedule", .is_group_member = true};
inline constexpr ResourceKind kHookKind{.name = "lifecycle hook", .is_group_member = true};
inline constexpr ResourceKind kRefreshKind{.name = "refresh", .is_group_member = true};

// These come only from the responses of an API.

inline constexpr ResourceKind kInstanceKind{.name = "instance", .is_group_member = true};
inline constexpr ResourceKind kActivityKind{"activity"};
inline constexpr ResourceKind kInstanceTypeKind{"instance type"};
inline constexpr ResourceKind kSpotPriceKind{"spot price"};
inline constexpr ResourceKind kPriceKind{"price"};
inline constexpr ResourceKind kSampleKind{"metric sample"};

}  // namespace fleetsim::import
