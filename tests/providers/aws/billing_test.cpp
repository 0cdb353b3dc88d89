#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/aws_group.h"

namespace fleetsim::aws_group {
namespace {

using namespace one_group;
using testing::HasSubstr;

constexpr const char* kAllSpot = R"("on_demand_percentage_above_base_capacity": 0)";

/// One instance is launched at time 0, and none after it.
double bill_of(const std::string& distribution, const std::string& end,
               const std::string& cloud = "") {
  return Asg{.group = R"("desired_capacity": 1, "instances": [])",
             .source = mixed(distribution),
             .cloud = both(R"("boot_time": "10s", "remove_time": 0)", cloud),
             .timeline = both(R"({"at": 1, "do": "suspend_process", "process": "Launch"})", end),
             .duration = "3h"}
      .play()
      .at_end("cost");
}

std::string scale_in(const char* time) {
  return fmt::format(R"({{"at": "{}", "do": "set", "desired_capacity": 0}})", time);
}
std::string notice(const char* time) {
  return fmt::format(R"({{"at": "{}", "do": "spot_reclaim", "count": 1}})", time);
}

TEST(AwsBilling, ByTheSecondWithAMinuteAtLeast) {
  EXPECT_NEAR(bill_of("", scale_in("20s")), 0.006, 1e-12);
  EXPECT_NEAR(bill_of("", scale_in("90s")), 0.009, 1e-12);
  EXPECT_NEAR(bill_of(kAllSpot, scale_in("20s")), 0.002, 1e-12);
}

TEST(AwsBilling, SpotIsFreeIfItIsReclaimedInItsFirstHour) {
  EXPECT_EQ(bill_of(kAllSpot, notice("48m")), 0);
  EXPECT_NEAR(bill_of(kAllSpot, scale_in("50m")), 0.10, 1e-12);
  EXPECT_NEAR(bill_of(kAllSpot, notice("88m")), 0.18, 1e-12);
}

TEST(AwsBilling, ASpotPriceHoldsForEachHourOfTheInstance) {
  const std::string rising =
      R"("pools": [{"market": "spot", "price": [[0, 0.1], ["30m", 0.2], ["90m", 0.3]]}])";
  EXPECT_NEAR(bill_of(kAllSpot, scale_in("2h"), rising), 0.1 + 0.2, 1e-12);
}

TEST(AwsPrices, ACommonTypeIsPricedAndHasAReclaimRate) {
  const Asg asg{.group = R"("desired_capacity": 2000, "max_size": 2000)",
                .source = mixed(kAllSpot, R"({"instance_type": "c5.2xlarge"})"),
                .duration = "30d"};
  // Its band is 5 to 10% a month, so each place in the group sees -ln(0.925) reclaims, give or
  // take.
  const Play play = asg.play();
  EXPECT_NEAR(play.at_end("reclaimed"), 156, 3 * 12.5);
  EXPECT_TRUE(play.warns(WarningCode::kEstimatedPrice));
  EXPECT_FALSE(play.warns(WarningCode::kSpotNeverReclaimed));
  EXPECT_EQ(asg.play({"assumptions.spot_reclaim_factor=0"}).at_end("reclaimed"), 0);
  EXPECT_NEAR((Asg{.group = R"("desired_capacity": 1)", .duration = "1h"}
                   .play({"launch_templates.web.instance_type=m6i.4xlarge"})
                   .at_end("cost")),
              0.768, 1e-9);
}

TEST(AwsFormat, AFieldOfTheOtherProviderIsNamedWithItsCounterpart) {
  EXPECT_THAT(
      (Asg{.group = R"("balance_mode": "BalancedOnly")"}.errors()),
      testing::AllOf(HasSubstr("of the provider alibaba"),
                     HasSubstr("`availability_zone_distribution.capacity_distribution_strategy`")));
  EXPECT_THAT(
      (Asg{.timeline = R"({"at": 0, "do": "start_refresh", "checkpoints": [50, 100]})"}.errors()),
      HasSubstr("`preferences.checkpoint_percentages`"));
  EXPECT_THAT(
      (Web{.group = R"("capacity_rebalance": true)"}.errors()),
      testing::AllOf(HasSubstr(R"(set "provider": "aws")"), HasSubstr("`spot_instance_remedy`")));
  EXPECT_THAT((Web{.timeline = R"({"at": 0, "do": "start_refresh", "image_id": "new"})"}.errors()),
              HasSubstr("`desired_configuration_image_id`"));
  EXPECT_THAT((Asg{.top = R"("node_pools": {})"}.errors()), HasSubstr("of the provider alibaba"));
}

}  // namespace
}  // namespace fleetsim::aws_group
