#include <gtest/gtest.h>

#include <cmath>

#include "tests/observe/stepped_fleet.h"
#include "tests/support/play.h"

namespace fleetsim {
namespace {

void expect_final_values(std::initializer_list<std::pair<const char*, double>> cases) {
  const Play play({kSteppedFleet});
  for (const auto& [expression, value] : cases) {
    EXPECT_NEAR(play.at_end(expression), value, 1e-9 * std::abs(value)) << expression;
  }
}

TEST(Expression, ArithmeticFollowsTheUsualPrecedence) {
  expect_final_values({{"1 + 2 * 3", 7},
                       {"(1 + 2) * 3", 9},
                       {"10 - 4 - 3", 3},
                       {"24 / 4 / 2", 3},
                       {"2 * -3 - -1", -5},
                       {"1e3 + 2.5e-1 + .5", 1000.75},
                       {"1h30m - 90s", 5310},
                       {"0 / 0", 0},
                       {"reclaimed / failed_launches", 0}});
}

TEST(Expression, AndBindsTighterThanOr) {
  expect_final_values({{"1 > 0 or 1 > 2 and 2 > 3", 1},
                       {"(1 > 0 or 1 > 2) and 2 > 3", 0},
                       {"1 > 0 || 1 > 2 && 2 > 3", 1},
                       {"not 1 > 2 and 2 > 3", 0},
                       {"not (1 > 2 and 2 > 3)", 1}});
}

TEST(Expression, ComparisonsIgnoreRoundingNoiseOnly) {
  expect_final_values({{"0.1 + 0.2 == 0.3", 1},
                       {"0.1 + 0.2 > 0.3", 0},
                       {"1.000001 > 1", 1},
                       {"2 >= 2 and 2 <= 2 and 2 != 3", 1},
                       {"2 < 2", 0}});
}

TEST(Expression, LabelsNarrowASelector) {
  expect_final_values({{"in_service{zone=a}", 2},
                       {R"(in_service{ zone = "b", market='on_demand' })", 2},
                       {"vcpus{instance_type=ecs.g7.large, image=app-1, configuration=v1}", 8},
                       {"in_service{market=spot}", 0},
                       {"launched{reason=scale_out, group=web}", 4 + 2},
                       {"terminated{reason=scale_in}", 6},
                       {"terminated{reason=health}", 0}});
}

TEST(Expression, FunctionsAreExactOverSteps) {
  expect_final_values({{"min(in_service)", 2},
                       {"max(in_service)", 8},
                       {"mean(in_service)", (4 + 8 + 2 + 4) / 4.0},
                       {"hours(vcpus)", 2 * 18},
                       {"increase(demand)", 300},
                       {"max(utilization)", 150},
                       {"seconds(in_service == 4)", 2 * 3600},
                       {"longest(in_service == 4)", 3600},
                       {"longest(in_service >= 4)", 2 * 3600},
                       {"longest(in_service > 8)", 0},
                       {"requests", (3 * 300 + 600) * 3600},
                       {"unserved", (100 + 200) * 3600}});
}

TEST(Expression, FunctionsAreExactOverRisingTotals) {
  // The cost is 0, 2, 6, 7 and 9 on the hours, and straight between them.
  expect_final_values({{"cost", 9},
                       {"hours(cost)", 1 + 4 + 6.5 + 8},
                       {"seconds(cost >= 4)", 2.5 * 3600},
                       {"max(cost - in_service)", 7 - 2},
                       {"hours(max(in_service))", 4 + 8 + 8 + 8},
                       {"max(mean(in_service))", (4 + 8) / 2.0}});
}

TEST(Expression, ACurveIsIntegratedClosely) {
  // The integral of (2t)^2 over the first hour.
  EXPECT_NEAR(Play({kSteppedFleet}).at("1h", "hours(cost * cost)"), 4.0 / 3, 1e-9);
  // With c = 2t, that of c / (1 + c) is 1 - ln(3) / 2.
  EXPECT_NEAR(Play({kSteppedFleet}).at("1h", "mean(cost / (1 + cost))"), 1 - std::log(3) / 2, 1e-7);
}

TEST(Expression, StatesBetweenTheEventsOfOneInstantNeverShow) {
  // The desired capacity moves a few events before the instances do.
  expect_final_values({{"max(shortfall)", 0}, {"max(pending)", 0}});
}

TEST(Expression, AnUnknownPriceIsNeverTakenForZero) {
  const Play play({kSteppedFleet},
                  {R"(cloud.instance_types["ecs.g7.large"].price=null)", "cloud.currency=USD"});
  EXPECT_TRUE(std::isnan(play.at_end("max(cost)")));
  EXPECT_EQ(play.at_end("cost < 100"), 0);
  EXPECT_EQ(play.at_end("cost >= 100"), 0);
  EXPECT_EQ(play.at_end("not cost >= 100"), 0);
  EXPECT_EQ(play.at_end("cost < 100 or in_service == 4"), 1);
}

}  // namespace
}  // namespace fleetsim
