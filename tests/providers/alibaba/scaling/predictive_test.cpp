#include "tests/providers/alibaba/scaling/policy.h"

namespace fleetsim::policy {
namespace {

constexpr const char* kMorningPeak = R"("max_size": 80, "rules": {"ahead": {
    "scaling_rule_type": "PredictiveScalingRule", "initial_max_size": 80,
    "predictive_value_buffer": 10, "predictive_task_buffer_time": 30,
    "forecast": [[0, 1], ["9h", 100]]}})";

Play predict(Settings settings) {
  settings.emplace_back("duration=12h");
  return play(1, kMorningPeak, "", std::move(settings));
}

TEST(PredictiveRules, SetTheBoundsAheadOfTheHour) {
  struct Case {
    const char* behavior;
    int forecast, min, max;
  };
  for (const Case& each : std::vector<Case>{{"MaxOverridePredictiveValue", 100, 80, 80},
                                            {"PredictiveValueOverrideMax", 100, 100, 100},
                                            {"PredictiveValueOverrideMaxWithBuffer", 100, 100, 110},
                                            {"MaxOverridePredictiveValue", 50, 50, 80},
                                            {"PredictiveValueOverrideMax", 50, 50, 80},
                                            {"PredictiveValueOverrideMaxWithBuffer", 50, 50, 80}}) {
    SCOPED_TRACE(each.behavior);
    const Play run = predict(
        {fmt::format("groups.web.rules.ahead.predictive_value_behavior={}", each.behavior),
         fmt::format(R"(groups.web.rules.ahead.forecast=[[0, 1], ["9h", {}]])", each.forecast)});
    EXPECT_EQ(run.steps("min_size"), fmt::format("0s=1 8h30m={}", each.min));
    EXPECT_EQ(run.at("8h30m", "max_size"), each.max);
    EXPECT_EQ(run.at("8h32m", "in_service"), each.min);
  }
}

TEST(PredictiveRules, PrepareForThePeakOfEachHour) {
  const Play run =
      predict({R"(groups.web.rules.ahead.forecast=[[0, 1], ["9h20m", 7.5], ["9h40m", 2]])"});
  EXPECT_EQ(run.steps("min_size"), "0s=1 8h30m=8 9h30m=2");
}

TEST(PredictiveRules, ClampTheDesiredCapacity) {
  EXPECT_EQ(predict({"groups.web.desired_capacity=1"}).steps("desired"), "0s=1 8h30m=80");
}

TEST(PredictiveRules, ChangeNothingWhenTheyOnlyPredict) {
  EXPECT_EQ(
      predict({"groups.web.rules.ahead.predictive_scaling_mode=PredictOnly"}).steps("min_size"),
      "0s=0");
}

TEST(PredictiveRules, WithoutAForecastRepeatTheDayBefore) {
  // At a target of 50%, 100 requests need 2 instances and 300 need 6.
  const Play run = play(4, R"("min_size": 4,
      "load": {"per_instance": 100,
               "demand": {"steps": [[0, 100], ["9h", 300], ["11h", 100]], "repeat": "1d"}},
      "rules": {"ahead": {"scaling_rule_type": "PredictiveScalingRule",
                          "metric_name": "CpuUtilization", "target_value": 50}})",
                        "", {"duration=2d"});
  EXPECT_EQ(run.steps("min_size"), "0s=4 1d=2 1d9h=6 1d11h=2");
}

constexpr const char* kSpikeAtNine = R"("min_size": 4,
    "load": {"per_instance": 100,
             "demand": {"steps": [[0, 100], ["9h", 300], ["9h30m", 100]], "repeat": "1d"}},
    "rules": {"ahead": {"scaling_rule_type": "PredictiveScalingRule",
                        "metric_name": "CpuUtilization", "target_value": 50}})";

TEST(PredictiveRules, TheDayBeforeIsANamedAssumption) {
  // From 9h to 10h the need is 6 instances for half the time and 2 for the rest.
  const Play peak = play(4, kSpikeAtNine, "", {"duration=2d"});
  EXPECT_EQ(peak.at("1d9h", "min_size"), 6);
  EXPECT_TRUE(peak.outcome().assumptions_used[index_of(Assumption::kDayBeforeForecast)]);
  const Play mean =
      play(4, kSpikeAtNine, "", {"duration=2d", "assumptions.day_before_forecast=mean"});
  EXPECT_EQ(mean.at("1d9h", "min_size"), 4);
  EXPECT_FALSE(predict({}).outcome().assumptions_used[index_of(Assumption::kDayBeforeForecast)]);
}

TEST(PredictiveRules, WarnWhenTheRunHasNoDayBefore) {
  EXPECT_TRUE(play(4, kSpikeAtNine, "", {"duration=1d"}).warns(WarningCode::kNoEffect));
  EXPECT_FALSE(play(4, kSpikeAtNine, "", {"duration=25h"}).warns(WarningCode::kNoEffect));
}

TEST(PredictiveRules, RoundTheBufferUp) {
  // 110% of 91 is 100.1.
  const Play run = predict(
      {"groups.web.rules.ahead.predictive_value_behavior=PredictiveValueOverrideMaxWithBuffer",
       "groups.web.rules.ahead.forecast=91"});
  EXPECT_EQ(run.at_end("max_size"), 101);
}

}  // namespace
}  // namespace fleetsim::policy
