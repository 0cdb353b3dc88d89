#include <fmt/core.h>

#include "tests/input/loading.h"

namespace fleetsim {
namespace {

constexpr const char* kLoaded = R"({"extends": "plain.json", "groups": {"web": {
  "load": {"demand": 100, "per_instance": 100},
  "rules": {"up": {"scaling_rule_type": "StepScalingRule", "adjustment_type": "QuantityChangeInCapacity",
                   "step_adjustment": [{"metric_interval_lower_bound": 0, "scaling_adjustment": 1}]}},
  "alarms": {"hot": {"metric_name": "CpuUtilization", "threshold": 70, "alarm_actions": ["up"]}}}}})";

bool draws(WarningCode warning_code, const std::vector<std::string>& settings,
           const char* data = "") {
  const auto scenario = load_files({{"s.json", kLoaded}, {"data", data}}, settings);
  return std::ranges::count(scenario->warnings, warning_code, &Warning::code) > 0;
}

TEST(LoadAdvice, ARuleThatFollowsAFixedSeries) {
  const char* series = "groups.web.metrics.CpuUtilization=80";
  for (const char* type : {"TargetTrackingScalingRule", "PredictiveScalingRule"}) {
    const std::string rule = fmt::format(R"(groups.web.rules.follow={{"scaling_rule_type": "{}",
      "metric_name": "CpuUtilization", "target_value": 50}})",
                                         type);
    EXPECT_TRUE(draws(WarningCode::kMetricIgnoresSize, {rule, series})) << type;
    EXPECT_FALSE(draws(WarningCode::kMetricIgnoresSize, {rule})) << type;
  }
  EXPECT_FALSE(draws(WarningCode::kMetricIgnoresSize, {series}));
}

TEST(LoadAdvice, ACpuThatCannotBeReached) {
  const auto is_idle = [](const char* path, int value) {
    return draws(WarningCode::kNoEffect, {fmt::format("groups.web.{}={}", path, value)});
  };
  EXPECT_FALSE(is_idle("alarms.hot.threshold", 100));
  EXPECT_TRUE(is_idle("alarms.hot.threshold", 101));
  EXPECT_FALSE(is_idle("rules.up.step_adjustment.0.metric_interval_lower_bound", 30));
  EXPECT_TRUE(is_idle("rules.up.step_adjustment.0.metric_interval_lower_bound", 31));
  for (const int target : {99, 100}) {
    EXPECT_EQ(draws(WarningCode::kNoEffect, {fmt::format(R"(groups.web.rules.track={{
      "scaling_rule_type": "TargetTrackingScalingRule", "metric_name": "CpuUtilization",
      "target_value": {}}})",
                                                         target)}),
              target == 100);
  }
}

TEST(LoadAdvice, ASpikeAfterTheEnd) {
  const std::string spike =
      R"(groups.web.load.demand={"shape": "spike", "base": 1, "peak": 9, "for": "5m", "at": "2h"})";
  EXPECT_FALSE(draws(WarningCode::kNoEffect, {spike}));
  EXPECT_TRUE(draws(WarningCode::kNoEffect, {spike, "duration=1h"}));
}

TEST(LoadAdvice, ACpuTraceOfFractions) {
  const std::string trace =
      R"(groups.web.load={"cpu": {"file": "data"}, "recorded_on": 4, "per_instance": 1})";
  const char* fractions = "time,cpu\n0,0.45\n60,0.8\n";
  EXPECT_TRUE(draws(WarningCode::kSeriesDoubtful, {trace}, fractions));
  EXPECT_FALSE(
      draws(WarningCode::kSeriesDoubtful, {trace, "groups.web.load.cpu.scale=100"}, fractions));
  EXPECT_FALSE(draws(WarningCode::kSeriesDoubtful, {trace}, "time,cpu\n0,0.45\n60,8\n"));
}

TEST(LoadAdvice, UtilizationOverSeveralLoads) {
  const std::string second = R"(groups.api={"min_size": 1, "max_size": 1,
    "configurations": {"v1": {"instance_types": ["spare"]}}, "load": {"demand": 2, "per_instance": 1}})";
  const std::string pooled = R"(expect=[{"always": "utilization <= 100"}])";
  EXPECT_TRUE(draws(WarningCode::kPooledUtilization, {second, pooled}));
  EXPECT_FALSE(draws(WarningCode::kPooledUtilization, {pooled}));
  EXPECT_FALSE(draws(WarningCode::kPooledUtilization,
                     {second, R"(expect=[{"always": "utilization{group=api} <= 100"}])"}));
}

TEST(LoadAdvice, ATraceThatIsShiftedAgainstTheSchedules) {
  const auto is_shifted = [](const char* began, const char* type, const char* options = "") {
    return draws(
        WarningCode::kSeriesCoverage,
        {fmt::format(R"(groups.web.load.demand={{"file": "data", "repeat": true{}}})", options),
         fmt::format(R"(groups.web.scheduled_tasks.rush={{"launch_time": "1h", "min_value": 5,
           "recurrence_type": "{}", "recurrence_value": "1"}})",
                     type)},
        fmt::format("time,load\n{},5\n2026-03-09 00:00,7\n", began).c_str());
  };
  // Time 0 is a Monday's midnight, as is 2 March 2026.
  EXPECT_FALSE(is_shifted("2026-03-02 00:00", "Weekly"));
  EXPECT_FALSE(is_shifted("2026-03-04 00:00", "Daily"));
  EXPECT_TRUE(is_shifted("2026-03-04 00:00", "Weekly"));
  EXPECT_TRUE(is_shifted("2026-03-02 09:00", "Daily"));
  EXPECT_FALSE(is_shifted("2026-03-02 09:00", "Daily", R"(, "origin": "2026-03-03T00:00Z")"));
}

}  // namespace
}  // namespace fleetsim
