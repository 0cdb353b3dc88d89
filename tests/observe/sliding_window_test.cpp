#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <numeric>
#include <span>

#include "sim/engine/random.h"
#include "tests/observe/stepped_fleet.h"
#include "tests/support/play.h"

namespace fleetsim {
namespace {

TEST(SlidingWindow, AHugeValueIsForgottenOnceItHasLeft) {
  const Play play({kSteppedFleet});
  // Each operand is huge or unknown while 8 serve. In the window it is 1/6, and then 1/4.
  for (const char* mean :
       {"mean(1 / (8 - in_service), 90m)", "mean(1 / (8 - in_service + 1e-18), 90m)"})
    EXPECT_NEAR(play.at("3h45m", mean), (1.0 / 6 + 1.0 / 4) / 2, 1e-9) << mean;
}

TEST(SlidingWindow, EachFunctionCoversOnlyItsWindow) {
  const Play play({kSteppedFleet});
  // From 1h30m to 3h30m, in_service is 8 for half an hour, 2 for an hour and 4 for half an hour.
  for (const auto& [expression, value] : std::initializer_list<std::pair<const char*, double>>{
           {"mean(in_service, 2h)", 4},
           {"hours(in_service, 2h)", 8},
           {"max(in_service, 2h)", 8},
           {"max(in_service, 90m)", 4},
           {"min(in_service, 2h)", 2},
           {"min(in_service, 30m)", 4},
           {"increase(in_service, 2h)", -4},
           {"increase(requests, 1h)", 450 * 3600},
           {"seconds(in_service > 2, 2h)", 3600},
           {"longest(in_service > 2, 2h15m)", 2700},
           {"longest(in_service > 2, 1h45m)", 1800},
           {"longest(in_service > 2, 10m)", 600},
           {"min(cost, 1h)", 6.5}}) {
    EXPECT_NEAR(play.at("3h30m", expression), value, 1e-9 * std::abs(value)) << expression;
  }
}

TEST(SlidingWindow, BeforeItIsFullItCoversTheTimeSoFar) {
  const Play play({kSteppedFleet});
  EXPECT_EQ(play.at("0s", "mean(in_service, 1d)"), 4);
  EXPECT_DOUBLE_EQ(play.at("2h", "mean(in_service, 1d)"), 6);
}

TEST(SlidingWindow, AConditionFlipsBetweenEvents) {
  const Play play({kSteppedFleet});
  EXPECT_EQ(play.steps("mean(in_service, 40m) >= 7"), "0s=0 1h30m=1 2h6m40.001s=0");
  EXPECT_EQ(play.steps("max(in_service, 10m)"), "0s=4 1h=8 2h10m=2 3h=4");
}

TEST(SlidingWindow, WindowsNestAndFollowCurves) {
  const Play play({kSteppedFleet});
  EXPECT_NEAR(play.at_end("max(mean(in_service, 2h), 90m)"), 5.5, 1e-9);
  // In the first hour the cost is 2t, and the mean of its square from 0.5 to 1 is 7/3.
  EXPECT_NEAR(play.at("1h", "mean(cost * cost, 30m)"), 7.0 / 3, 1e-4);
}

TEST(SlidingWindow, ASmallChangeOfALargeTotalIsNotLost) {
  const Play play({kSteppedFleet},
                  {"duration=400d", R"(groups.web.load.demand=[[0, 1e6], ["399d", 1.001e6]])"});
  EXPECT_NEAR(play.at("399d5s", "increase(requests, 10s)"), 1.0005e7, 1);
}

TEST(SlidingWindow, AgreesWithASumOverEverySecond) {
  constexpr int kSeconds = 600;
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    const RandomKey random_key(seed, 0);
    std::vector<double> demand;
    std::string steps;
    while (demand.size() <= kSeconds) {
      const auto value = static_cast<double>(random_key.of(demand.size()).below(4));
      steps += fmt::format("{}[{}, {}]", steps.empty() ? "" : ",", demand.size(), value);
      demand.resize(demand.size() + 1 + random_key.of("length").of(demand.size()).below(30), value);
    }
    const int window = 1 + static_cast<int>(random_key.of("window").below(120));
    // Each is a sum over the whole run, so an error at any moment shows.
    std::map<std::string, double> expected;
    for (int second = 0; second < kSeconds; ++second) {
      const std::span all(demand.begin() + std::max(0, second - window),
                          demand.begin() + second + 1);
      expected["max(demand, {}s)"] += std::ranges::max(all);
      expected["min(demand, {}s)"] += std::ranges::min(all);
      expected["increase(demand, {}s)"] += all.back() - all.front();
      // Half way through the second, the window holds half of its first and of its last.
      const double ends = all.back() + (second < window ? 0 : all.front());
      expected["increase(requests, {}s)"] += std::reduce(all.begin(), all.end()) - ends / 2;
      expected["3600 * hours(demand, {}s)"] = expected["increase(requests, {}s)"];
    }
    const Play play({kSteppedFleet}, {"groups.web.load.demand=[" + steps + "]"});
    for (const auto& [pattern, sum] : expected) {
      const std::string function = fmt::format(fmt::runtime(pattern), window);
      EXPECT_NEAR(play.at("600s", "3600 * hours(" + function + ")"), sum, 1e-6)
          << function << steps;
    }
  }
}

TEST(SlidingWindow, NeedsATimeWithItsUnit) {
  for (const char* window : {"5", "0s", "soon", ""}) {
    EXPECT_THAT(errors_of({kSteppedFleet},
                          {fmt::format(R"(expect=[{{"always": "max(total, {}) > 1"}}])", window)}),
                testing::HasSubstr("must be a time of at least 1s"));
  }
}

TEST(Expression, AConditionCountsAsZeroOrOneInArithmetic) {
  const Play play({kSteppedFleet});
  EXPECT_EQ(play.steps("(in_service > 2) + 10 * (demand > 300)"), "0s=1 2h=0 3h=11");
  EXPECT_DOUBLE_EQ(play.at_end("mean(in_service > 2)"), 0.75);
  // The cost passes 4 at 1h30m.
  EXPECT_NEAR(play.at_end("hours(2 * (cost >= 4))"), 5, 1e-9);
}

}  // namespace
}  // namespace fleetsim
