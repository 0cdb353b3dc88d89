#include "sim/cloud/subscriptions.h"
#include "sim/input/document/literals.h"
#include "sim/providers/alibaba/market.h"
#include "tests/kube/cluster_play.h"

namespace fleetsim {
namespace {

TEST(Subscription, LeavingThePoolRefundsNothing) {
  const Play run = play_cluster(
      R"("duration": "30d", "node_pools": {"main": {"desired_size": "4", "instance_charge_type": "PrePaid", "period": 1}},
    "timeline": [{"at": "10d", "do": "update_node_pool", "desired_size": "2"}])");
  EXPECT_EQ(run.steps("in_service{market=subscription}"), "0s=4 10d=2");
  EXPECT_NEAR(run.at_end("cost"), 400, 1e-5);
  EXPECT_NEAR(run.at("15d", "cost"), 200, 1e-5);
  EXPECT_EQ(run.steps("prepaid"), "0s=400");
}

TEST(Subscription, ATermEndsAtMidnightInChina) {
  const auto moment = [](const char* text) { return present(input::parse_timestamp(text)); };
  EXPECT_EQ(alibaba::end_of_term(moment("2019-08-09T13:00:00+08:00"), 1),
            moment("2019-09-10T00:00:00+08:00"));
  EXPECT_EQ(alibaba::end_of_term(moment("2026-01-31T01:00:00+08:00"), 1),
            moment("2026-03-01T00:00:00+08:00"));
}

constexpr const char* kBoughtInAugust =
    R"("start": "2019-08-09T13:00:00+08:00", "duration": "61d11h",
  "node_pools": {"main": {"desired_size": 1, "instance_charge_type": "PrePaid", "auto_renew": true}})";

TEST(Subscription, ARenewalIsPaidEvenIfTheNodeThenLeaves) {
  const Play run = play_cluster(
      kBoughtInAugust,
      {R"(timeline=[{"at": "2019-09-15T00:00:00+08:00", "do": "update_node_pool", "desired_size": 0}])"});
  EXPECT_EQ(run.at("31d11h", "prepaid"), 100);
  EXPECT_EQ(run.at("31d11h1s", "prepaid"), 200);
  // The run ends with the second term, on 10 October.
  EXPECT_EQ(run.at_end("prepaid"), 200);
  EXPECT_NEAR(run.at_end("cost"), 200, 1e-5);
}

TEST(Subscription, WithoutRenewalTheNodeStops) {
  const Play run = play_cluster(kBoughtInAugust, {"node_pools.main.auto_renew=false"});
  EXPECT_EQ(run.at("31d11h1s", "in_service"), 0);
  EXPECT_TRUE(run.warns(WarningCode::kTermExpired));
}

TEST(Subscription, AnUpdateKeepsTheTermsThatItDoesNotMention) {
  const Play run = play_cluster(
      kBoughtInAugust,
      {"node_pools.main.period=12",
       R"(timeline=[{"at": 9, "do": "update_node_pool", "desired_size": 2, "instance_charge_type": "PrePaid"}])"});
  EXPECT_EQ(run.at_end("prepaid"), 2 * 12 * 100);
}

TEST(Subscription, GoesWithNeitherSpotNorAutoscaling) {
  EXPECT_ANY_THROW(play_cluster(kBoughtInAugust, {"node_pools.main.spot_strategy=SpotAsPriceGo"}));
  EXPECT_TRUE(play_cluster(kBoughtInAugust, {"node_pools.main.scaling_config.max_size=2"})
                  .warns(WarningCode::kPrepaidAutoscaled));
}

TEST(Lingjun, IsAFixedSetThatOnlyTolerantPodsUse) {
  const Play run = play_cluster(
      R"("node_pools": {"main": null, "ai": {"type": "lingjun", "eflo_node_group": [{"group_id": "g"}],
      "machines": {"count": 3, "vcpu": 192, "memory_gib": 2048, "gpu": 8, "price": 30}}},
    "workloads": {"plain": {"replicas": 1}, "train": {"replicas": 4, "gpu": 8, "tolerations": [{"key": "node-role.alibabacloud.com/lingjun", "operator": "Exists"}]}},
    "timeline": [{"at": "1h", "do": "fail_instances", "count": 1}])");
  EXPECT_EQ(run.steps("pods_running"), "0s=3 1h=2");
  EXPECT_NEAR(run.at_end("cost"), 3 * 3 * 30, 1e-9);
}

}  // namespace
}  // namespace fleetsim
