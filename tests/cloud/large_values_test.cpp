// Sums and products stay right at the largest values that the fields allow.

#include <gtest/gtest.h>

#include "sim/fleet/replacement/batch_plan.h"
#include "sim/providers/alibaba/controller/scaling_rules.h"
#include "sim/providers/alibaba/controller/spot_mix.h"
#include "tests/kube/cluster_play.h"
#include "tests/support/one_group.h"

namespace fleetsim {
namespace {

/// 100,000 instances of weight 500.
constexpr int kLargestCapacity = 50'000'000;

TEST(LargeValues, TheDearestFleet) {
  // 50,000 at twice 100,000 an hour is 1e19 billionths, and 64 bits end at 9.2e18.
  const Play run =
      one_group::Web{.configuration = R"("instance_types": ["t1"], "extra_price": 100000)"}.play(
          {"groups.web.max_size=50000", "groups.web.desired_capacity=50000",
           "cloud.instance_types.t1.price=100000"});
  EXPECT_DOUBLE_EQ(run.outcome().of(Metric::kCost).final, 1e10);
}

TEST(LargeValues, TheDearestContainer) {
  const Play run({R"({"duration": "1h",
    "cloud": {"zones": ["a"], "eci_prices": {"vcpu": 100000, "memory_gib": 100000}},
    "groups": {"web": {"group_type": "ECI", "min_size": 1, "max_size": 1,
                       "configurations": {"v1": {"cpu": 10000, "memory": 1000000}}}}})"});
  EXPECT_DOUBLE_EQ(run.at_end("cost"), 1.01e11);
}

TEST(LargeValues, PercentagesOfTheLargestCapacity) {
  const fleet::HealthyBounds bounds = fleet::healthy_bounds(kLargestCapacity, 90, 200);
  EXPECT_EQ(bounds.floor, 45'000'000);
  EXPECT_EQ(bounds.ceiling, 100'000'000);
  EXPECT_EQ(fleet::checkpoint_need(kLargestCapacity, 50), 25'000'000);
  EXPECT_EQ(alibaba::on_demand_share(kLargestCapacity, 0, 70, alibaba::Rounding::kUp), 35'000'000);
  const Rule percent{.adjustment_type = AdjustmentType::kPercent};
  EXPECT_GE(alibaba::change_by(percent, 100'000, kLargestCapacity), kGroupSizeMax);
  EXPECT_LE(alibaba::change_by(percent, -100'000, kLargestCapacity), -kLargestCapacity);
}

TEST(LargeValues, TheWasteOfManyHugeNodes) {
  // Either pool needs 9,000 nodes, one for each pod. Those of `huge` hold 9.7e18 bytes, and waste
  // more.
  const Play run = play_cluster(R"("duration": 1,
    "cloud": {"instance_types": {"four": {"memory_gib": 200000}, "vast": {"vcpu": 4, "memory_gib": 1000000, "price": 1}}},
    "node_pools": {"main": {"scaling_config": {"max_size": 9000}},
                   "huge": {"instance_types": ["vast"], "scaling_config": {"max_size": 9000}}},
    "workloads": {"app": {"replicas": 9000, "cpu": 3, "memory": "120Ti"}})");
  EXPECT_EQ(run.at_end("desired{group=main}"), 9000);
}

TEST(LargeValues, APrepaidNodeOlderThanTheCalendarBeginsATerm) {
  for (const char* age : {"1e12", "2e12", "1e15"}) {
    const Play run = play_cluster(R"("start": "2026-01-05T00:00:00Z", "node_pools": {"main": {
        "desired_size": 1, "instance_charge_type": "PrePaid", "instances": [{"zone": "a"}]}})",
                                  {std::string("node_pools.main.instances[0].age=") + age});
    EXPECT_EQ(run.at_end("prepaid"), 100) << age;
  }
}

}  // namespace
}  // namespace fleetsim
