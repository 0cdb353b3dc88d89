// Under BalancedOnly, a zone that cannot deliver a replacement keeps its own instance.

#include <gtest/gtest.h>

#include "tests/support/one_group.h"

namespace fleetsim::one_group {
namespace {

constexpr const char* kBalancedOnlySpot = R"("multi_az_policy": "COMPOSABLE", "az_balance": true,
  "balance_mode": "BalancedOnly", "on_demand_percentage_above_base_capacity": 0)";

TEST(BalancedReplacement, TheWayBackToSpotSwapsWithinAZone) {
  const Play play = Web{.group = both(kBalancedOnlySpot, R"("desired_capacity": 6,
      "compensate_with_on_demand": true, "spot_auto_replace_on_demand": true)"),
                        .configuration = kSpot,
                        .pools = R"({"market": "spot", "stock": 0},
                {"market": "spot", "zone": "c", "stock": [["0s", 0], ["10m", 9]]})"}
                        .play();
  EXPECT_EQ(play.steps("zone_skew"), "0s=0");
  EXPECT_EQ(by_market(play, "1h"), "4+2");
  EXPECT_EQ(activities(play), Lines{"12m30s spot_return Successful"});
}

TEST(BalancedReplacement, ARemedyRetiresOnlyWhatItHasReplaced) {
  const Play play =
      Web{.group =
              both(kBalancedOnlySpot, R"("desired_capacity": 3, "spot_instance_remedy": true)"),
          .configuration = R"("instance_types": ["t1", "t2"], "spot_strategy": "SpotAsPriceGo")",
          .pools = R"({"zone": "a", "instance_type": "t2", "stock": 0})",
          .timeline = R"({"at": "1m", "do": "spot_reclaim", "count": 3})"}
          .play();
  EXPECT_EQ(play.steps("in_service{zone=a}"), "0s=1 6m=0 7m30s=1");
  EXPECT_EQ(play.steps("in_service{zone=b}"), "0s=1");
  EXPECT_EQ(play.steps("in_service{zone=c}"), "0s=1");
}

TEST(BalancedReplacement, AnExpiredInstanceStaysWhileItsZoneIsSoldOut) {
  const Web web{.group = R"("multi_az_policy": "BALANCE", "balance_mode": "BalancedOnly",
      "desired_capacity": 3, "max_instance_lifetime": 86400,
      "instances": [{"zone": "a", "age": "2d"}, {"zone": "b", "age": "2d"}, {"zone": "c", "age": "2d"}])",
                .timeline = R"({"at": 0, "do": "stock_out", "zone": "a"})",
                .assumptions = R"("lifetime_batch": 3)"};
  EXPECT_EQ(web.play().steps("zone_skew"), "0s=0");
  EXPECT_EQ(entered(web.play(), State::kTerminated), "web-2 web-3");
  EXPECT_EQ(spread(web.play({"assumptions.lifetime_order=remove_first"}), "1h"), "0/1/1");
}

}  // namespace
}  // namespace fleetsim::one_group
