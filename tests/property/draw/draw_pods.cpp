// Where a random workload's pods may go, how they come and go, and what scales them.

#include "tests/property/draw/sketch.h"

namespace fleetsim {
namespace {

/// Every node has the first three labels, and only those of some pools have `rack`.
std::vector<std::string> draw_topology_keys(Dice& dice) {
  const std::string first = dice.pick({"topology.kubernetes.io/zone", "topology.kubernetes.io/zone",
                                       "kubernetes.io/hostname", "tier", "rack"});
  if (first == "kubernetes.io/hostname" || dice.chance(70)) return {first};
  return {first, "kubernetes.io/hostname"};
}

Draft draw_rule(Dice& dice, const std::string& key, const std::vector<std::string>& workloads) {
  Draft rule = Draft::object().set("topology_key", key);
  if (dice.chance(30))
    rule.set("workloads", std::vector{dice.pick(workloads), dice.pick(workloads)});
  return rule;
}

Draft draw_spread(Dice& dice, const std::vector<std::string>& workloads) {
  Draft all = Draft::list();
  for (const std::string& key : draw_topology_keys(dice)) {
    Draft rule = draw_rule(dice, key, workloads).set("max_skew", dice.pick({1, 1, 2, 5}));
    if (dice.chance(30)) {
      rule.set("when_unsatisfiable", "ScheduleAnyway");
    } else if (dice.chance(25)) {
      rule.set("min_domains", dice.between(2, 4));
    }
    if (dice.chance(20)) rule.set("node_affinity_policy", "Ignore");
    if (dice.chance(30)) rule.set("node_taints_policy", "Honor");
    all.add(rule);
  }
  return all;
}

Draft draw_anti_affinity(Dice& dice, const std::vector<std::string>& workloads) {
  Draft all = Draft::list();
  for (const std::string& key : draw_topology_keys(dice)) {
    Draft rule = draw_rule(dice, key, workloads);
    if (dice.chance(40)) rule.set("weight", dice.pick({1, 100}));
    all.add(rule);
  }
  return all;
}

Draft draw_node_affinity(Dice& dice) {
  Draft terms = Draft::list();
  for (int term = dice.between(1, 2); term > 0; --term) {
    Draft all = Draft::list();
    for (int left = dice.pick({1, 1, 2}); left > 0; --left) {
      all.add(Draft::raw(dice.pick(
          {R"({"key": "topology.kubernetes.io/zone", "operator": "In", "values": ["a", "b"]})",
           R"({"key": "topology.kubernetes.io/zone", "operator": "NotIn", "values": ["a"]})",
           R"({"key": "tier", "operator": "In", "values": ["back"]})",
           R"({"key": "rack", "operator": "Exists"})",
           R"({"key": "rack", "operator": "DoesNotExist"})",
           R"({"key": "rack", "operator": "Gt", "values": ["1"]})",
           R"({"key": "rack", "operator": "Lt", "values": ["3"]})"})));
    }
    terms.add(Draft::object().set("match_expressions", all));
  }
  return terms;
}

Draft draw_hpa_rules(Dice& dice) {
  Draft rules = Draft::object();
  if (dice.chance(50)) rules.set("stabilization_window_seconds", dice.pick({0, 40, 600}));
  if (dice.chance(40)) rules.set("select_policy", dice.pick({"Min", "Min", "Disabled"}));
  if (dice.chance(25)) rules.set("tolerance", dice.pick({0.0, 0.3}));
  if (dice.chance(40)) return rules;
  Draft policies = Draft::list();
  for (int left = dice.between(1, 2); left > 0; --left) {
    const bool is_percent = dice.chance(50);
    Draft policy = Draft::object().set("type", is_percent ? "Percent" : "Pods");
    policy.set("value", is_percent ? dice.pick({10, 50, 200}) : dice.between(1, 4));
    policies.add(policy.set("period_seconds", dice.pick({15, 50, 120})));
  }
  return rules.set("policies", policies);
}

Draft draw_hpa(Dice& dice) {
  const int least = dice.between(1, 3);
  Draft hpa = Draft::object().set("min_replicas", least);
  hpa.set("max_replicas", least + dice.between(0, 20));
  hpa.set("target_cpu_utilization", dice.pick({50, 50, 80, 120}));
  if (dice.chance(70)) hpa.set("sync_period", dice.pick({40, 60}));
  if (dice.chance(50)) return hpa;
  Draft behavior = Draft::object();
  for (const char* direction : {"scale_up", "scale_down"}) {
    if (dice.chance(70)) behavior.set(direction, draw_hpa_rules(dice));
  }
  return hpa.set("behavior", behavior);
}

Draft draw_pod_load(Sketch& sketch) {
  Dice& dice = sketch.dice;
  Draft load = Draft::object().set("per_pod", 100);
  load.set("demand", sketch.stormy_series(0, 15, 100, 70 * dice.between(0, 4)));
  // Queues take ten times as long to play, so they are kept rare.
  if (dice.chance(5)) load.set("service_time", "40ms").set("timeout", "2s");
  if (dice.chance(50)) {
    Draft balancer = Draft::object().set("cross_zone", dice.chance(70));
    if (dice.chance(70)) balancer.set("eject_after", dice.pick({"0s", "40s", "5m"}));
    load.set("balancer", balancer);
  }
  if (dice.chance(20)) load.set("retries", 2);
  return load;
}

}  // namespace

void draw_pod_rules(Dice& dice, const std::vector<std::string>& workloads, Draft& workload) {
  if (dice.chance(20)) workload.set("node_affinity", draw_node_affinity(dice));
  if (dice.chance(45)) workload.set("topology_spread", draw_spread(dice, workloads));
  if (dice.chance(25)) workload.set("pod_anti_affinity", draw_anti_affinity(dice, workloads));
  if (dice.chance(60)) workload.set("priority", dice.pick({-100, -10, -1, 5, 1000}));
  if (dice.chance(15)) workload.set("preemption_policy", "Never");
  if (dice.chance(30)) {
    workload.set("kind", "StatefulSet");
    workload.set("pod_management_policy", dice.pick({"OrderedReady", "Parallel"}));
  }
  if (dice.chance(25)) workload.set("zonal_volume", true);
  if (dice.chance(25)) workload.set("unhealthy_pod_eviction_policy", "AlwaysAllow");
  if (dice.chance(50))
    workload.set("termination_grace_period_seconds", dice.pick({30, 30, 300, 2400}));
}

bool draw_pod_scaling(Sketch& sketch, Draft& workload) {
  Dice& dice = sketch.dice;
  if (dice.chance(70)) return false;
  workload.set("load", draw_pod_load(sketch));
  if (dice.chance(30)) workload.set("cpu_limit", dice.pick({"3", "4"}));
  if (dice.chance(20)) return false;
  workload.set("hpa", draw_hpa(dice));
  if (dice.chance(40)) workload.set("replicas", dice.between(0, 12));
  return true;
}

Draft draw_daemon_set(Dice& dice) {
  Draft pod = Draft::object().set("cpu", dice.pick({"100m", "900m"})).set("memory", "200Mi");
  if (dice.chance(30)) pod.set("node_selector", Draft::object().set("tier", "front"));
  if (dice.chance(30)) pod.set("node_affinity", draw_node_affinity(dice));
  if (dice.chance(50)) pod.set("tolerations", Draft::raw(R"([{"operator": "Exists"}])"));
  return pod;
}

}  // namespace fleetsim
