#pragma once

#include <algorithm>
#include <any>
#include <memory>
#include <optional>
#include <vector>

#include "sim/model/spec/configuration.h"

namespace fleetsim::inline model {

/// Whether launches go to the emptiest zone and, if one fails there, whether it may go elsewhere.
enum class ZoneBalance : std::uint8_t { kNone, kBestEffort, kStrict };

/// What tells the group that an instance is unhealthy.
enum class HealthCheck : std::uint8_t { kNone, kInstance, kLoadBalancer };
constexpr bool sees_dead_instances(HealthCheck check) { return check != HealthCheck::kNone; }
/// Only a load balancer notices an instance that runs but fails its requests.
constexpr bool sees_broken_instances(HealthCheck check) {
  return check == HealthCheck::kLoadBalancer;
}

/// The simulator's own limit, far above the services' quotas.
inline constexpr int kGroupSizeMax = 100'000;

struct RefreshRequest;

/// The arguments of a group that can change while it runs, as far as every provider has them.
struct GroupSettings {
  int min_size = 0;
  int max_size = 0;
  std::optional<int> desired;
  Duration default_cooldown{};

  std::vector<SubnetId> subnets;
  ZoneBalance zone_balance = ZoneBalance::kNone;

  /// A scale-in stops instances instead of releasing them, and a scale-out starts them again.
  bool stops_on_scale_in = false;
  bool protects_new_instances = false;
  /// An instance that takes longer to shut down is released regardless.
  Duration shutdown_time_max = kNever;
  HealthCheck health_check = HealthCheck::kInstance;
  Duration max_lifetime = kNever;

  /// A launch template, when there is one, is active instead of the configuration.
  std::optional<ConfigurationId> active_configuration;
  std::optional<TemplateId> launch_template;
  TemplateVersion template_version;
  std::vector<TypeChoice> template_overrides;
  /// Whether the group buys a share of spot although its template does not ask for any.
  bool mixes_in_spot = false;
  /// The refresh that a change of what it launches sets off; may be null.
  std::shared_ptr<const RefreshRequest> refresh_on_update;

  /// The group's traffic weight in each load balancer.
  std::vector<int> load_balancer_weights;
  /// For a load balancer of another kind, which has no weights, takes an instance once it is in
  /// service, and drains one for this long ahead of its hooks.
  std::optional<Duration> deregistration_delay;

  /// The rest, in a type that only the provider knows.
  std::any own;

  bool has_valid_sizes() const {
    return min_size <= desired.value_or(min_size) && desired.value_or(min_size) <= max_size;
  }
  bool is_balanced() const { return zone_balance != ZoneBalance::kNone; }
  bool is_strictly_balanced() const { return zone_balance == ZoneBalance::kStrict; }
  bool has_load_balancer() const { return !load_balancer_weights.empty(); }
  /// False when every load balancer gives the instances weight 0.
  bool takes_traffic() const {
    return !has_load_balancer() ||
           std::ranges::any_of(load_balancer_weights, [](int weight) { return weight > 0; });
  }
};

}  // namespace fleetsim::inline model
