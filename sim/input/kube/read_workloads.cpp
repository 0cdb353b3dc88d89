#include "sim/input/kube/read_workloads.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/base/limits.h"
#include "sim/input/kube/quantities.h"
#include "sim/input/kube/read_placement.h"
#include "sim/input/scenario/readers.h"

namespace fleetsim::input {
namespace {

constexpr double kDefaultTolerance = 0.1;
constexpr Duration kDefaultPolicyPeriod = 15 * kSecond;

/// `rules` has Kubernetes' defaults for that direction.
HpaRules read_hpa_rules(const Node* behavior, std::string_view direction, HpaRules rules) {
  const Node* node = behavior != nullptr ? behavior->get(direction) : nullptr;
  if (node == nullptr) return rules;
  rules.stabilization_window =
      node->maybe<Duration>("stabilization_window_seconds").value_or(rules.stabilization_window);
  rules.select = node->value<HpaRules::Select>("select_policy");
  rules.tolerance = node->maybe<double>("tolerance").value_or(rules.tolerance);
  if (!node->items("policies").empty()) rules.policies.clear();
  for (const Node& policy : node->items("policies")) {
    rules.policies.push_back({policy.value<HpaPolicy::Type>("type"), policy.value<int>("value"),
                              policy.value<Duration>("period_seconds")});
  }
  return rules;
}

HpaSpec read_hpa(const Context& context, const Node& node) {
  const Node* behavior = node.get("behavior");
  const HpaPolicy all{HpaPolicy::Type::kPercent, 100, kDefaultPolicyPeriod};
  const HpaPolicy four{HpaPolicy::Type::kPods, 4, kDefaultPolicyPeriod};
  HpaSpec hpa{.min_replicas = node.value<int>("min_replicas"),
              .max_replicas = node.value<int>("max_replicas"),
              .target = node.value<double>("target_cpu_utilization"),
              .sync_period = node.value<Duration>("sync_period"),
              .has_behavior = behavior != nullptr,
              .up = read_hpa_rules(behavior, "scale_up",
                                   {.tolerance = kDefaultTolerance, .policies = {four, all}}),
              .down = read_hpa_rules(behavior, "scale_down",
                                     {.stabilization_window = 5 * kMinute,
                                      .tolerance = kDefaultTolerance,
                                      .policies = {all}})};
  if (hpa.min_replicas > hpa.max_replicas) {
    context.conflict(node, node,
                     fmt::format("`min_replicas` is {}, above the `max_replicas` of {}",
                                 hpa.min_replicas, hpa.max_replicas),
                     "lower the one, or raise the other");
    hpa.max_replicas = hpa.min_replicas;
  }
  return hpa;
}

SharedSeries read_replicas(Context& context, const Node& node, const std::optional<HpaSpec>& hpa) {
  const Node* given = hpa ? node.get("replicas") : context.require(node, "replicas");
  if (given == nullptr) return constant_series(hpa ? hpa->min_replicas : 0);
  SharedSeries series = read_series(context, *given);
  if (std::ranges::any_of(series->steps,
                          [](const Series::Step& step) { return step.value > kReplicasMax; })) {
    context.error(*given, "the workload is " + over_limit(kReplicasMax, "replicas"),
                  "check the series' `scale`");
  }
  if (!hpa) return series;
  if (!series->is_constant()) {
    context.error(*given, "the `hpa` sets the replicas, so they cannot follow a series too",
                  "give one number, for the start, and the series as `load.demand`");
  }
  // HPA-7: an HPA leaves a workload alone that has been scaled to 0.
  const double start = series->steps.front().value;
  return start == 0
             ? series
             : constant_series(std::clamp<double>(start, hpa->min_replicas, hpa->max_replicas));
}

void read_cpu_limit(const Context& context, const Node& node, Workload& workload) {
  const std::optional<Amount> limit =
      read_amount(context, node, "cpu_limit", Unit::kMillicores, false);
  workload.millicores_limit = limit.value_or(Amount{}).of(0);
  if (limit && workload.millicores_limit < workload.requests.millicores) {
    context.error(present(node.get("cpu_limit")), "the CPU limit is below the request",
                  "raise it, or lower `cpu`");
  }
}

LoadSpec read_served_load(Context& context, const Node& node) {
  LoadSpec load = read_pod_load(context, node);
  if (load.balancer && load.balancer->eject_after == kNever) {
    context.error(present(present(node.get("balancer")).get("eject_after")),
                  "Kubernetes takes a dead pod out of its Service, so it is always ejected",
                  R"(give the time that this takes, such as "40s")");
  }
  return load;
}

Workload read_workload(Context& context, const Node& node) {
  Workload workload{read_pod_spec(context, node)};
  if (const Node* hpa = node.get("hpa")) workload.hpa = read_hpa(context, *hpa);
  workload.replicas = read_replicas(context, node, workload.hpa);
  if (const Node* load = node.get("load")) workload.load = read_served_load(context, *load);
  read_cpu_limit(context, node, workload);
  workload.startup_time = node.value<Duration>("startup_time");
  workload.grace_period = node.value<Duration>("termination_grace_period_seconds");

  workload.priority = node.value<int>("priority");
  workload.may_preempt = node.value<std::string>("preemption_policy") != "Never";
  workload.is_expendable = workload.priority < context.scenario.cluster.autoscaler.expendable_below;

  workload.is_stateful_set = node.value<std::string>("kind") == "StatefulSet";
  workload.starts_in_order =
      workload.is_stateful_set && node.value<std::string>("pod_management_policy") != "Parallel";
  workload.has_zonal_volume = node.value<bool>("zonal_volume");

  context.one_of(node, {"max_unavailable", "min_available"}, false);
  workload.max_unavailable = read_amount(context, node, "max_unavailable", Unit::kPods);
  workload.min_available = read_amount(context, node, "min_available", Unit::kPods);
  workload.may_evict_unhealthy =
      workload.has_budget() &&
      node.value<std::string>("unhealthy_pod_eviction_policy") == "AlwaysAllow";
  workload.in_namespace = node.maybe<std::string>("namespace").value_or("default");
  workload.has_local_storage = node.value<bool>("local_storage");
  workload.safe_to_evict = node.maybe<bool>("safe_to_evict");
  return workload;
}

}  // namespace

void read_workloads(Context& context, const Node& root) {
  const std::span<const Node> workloads = root.items("workloads");
  if (root.items("node_pools").empty()) {
    for (const char* pods : {"workloads", "daemon_sets"}) {
      if (root.items(pods).empty()) continue;
      context.error(present(root.get(pods)), "pods need nodes", "add `node_pools`");
      return;
    }
  }
  ClusterSpec& cluster = context.scenario.cluster;
  for (const Node& daemon_set : root.items("daemon_sets"))
    cluster.named_daemon_sets.push_back(read_pod_spec(context, daemon_set));
  for (const Node& workload : workloads) cluster.workloads.add(read_workload(context, workload));
  read_topology_rules(context, workloads);
}

}  // namespace fleetsim::input
