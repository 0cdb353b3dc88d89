// A group's target groups, and what they mean for its requests.

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/document/spelling.h"
#include "sim/input/scenario/readers.h"
#include "sim/providers/aws/scenario/readers.h"

namespace fleetsim::aws {

using input::Context;
using input::Node;

namespace {

std::optional<BalancerSpec::HealthyMinimum> read_minimum(const Node* node) {
  if (node == nullptr) return std::nullopt;
  const auto number = [&](std::string_view name, double standard) {
    const Node* field = node->get(name);
    return field != nullptr && field->is_number() ? field->number : standard;
  };
  const BalancerSpec::HealthyMinimum minimum{
      static_cast<int>(number("minimum_healthy_targets_count", 1)),
      number("minimum_healthy_targets_percentage", 0)};
  // With no healthy target at all, every request fails wherever it is sent.
  return minimum.count > 1 || minimum.percent > 0 ? std::optional(minimum) : std::nullopt;
}

/// AWS-ELB-5: an application load balancer crosses zones unless told not to, and a network one does
/// not.
bool crosses_zones(const Node& node) {
  const bool is_application = node.value<std::string>("protocol").starts_with("HTTP");
  const Node* given = node.get("load_balancing_cross_zone_enabled");
  return given != nullptr && given->kind == Node::Kind::kBoolean ? given->as<bool>()
                                                                 : is_application;
}

TargetGroup read_target_group(const Context& context, const Node& node) {
  TargetGroup group{.deregistration_delay = node.value<Duration>("deregistration_delay")};
  if (const Node* check = node.get("health_check")) {
    group.check_interval = check->maybe<Duration>("interval").value_or(group.check_interval);
    group.unhealthy_threshold =
        check->maybe<int>("unhealthy_threshold").value_or(group.unhealthy_threshold);
  }
  BalancerSpec& balancer = group.balancer;
  if (node.value<std::string>("load_balancing_algorithm_type") == "least_outstanding_requests")
    balancer.algorithm = BalancerSpec::Algorithm::kLeastConnections;
  balancer.cross_zone = crosses_zones(node);
  balancer.slow_start = node.value<Duration>("slow_start");
  if (const Node* health = node.get("target_group_health")) {
    balancer.fails_open_below = read_minimum(health->get("unhealthy_state_routing"));
    balancer.withdraws_zone_below = read_minimum(health->get("dns_failover"));
  }
  if (balancer.slow_start > Duration{} && balancer.slow_start < 30 * kSecond) {
    context.error(present(node.get("slow_start")), "`slow_start` must be 0, or at least 30 seconds",
                  "give 0, or 30 to 900");
  } else if (balancer.slow_start > Duration{} &&
             node.value<std::string>("load_balancing_algorithm_type") != "round_robin") {
    context.error(present(node.get("slow_start")), "`slow_start` works only with round_robin",
                  "set it to 0, or change the algorithm");
  }
  return group;
}

}  // namespace

std::optional<std::vector<TargetGroup>> read_target_groups(const Context& context,
                                                           const Node& node) {
  bool has_any = false;
  for (const char* name : {"target_group_arns", "load_balancers", "traffic_source"}) {
    for (const Node& entry : node.items(name)) {
      for (const Node& part : entry.children) part.was_read = true;
      has_any = true;
    }
  }
  std::vector<TargetGroup> groups;
  if (node.get("target_groups") == nullptr) {
    if (has_any) groups.emplace_back();
    return has_any || node.get("target_group_arns") != nullptr ? std::optional(groups)
                                                               : std::nullopt;
  }
  for (const Node& entry : node.items("target_groups"))
    groups.push_back(read_target_group(context, entry));
  return groups;
}

void balance_load(const Context& context, const Node& node, GroupSpec& group) {
  const std::vector<TargetGroup>& all = own_settings(group.settings).target_groups;
  if (!group.load || all.empty()) return;
  const TargetGroup& first = all.front();
  BalancerSpec balancer = first.balancer;
  // AWS-ELB-1: a failure comes, on average, halfway between two checks.
  balancer.eject_after = first.time_to_fail() + first.check_interval / 2;
  if (const Node* written = present(node.get("load")).get("balancer")) {
    const BalancerSpec& own = present(group.load->balancer);
    if (written->given("algorithm") != nullptr) balancer.algorithm = own.algorithm;
    if (written->given("cross_zone") != nullptr) balancer.cross_zone = own.cross_zone;
    if (own.eject_after) balancer.eject_after = own.eject_after;
  }
  group.load->balancer = balancer;
  if (all.size() > 1) {
    context.warn(WarningCode::kNotModelled, present(node.get("target_groups")),
                 fmt::format("all of the `load` is balanced as {} does it",
                             node.items("target_groups").front().key),
                 "put the target group that takes most requests first");
  }
}

}  // namespace fleetsim::aws
