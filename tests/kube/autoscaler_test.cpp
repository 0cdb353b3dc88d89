#include "tests/kube/cluster_play.h"

namespace fleetsim {
namespace {

constexpr const char* kTwoSizes = R"("node_pools": {
    "main": {"scaling_config": {"max_size": 9}},
    "big": {"instance_types": ["eight"], "scaling_config": {"max_size": 9}, "kubelet_configuration": {"max_pods": 48}}},
  "workloads": {"app": {"replicas": 6, "cpu": "1500m", "memory": "2Gi"}})";

TEST(ScaleUp, LeastWasteTakesThreeSmallNodes) {
  const Play run = play_cluster(kTwoSizes);
  EXPECT_EQ(run.steps("in_service{group=main}"), "0s=0 2m=3");
  EXPECT_EQ(run.at_end("launched"), 3);
  EXPECT_EQ(run.steps("pods_pending"), "0s=6 2m=0");
}

TEST(ScaleUp, PriorityOverrulesWaste) {
  const Play run = play_cluster(kTwoSizes, {"autoscaler.expander=priority",
                                            R"(autoscaler.priorities={"9": "big", "1": "main"})"});
  EXPECT_EQ(run.at_end("in_service{group=big}"), 2);
  EXPECT_EQ(run.at_end("launched"), 2);
}

TEST(ScaleUp, SaysWhyPodsWait) {
  const std::string fields =
      R"("node_pools": {"main": {"scaling_config": {"max_size": 1}}}, "workloads": {"app": {"replicas": 4, "cpu": 1}})";
  for (const auto& [setting, why] :
       {std::pair{"seed=1", ClusterReason::kAtMaxSize},
        {"workloads.app.cpu=4", ClusterReason::kTooLarge},
        {"workloads.app.node_selector.x=y", ClusterReason::kNoMatch},
        {"autoscaler.scale_up_from_zero=false", ClusterReason::kNotFromZero},
        {"node_pools.main.scaling_config.enable=false", ClusterReason::kNoRoom}}) {
    EXPECT_EQ(last_why(play_cluster(fields, {setting}), Happening::kPodsPending), why) << setting;
  }
}

TEST(ScaleUp, BackOffDoublesUpToHalfAnHour) {
  const Play run =
      play_cluster(R"("duration": 6000, "node_pools": {"main": {"scaling_config": {"max_size": 9}}},
    "workloads": {"app": {"replicas": 1, "cpu": 1}}, "timeline": [{"at": 0, "do": "stock_out"}])");
  EXPECT_EQ(happenings(run, Happening::kScaleUp), "0:1 330:1 960:1 2190:1 4020:1 5850:1");
  EXPECT_EQ(last_why(run, Happening::kPodsPending), ClusterReason::kBackingOff);
}

TEST(ScaleUp, DrySpotPoolsTakeTurnsBeforeTheFallbackIsAsked) {
  const std::string fields = R"("node_pools": {
      "main": {"scaling_config": {"max_size": 9}},
      "s1": {"instance_types": ["four"], "spot_strategy": "SpotAsPriceGo", "scaling_config": {"max_size": 9}},
      "s2": {"instance_types": ["four"], "spot_strategy": "SpotAsPriceGo", "scaling_config": {"max_size": 9}}},
    "autoscaler": {"expander": "priority", "priorities": {"50": "s1,s2", "10": ["main"]}},
    "workloads": {"app": {"replicas": 1, "cpu": 1}}, "timeline": [{"at": 0, "do": "stock_out", "market": "spot"}])";
  const Play slow = play_cluster(fields, {"assumptions.launch_failures_reported=false"});
  EXPECT_EQ(happenings(slow, Happening::kScaleUp), "0:1 900:1 1800:1 2700:1 3600:1 4500:1 5400:1");
  EXPECT_EQ(slow.steps("desired{group=main}"), "0s=0 1h30m=1");
  EXPECT_EQ(play_cluster(fields).steps("desired{group=main}"), "0s=0 1m=1");
}

TEST(ScaleUp, ANodeThatNeverRegistersIsRemoved) {
  const Play run =
      play_cluster(R"("duration": "20m", "cloud": {"images": {"bad": {"broken_rate": 1}}},
    "node_pools": {"main": {"image_id": "bad", "scaling_config": {"max_size": 9}}}, "workloads": {"app": {"replicas": 1}})");
  EXPECT_EQ(happenings(run, Happening::kBackOff), "900:300");
  EXPECT_EQ(run.steps("total"), "0s=1 16m=0");
}

TEST(ScaleUp, ARecycledNodeIsBackInAMinute) {
  const Play run = play_cluster(
      R"("node_pools": {"main": {"scaling_policy": "recycle", "scaling_config": {"max_size": 9}}},
    "workloads": {"app": {"replicas": [[0, 1], ["30m", 0], ["1h", 1]]}})");
  EXPECT_EQ(run.steps("in_service"), "0s=0 2m=1 40m30s=0 1h1m=1");
}

TEST(ScaleDown, WaitsForMoreThanTenMinutes) {
  // From 120 s the pod runs alone on its node, and would fit on the fixed pool's.
  const std::string fields = R"("node_pools": {"main": {"scaling_config": {"max_size": 1}},
      "fixed": {"instance_types": ["four"], "desired_size": 1}},
    "workloads": {"blocker": {"replicas": [[0, 1], [120, 0]], "cpu": 3, "node_selector": {"alibabacloud.com/nodepool-id": "fixed"}},
                  "filler": {"replicas": 1, "cpu": "900m", "node_selector": {"alibabacloud.com/nodepool-id": "fixed"}},
                  "app": {"replicas": 1, "cpu": "1000m", "memory": "3000Mi"}})";
  const Play run = play_cluster(fields);
  EXPECT_EQ(run.steps("in_service{group=main}"), "0s=0 2m=1 12m30s=0");
  EXPECT_EQ(run.steps("pods_running{workload=app}"), "0s=0 2m=1");
  EXPECT_EQ(run.at_end("pods_evicted"), 1);
  // 3600 of 7109 MiB is above half.
  EXPECT_EQ(play_cluster(fields, {"workloads.app.memory=3600Mi"}).at_end("in_service{group=main}"),
            1);
}

constexpr const char* kThreeIdle =
    R"("node_pools": {"main": {"desired_size": 3, "scaling_config": {"max_size": 9}}},
  "workloads": {"app": {"replicas": 3, "cpu": "100m"}})";

TEST(ScaleDown, OccupiedNodesGoSinglyAndEmptyOnesTenAtATime) {
  EXPECT_EQ(play_cluster(kThreeIdle).steps("in_service"), "0s=3 10m30s=2 11m=1");
  EXPECT_EQ(play_cluster(kThreeIdle,
                         {"node_pools.main.desired_size+node_pools.main.scaling_config.max_size=25",
                          "workloads.app.replicas=0"})
                .steps("in_service"),
            "0s=25 10m30s=15 11m=5 11m30s=0");
}

TEST(ScaleDown, SaysWhyANodeStays) {
  for (const auto& [setting, why] :
       {std::pair{"workloads.app.min_available=3", ClusterReason::kBudget},
        {"workloads.app.max_unavailable=0", ClusterReason::kBudget},
        {"workloads.app.namespace=kube-system", ClusterReason::kSystemPod},
        {"workloads.app.safe_to_evict=false", ClusterReason::kOptedOut},
        {"workloads.app.local_storage+autoscaler.skip_nodes_with_local_storage=true",
         ClusterReason::kLocalStorage},
        {"autoscaler.min_replica_count=4", ClusterReason::kFewReplicas},
        {"autoscaler.scale_down_enabled=false", ClusterReason::kScaleDownOff},
        {"node_pools.main.scaling_config.min_size=3", ClusterReason::kAtMinSize},
        {"node_pools.main.kubelet_configuration.max_pods=1", ClusterReason::kNoRoomElsewhere}}) {
    const Play run = play_cluster(kThreeIdle, {setting});
    EXPECT_EQ(run.steps("in_service"), "0s=3") << setting;
    EXPECT_EQ(last_why(run, Happening::kNodeKept), why) << setting;
  }
}

TEST(ScaleDown, ADrainThatABudgetHoldsUpIsAbandoned) {
  // Two pods a node, one at a time, and each takes longer to start than the drain may last.
  const Play run = play_cluster(
      kThreeIdle, {"duration=13m", "workloads.app.replicas=6", "workloads.app.max_unavailable=1",
                   "workloads.app.startup_time=5m"});
  EXPECT_EQ(happenings(run, Happening::kDrainStuck), "750:1");
  EXPECT_EQ(run.at_end("in_service"), 3);
  EXPECT_EQ(run.at_end("min(pods_running)"), 5);
}

TEST(PoolSize, AZeroFilledScalingConfigEmptiesThePool) {
  const std::string fields = R"("node_pools": {"main": {"desired_size": "3"}},
    "timeline": [{"at": "1h", "do": "update_node_pool", "scaling_config": {"min_size": 0, "max_size": 0}}])";
  const Play emptied = play_cluster(fields);
  EXPECT_EQ(emptied.steps("in_service"), "0s=3 1h=0");
  EXPECT_TRUE(emptied.warns(WarningCode::kAutoscalingToZero));
  const Play kept = play_cluster(fields, {"timeline[0].scaling_config.enable=false"});
  EXPECT_EQ(kept.steps("in_service"), "0s=3");
  EXPECT_FALSE(kept.warns(WarningCode::kAutoscalingToZero));
}

TEST(ScaleUp, WarnsOfPodsThatOnlyPartOfAPoolSuits) {
  EXPECT_FALSE(play_cluster(kTwoSizes).warns(WarningCode::kPodsFitNowhere));
  EXPECT_TRUE(play_cluster(kTwoSizes,
                           {R"(workloads.app.node_selector={"topology.kubernetes.io/zone": "b"})"})
                  .warns(WarningCode::kPodsFitNowhere));
}

TEST(PoolArguments, ComeAsStatesAndPulumiWriteThem) {
  const Play run = play_cluster(
      R"("node_pools": {"main": {"desiredSize": "2", "spotStrategy": "SpotWithPriceLimit", "image_type": "", "on_demand_base_capacity": "",
      "spotPriceLimits": [{"instanceType": "four", "priceLimit": "0.06"}], "instance_patterns": [], "data_disks": [], "scaling_config": [],
      "rolling_policy": [{"batch_interval": "", "pause_policy": "", "max_parallelism": 0}], "labels": {"key": "role", "value": ""}}},
    "workloads": {"app": {"replicas": 1, "node_selector": {"role": ""}, "tolerations": [{"key": "", "operator": "Exists", "effect": ""}]}})");
  EXPECT_EQ(run.at_end("in_service{market=spot} + pods_running"), 3);
  EXPECT_FALSE(run.warns(WarningCode::kNotModelled));
}

TEST(PoolArguments, ThoseWithoutEffectAreStillChecked) {
  for (const char* wrong :
       {"cis_enabled=banana", "eflo_node_group=5", "key_name=[1]", "tags=x", "image_type=banana"}) {
    EXPECT_ANY_THROW(play_cluster("", {fmt::format("node_pools.main.{}", wrong)})) << wrong;
  }
  EXPECT_NO_THROW(play_cluster(
      R"("node_pools": {"main": {"cis_enabled": true, "key_name": "", "tags": {"a": "b"}, "security_group_ids": ["sg-1"], "tee_config": [{"tee_enable": true}]}})"));
  EXPECT_TRUE(
      play_cluster(
          R"("node_pools": {"main": {"scaling_config": {"min_size": 1001, "max_size": 1001}}})")
          .warns(WarningCode::kServiceLimit));
}

TEST(ScaleUp, InstantScalingScansEveryTwoSecondsAndAsksFor180AtMost) {
  const Play run = play_cluster(R"("autoscaler": {"scaler_type": "goatscaler"},
    "node_pools": {"main": {"scaling_config": {"max_size": 300}}},
    "workloads": {"app": {"replicas": [[0, 0], [5, 200]], "cpu": 3}})");
  EXPECT_EQ(happenings(run, Happening::kScaleUp), "6:180 8:20");
  EXPECT_TRUE(run.warns(WarningCode::kNotModelled));
}

TEST(PoolArguments, SecretsAreNeverQuoted) {
  for (const char* line :
       {R"({"password": "HUN\"TER", "userData": "HUNTER", "x": 1})", R"({"password" "HUNTER"})",
        R"({"user_data": HUNTER})", R"({"password": "HUNTER)"}) {
    const std::string errors = errors_of({fmt::format(R"({{"node_pools": {{"p": {}}}}})", line)},
                                         {"node_pools.q.password=HUNTER"});
    EXPECT_NE(errors.find("***"), std::string::npos) << errors;
    EXPECT_EQ(errors.find("TER"), std::string::npos) << errors;
  }
}

TEST(PoolSize, IsAStringOrANumberButNeverGarbage) {
  EXPECT_EQ(play_cluster("", {R"(node_pools.main.desired_size="2")"}).at_end("in_service"), 2);
  EXPECT_EQ(play_cluster("", {R"(node_pools.main.desired_size="")"}).at_end("in_service"), 0);
  EXPECT_EQ(play_cluster("", {R"(node_pools.main.instances=["i-1", "i-2"])"}).at_end("in_service"),
            2);
  EXPECT_ANY_THROW(play_cluster("", {"node_pools.main.desired_size=two"}));
}

TEST(ScaleUp, GoesByThePoolsNewTemplateAfterAnUpdate) {
  const Play run = play_cluster(R"(
    "node_pools": {"main": {"scaling_config": {"max_size": 5}}},
    "workloads": {"web": {"replicas": 1, "cpu": "6"}},
    "timeline": [{"at": "1h", "do": "update_node_pool", "instance_types": ["eight"]}])");
  EXPECT_EQ(run.steps("pods_running"), "0s=0 1h2m=1");
}

Play play_auto_mode(const std::string& replicas, std::vector<std::string> settings = {}) {
  // `two` is too small for auto mode and `huge` too large, although both are cheaper.
  return Play({R"({"duration": "1h",
    "cloud": {"zones": ["a"], "instance_types": {
      "two": {"vcpu": 2, "memory_gib": 8, "price": 0.1},
      "eight": {"vcpu": 8, "memory_gib": 16, "price": 0.6},
      "four": {"vcpu": 4, "memory_gib": 8, "price": 0.3},
      "huge": {"vcpu": 32, "memory_gib": 32, "price": 0.2}}},
    "node_pools": {"main": {"auto_mode": {"enabled": true}}},
    "workloads": {"web": {"cpu": "1", "replicas": )" +
               replicas + "}}}"},
              std::move(settings));
}

TEST(AutoMode, AutoscalesFromNothingOnTheCheapestTypeOfItsRange) {
  // 3920m hold three pods, so seven need three nodes.
  const Play run = play_auto_mode("7");
  EXPECT_EQ(run.steps("in_service"), "0s=0 2m=3");
  EXPECT_NEAR(run.at_end("cost"), 0.9, 1e-9);
  EXPECT_TRUE(run.warns(WarningCode::kNotModelled));
}

TEST(AutoMode, StopsAtFiftyNodesUnlessToldOtherwise) {
  EXPECT_EQ(play_auto_mode("200").at_end("in_service"), 50);
  EXPECT_EQ(
      play_auto_mode("200", {"node_pools.main.scaling_config.max_size=60"}).at_end("in_service"),
      60);
  // 7910m hold seven.
  EXPECT_EQ(
      play_auto_mode("200", {R"(node_pools.main.instance_types=["eight"])"}).at_end("in_service"),
      29);
}

}  // namespace
}  // namespace fleetsim
