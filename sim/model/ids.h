#pragma once

#include <cstdint>
#include <variant>

#include "sim/base/table.h"

namespace fleetsim::inline model {

enum class ZoneId : std::uint8_t {};
enum class SubnetId : std::uint16_t {};
enum class TypeId : std::uint16_t {};
enum class ImageId : std::uint16_t {};
enum class TemplateId : std::uint16_t {};
/// The name of a group's own configuration, or of a launch template's version.
enum class ConfigurationId : std::uint16_t {};
enum class GroupId : std::uint16_t {};
enum class RuleId : std::uint16_t {};
enum class WorkloadId : std::uint16_t {};
enum class EntryId : std::uint32_t {};
/// One (zone, instance type, market).
enum class CapacityPoolId : std::uint32_t {};
/// Positive: the instance's launch number in its group. Otherwise minus its position in
/// `GroupSpec::instance_names`.
enum class InstanceName : std::int32_t {};

/// Whose requests these are.
using LoadOwner = std::variant<GroupId, WorkloadId>;

/// A set of zones, a bit for each.
using ZoneSet = std::uint64_t;
inline constexpr std::size_t kZonesMax = 64;
inline constexpr ZoneSet kAllZones = ~ZoneSet{};
constexpr ZoneSet zone_bit(ZoneId zone) { return ZoneSet{1} << index_of(zone); }

}  // namespace fleetsim::inline model
