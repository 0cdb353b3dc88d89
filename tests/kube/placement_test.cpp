#include "sim/kube/cluster.h"
#include "sim/run/simulation.h"
#include "tests/kube/cluster_play.h"

namespace fleetsim {
namespace {

/// A node of an example. Beside `labels`, the first has `node: node1`, and so on.
struct ExampleNode {
  std::string labels;
  /// How many pods that the new one's rules count are there already.
  int pods = 0;
  std::string taints = "[]";
};
using ExampleNodes = std::vector<ExampleNode>;

ExampleNode in_zone(const std::string& zone, int pods) {
  return {fmt::format(R"(, "zone": "{}")", zone), pods};
}

/// Each node is a pool of its own, and its pods are the workload `onN`. Returns the numbers of the
/// nodes that would take a pod of `mypod`, which has these fields.
std::string nodes_for(const ExampleNodes& example, const std::string& fields) {
  std::string pools;
  std::string workloads;
  for (std::size_t number = 1; number <= 5; ++number) {
    const bool exists = number <= example.size();
    const ExampleNode node = exists ? example[number - 1] : ExampleNode();
    pools += fmt::format(
        R"({0}"node{1}": {{"instance_types": ["four"], "desired_size": {2}, "taints": {3}, "labels": {{"node": "node{1}"{4}}}}})",
        number > 1 ? "," : "", number, int{exists}, node.taints, node.labels);
    workloads +=
        fmt::format(R"("on{0}": {{"replicas": {1}, "node_selector": {{"node": "node{0}"}}}},)",
                    number, node.pods);
  }
  const auto scenario = load_text(
      {kClusterBase,
       fmt::format(
           R"({{"node_pools": {{{}}}, "workloads": {{{} "mypod": {{"replicas": 0, {}}}}}}})", pools,
           workloads, fields)});
  run::Simulation simulation(*scenario, {.seed = 1});
  simulation.run();
  const kube::Nodes& nodes = present(simulation.cluster()).state().nodes;
  const auto& all = scenario->cluster.workloads;
  const auto mypod =
      static_cast<WorkloadId>(std::ranges::find(all, "mypod", &Workload::name) - all.begin());
  const kube::PodFilter filter(nodes, nodes.counts(), {mypod});
  std::string numbers;
  for (const kube::NodeId id : nodes.ids()) {
    if (nodes.kind_of(id).offer.takes(mypod) && filter.admits(nodes[id].host))
      numbers += scenario->groups[nodes[id].pool].name.back();
  }
  return numbers;
}

/// A constraint that counts the pods of the example, and the new one.
std::string spread_by(const std::string& key, const std::string& more = "") {
  return fmt::format(
      R"({{"topology_key": "{}", "workloads": ["on1", "on2", "on3", "on4", "on5", "mypod"]{}}})",
      key, more);
}
std::string spreads(const std::string& list) { return R"("topology_spread": [)" + list + "]"; }

// The examples are those of Kubernetes' page "Pod Topology Spread Constraints", unless a test names
// another.

ExampleNodes four_nodes() {
  return {in_zone("A", 1), in_zone("A", 1), in_zone("B", 1), in_zone("B", 0)};
}

TEST(SpreadExamples, OneConstraint) {
  EXPECT_EQ(nodes_for(four_nodes(), spreads(spread_by("zone"))), "34");
  EXPECT_EQ(nodes_for(four_nodes(), spreads(spread_by("zone", R"(, "max_skew": 2)"))), "1234");
  EXPECT_EQ(nodes_for(four_nodes(), spreads(spread_by("node"))), "4");
  EXPECT_EQ(nodes_for(four_nodes(), spreads(spread_by("kubernetes.io/hostname"))), "4");
  EXPECT_EQ(nodes_for(four_nodes(),
                      spreads(spread_by("zone", R"(, "when_unsatisfiable": "ScheduleAnyway")"))),
            "1234");
}

TEST(SpreadExamples, TwoConstraintsMustBothHold) {
  EXPECT_EQ(nodes_for(four_nodes(), spreads(spread_by("zone") + "," + spread_by("node"))), "4");
}

TEST(SpreadExamples, ConflictingConstraintsLeaveNoNode) {
  const ExampleNodes nodes{in_zone("A", 2), in_zone("A", 1), in_zone("B", 2)};
  EXPECT_EQ(nodes_for(nodes, spreads(spread_by("zone"))), "3");
  EXPECT_EQ(nodes_for(nodes, spreads(spread_by("node"))), "2");
  EXPECT_EQ(nodes_for(nodes, spreads(spread_by("zone") + "," + spread_by("node"))), "");
}

TEST(SpreadExamples, NodeAffinityLeavesAZoneOutOfTheSkew) {
  ExampleNodes nodes = four_nodes();
  nodes.push_back(in_zone("C", 0));
  const std::string not_c =
      R"(, "node_affinity": [{"match_expressions": [{"key": "zone", "operator": "NotIn", "values": ["C"]}]}])";
  EXPECT_EQ(nodes_for(nodes, spreads(spread_by("zone"))), "5");
  EXPECT_EQ(nodes_for(nodes, spreads(spread_by("zone")) + not_c), "34");
  EXPECT_EQ(
      nodes_for(nodes, spreads(spread_by("zone", R"(, "node_affinity_policy": "Ignore")")) + not_c),
      "");
}

// These two are the page's implicit conventions.
TEST(SpreadExamples, ANodeThatLacksAKeyIsNeitherCountedNorUsed) {
  for (const char* host : {"node", "kubernetes.io/hostname"}) {
    EXPECT_EQ(nodes_for({{"", 2}, in_zone("A", 1), in_zone("B", 2)},
                        spreads(spread_by("zone") + "," + spread_by(host))),
              "2")
        << host;
  }
  ExampleNodes nodes = four_nodes();
  nodes.push_back({R"(, "zone-typo": "C")"});
  EXPECT_EQ(nodes_for(nodes, spreads(spread_by("zone"))), "34");
}

TEST(SpreadExamples, APodThatItsOwnRuleDoesNotCountAddsNoSkew) {
  // The zones stay at 2 and 1 wherever it goes.
  EXPECT_EQ(nodes_for(four_nodes(),
                      spreads(R"({"topology_key": "zone", "workloads": ["on1", "on2", "on3"]})")),
            "1234");
}

// The API's comments on the fields of TopologySpreadConstraint have these three zones.
TEST(SpreadExamples, MaxSkewAndMinDomains) {
  const struct {
    std::array<int, 3> pods;
    const char* fields;
    const char* want;
  } cases[] = {{{2, 2, 1}, "", "3"},
               {{2, 2, 1}, R"(, "max_skew": 2)", "123"},
               {{3, 1, 1}, "", "23"},
               {{2, 2, 2}, R"(, "max_skew": 2, "min_domains": 5)", ""},
               {{2, 2, 2}, R"(, "max_skew": 2, "min_domains": 3)", "123"}};
  for (const auto& [pods, fields, want] : cases) {
    EXPECT_EQ(nodes_for({in_zone("A", pods[0]), in_zone("B", pods[1]), in_zone("C", pods[2])},
                        spreads(spread_by("zone", fields))),
              want)
        << pods[0] << pods[1] << pods[2] << fields;
  }
}

TEST(Spread, ATaintedNodeCountsUnlessTaintsAreHonored) {
  ExampleNodes nodes{in_zone("A", 1), in_zone("B", 1), in_zone("C", 0)};
  nodes[2].taints = R"([{"key": "special", "effect": "NoSchedule"}])";
  EXPECT_EQ(nodes_for(nodes, spreads(spread_by("zone"))), "");
  EXPECT_EQ(nodes_for(nodes, spreads(spread_by("zone", R"(, "node_taints_policy": "Honor")"))),
            "12");
}

TEST(Spread, APreferenceOutweighsFreeRoomButNeverKeepsAPodPending) {
  // Zone a has three empty nodes, and zone b one with room for two pods.
  const std::string fields =
      R"("node_pools": {"main": {"instances": [{"zone": "a", "count": 3}, {"zone": "b"}], "desired_size": 4}},
    "workloads": {"other": {"replicas": 1, "cpu": 1, "node_selector": {"topology.kubernetes.io/zone": "b"}},
      "web": {"replicas": [[0, 0], ["1m", 2], ["2m", 4], ["3m", 8]], "cpu": 1,
        "topology_spread": [{"topology_key": "topology.kubernetes.io/zone", "when_unsatisfiable": "ScheduleAnyway"}]}})";
  const Play run = play_cluster(fields);
  EXPECT_EQ(run.steps("pods_running{workload=web, zone=a}"), "0s=0 1m=1 2m=2 3m=6");
  EXPECT_EQ(run.steps("pods_running{workload=web, zone=b}"), "0s=0 1m=1 2m=2");
}

TEST(NodeAffinity, MeetsEveryExpressionOfAnyTerm) {
  const ExampleNodes nodes{{R"(, "size": "2")"}, {R"(, "size": "10")"}, {R"(, "size": "big")"}, {}};
  const auto term = [](const std::string& all) {
    return R"({"match_expressions": [)" + all + "]}";
  };
  const std::string exists = R"({"key": "size", "operator": "Exists"})";
  const std::string absent = R"({"key": "size", "operator": "DoesNotExist"})";
  const std::string not_two = R"({"key": "size", "operator": "NotIn", "values": ["2"]})";
  const std::string small = R"({"key": "size", "operator": "Lt", "values": ["10"]})";
  const std::pair<std::string, const char*> cases[] = {
      {term(R"({"key": "size", "operator": "In", "values": ["2", "big"]})"), "13"},
      {term(R"({"key": "size", "operator": "Gt", "values": ["2"]})"), "2"},
      {term(small), "1"},
      {term(not_two), "234"},
      {term(exists), "123"},
      {term(absent), "4"},
      {term(exists + "," + not_two), "23"},
      {term(small) + "," + term(absent), "14"}};
  for (const auto& [terms, want] : cases)
    EXPECT_EQ(nodes_for(nodes, R"("node_affinity": [)" + terms + "]"), want) << terms;
  EXPECT_EQ(nodes_for(nodes, R"("node_selector": {"size": "10"}, "node_affinity": [)" +
                                 term(exists) + "]"),
            "2");
}

TEST(AntiAffinity, KeepsAPodOutOfTheWholeDomain) {
  const auto away_from_first = [](const char* key) {
    return fmt::format(R"("pod_anti_affinity": [{{"topology_key": "{}", "workloads": ["on1"]}}])",
                       key);
  };
  const ExampleNodes nodes{in_zone("A", 1), in_zone("A", 0), in_zone("B", 1), {}};
  EXPECT_EQ(nodes_for(nodes, away_from_first("zone")), "34");
  EXPECT_EQ(nodes_for(nodes, away_from_first("kubernetes.io/hostname")), "234");
}

// The page "Assigning Pods to Nodes" keeps three caches on three nodes in this way.
TEST(AntiAffinity, ARequirementLeavesTheFourthPodOfThreeNodesPending) {
  const Play run = play_cluster(R"("node_pools": {"main": {"desired_size": 3}},
  "workloads": {"cache": {"replicas": [[0, 3], ["1m", 4]], "pod_anti_affinity": [{"topology_key": "kubernetes.io/hostname"}]}})");
  EXPECT_EQ(run.steps("pods_running"), "0s=3");
  EXPECT_EQ(last_why(run, Happening::kPodsPending), ClusterReason::kAntiAffinity);
}

TEST(AntiAffinity, BindsThePodsThatItNamesToo) {
  const Play run = play_cluster(R"("node_pools": {"main": {"desired_size": 1}}, "workloads": {
    "shy": {"replicas": [[0, 1], ["10m", 0]], "termination_grace_period_seconds": 60,
            "pod_anti_affinity": [{"topology_key": "kubernetes.io/hostname", "workloads": ["web"]}]},
    "web": {"replicas": [[0, 0], ["1m", 1]]}})");
  // A pod repels others until its grace period is over.
  EXPECT_EQ(run.steps("pods_running{workload=web}"), "0s=0 11m=1");
}

TEST(AntiAffinity, APreferenceDoublesUpOnlyOnceEveryNodeHasAPod) {
  const Play run = play_cluster(R"("assumptions": {"pod_placement": "pack"},
    "node_pools": {"main": {"desired_size": 2, "multi_az_policy": "BALANCE"}},
    "workloads": {"web": {"replicas": [[0, 2], ["1m", 4]], "cpu": 1,
                          "pod_anti_affinity": [{"topology_key": "kubernetes.io/hostname", "weight": 1}]}})");
  EXPECT_EQ(run.steps("pods_running{zone=a}"), "0s=1 1m=2");
  EXPECT_EQ(run.steps("pods_running{zone=b}"), "0s=1 1m=2");
}

TEST(DaemonSets, TakeRoomOnlyOnTheNodesThatTheySelectAndTolerate) {
  // A node has room for three of these pods, or for two beside the agent.
  const std::string fields =
      R"("node_pools": {"main": {"desired_size": 2, "multi_az_policy": "BALANCE"}},
    "daemon_sets": {"agent": {"cpu": 1}}, "workloads": {"web": {"replicas": 9, "cpu": 1, "tolerations": [{"operator": "Exists"}]}})";
  const std::string taint =
      R"(node_pools.main.taints=[{"key": "special", "effect": "NoSchedule"}])";
  const std::pair<std::vector<std::string>, int> cases[] = {
      {{"seed=1"}, 4},
      {{R"(daemon_sets.agent.node_selector={"topology.kubernetes.io/zone": "a"})"}, 5},
      {{taint}, 6},
      {{taint, R"(daemon_sets.agent.tolerations=[{"key": "special"}])"}, 4}};
  for (const auto& [settings, running] : cases)
    EXPECT_EQ(play_cluster(fields, settings).at_end("pods_running"), running) << settings.back();
}

}  // namespace
}  // namespace fleetsim
