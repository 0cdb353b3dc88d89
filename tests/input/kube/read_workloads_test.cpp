#include "tests/input/loading.h"

namespace fleetsim {
namespace {

std::shared_ptr<const ScenarioSpec> load_workload(const std::string& fields) {
  return load_files({{"pool.json", R"({"extends": "plain.json",
    "node_pools": {"main": {"instance_types": ["m"], "desired_size": 2}},
    "cloud": {"instance_types": {"m": {"vcpu": 4, "memory_gib": 8, "price": 1}}},
    "workloads": {"app": {"cpu": 1, )" +
                                       fields + "}}}"}});
}

std::string with_expression(const std::string& expression) {
  return R"("replicas": 1, "node_affinity": [{"match_expressions": [{"key": "size", )" +
         expression + "}]}]";
}

TEST(ReadWorkloads, RefusesWhatKubernetesWould) {
  const std::pair<std::string, const char*> cases[] = {
      {with_expression(R"("operator": "In")"), "`In` needs `values`"},
      {with_expression(R"("operator": "Exists", "values": ["1"])"), "`Exists` takes no `values`"},
      {with_expression(R"("operator": "Gt", "values": ["1", "2"])"), "`Gt` needs one integer"},
      {with_expression(R"("operator": "Lt", "values": ["4.0"])"), "`Lt` needs one integer"},
      {with_expression(R"("operator": "Lt", "values": ["1e3"])"), "`Lt` needs one integer"},
      {R"("replicas": 1, "topology_spread": [{"topology_key": "z"}, {"topology_key": "z", "max_skew": 2}])",
       "one constraint for each"},
      {R"("replicas": 1, "topology_spread": [{"topology_key": "z", "min_domains": 2, "when_unsatisfiable": "ScheduleAnyway"}])",
       "only with DoNotSchedule"},
      {R"("replicas": 1, "cpu_limit": "500m")", "below the request"},
      {R"("hpa": {"min_replicas": 5, "max_replicas": 4})", "above the `max_replicas` of 4"}};
  for (const auto& each : cases)
    EXPECT_TRUE(is_one_error(errors_from([&] { load_workload(each.first); }), each.second))
        << each.first;
}

TEST(ReadWorkloads, RefusesWhatCannotBeSimulated) {
  const std::pair<std::string, const char*> cases[] = {
      {R"("priority": 1)", "replicas"},
      {R"("replicas": [[0, 1], ["1h", 2]], "hpa": {"max_replicas": 4})",
       "cannot follow a series too"},
      {R"("replicas": 1, "pod_anti_affinity": [{"topology_key": "z", "workloads": ["apq"]}])",
       "apq"},
      {R"("replicas": 1, "load": {"per_pod": 1, "demand": 1, "balancer": {"eject_after": "never"}})",
       "always ejected"}};
  for (const auto& each : cases)
    EXPECT_TRUE(is_one_error(errors_from([&] { load_workload(each.first); }), each.second))
        << each.first;
}

TEST(ReadWorkloads, OneKeyMayHaveAHardAndASoftSpread) {
  const auto scenario =
      load_workload(R"("replicas": 1, "topology_spread": [{"topology_key": "z", "max_skew": 3},
    {"topology_key": "z", "when_unsatisfiable": "ScheduleAnyway"}])");
  EXPECT_EQ(scenario->cluster.workloads[WorkloadId{}].topology_spread.size(), 2U);
}

TEST(ReadWorkloads, ABehaviorIsMergedWithKubernetesDefaults) {
  const auto scenario = load_workload(
      R"("hpa": {"max_replicas": 4, "behavior": {"scale_down": {"select_policy": "Min"}}})");
  const HpaSpec& hpa = present(scenario->cluster.workloads[WorkloadId{}].hpa);
  EXPECT_EQ(hpa.down.select, HpaRules::Select::kMin);
  EXPECT_EQ(hpa.down.stabilization_window, 5 * kMinute);
  EXPECT_EQ(hpa.down.policies.size(), 1U);
  EXPECT_EQ(hpa.up.stabilization_window, Duration{});
  EXPECT_EQ(hpa.up.policies.size(), 2U);
}

}  // namespace
}  // namespace fleetsim
