#include "sim/providers/alibaba/scenario/cron.h"
#include "tests/providers/alibaba/scaling/policy.h"

namespace fleetsim::policy {
namespace {

std::string first_alarm(const std::string& cpu, Settings settings = {},
                        const std::string& actions = "") {
  return first_move(play(1, hot_alarm(cpu, adds(1)), actions, std::move(settings)));
}

/// The stretches of one UTC day during which a window is open.
std::string open_hours(const char* pattern) {
  const EffectiveWindow window = alibaba::parse_effective_window(pattern);
  const auto clock = [](Timestamp moment) { return format_timestamp(moment).substr(11, 8); };
  std::string text;
  for (Timestamp second = kDay; second < 2 * kDay; second += kSecond) {
    if (!window.contains(second)) continue;
    if (!window.contains(second - kSecond)) text += (text.empty() ? "" : " ") + clock(second);
    if (!window.contains(second + kSecond)) text += "-" + clock(second);
  }
  return text;
}

TEST(Alarms, AskAgainAtEveryEvaluation) {
  const std::string fields = hot_alarm("90", adds(1, R"("cooldown": 300)"));
  EXPECT_EQ(moves(play(1, fields, "", {"duration=1100"})), "180=+1 600=+1 1020=+1");
  EXPECT_EQ(moves(play(1, fields, "", {"duration=2200", "groups.web.alarms.hot.period=300"})),
            "900=+1 1500=+1 2100=+1");
}

TEST(Alarms, NeedTheirBreachesInARow) {
  const char* cpu = "[[0, 85], [60, 90], [120, 79], [180, 80], [240, 81], [300, 82], [360, 0]]";
  EXPECT_EQ(first_alarm(cpu), "360=+1");
  EXPECT_EQ(first_alarm(cpu, {R"(groups.web.alarms.hot.comparison_operator=">")"}), "");
}

TEST(Alarms, TakeTheirStatisticOverThePeriodsSamples) {
  const char* cpu = R"({"steps": [[0, 30], [20, 50], [40, 85]], "repeat": true})";
  for (const auto& [statistic, value] :
       {std::pair{"Maximum", 85}, {"Average", 55}, {"Minimum", 30}}) {
    const auto at_threshold = [&, name = statistic](double threshold) {
      return first_alarm(cpu, {fmt::format("groups.web.alarms.hot.statistics={}", name),
                               fmt::format("groups.web.alarms.hot.threshold={}", threshold)});
    };
    EXPECT_EQ(at_threshold(80), value >= 80 ? "180=+1" : "") << statistic;
    EXPECT_EQ(at_threshold(value), "180=+1") << statistic;
    EXPECT_EQ(at_threshold(value + 0.1), "") << statistic;
  }
}

TEST(Alarms, AlignTheirPeriodsToTheClock) {
  EXPECT_EQ(first_alarm("[[0, 0], [40, 90]]", {"start=2026-01-05T00:00:20Z"}), "220=+1");
}

TEST(Alarms, JudgeLateByTheMetricDelay) {
  EXPECT_EQ(first_alarm("90", {"assumptions.metric_delay=100s"}), "280=+1");
}

TEST(Alarms, GrowAnEmptyGroupOnlyOnACustomMetric) {
  const std::string fields = hot_alarm("90", adds(1));
  EXPECT_EQ(first_move(play(0, fields)), "");
  EXPECT_EQ(first_move(play(0, fields, "", {"groups.web.alarms.hot.metric_type=custom"})),
            "180=+1");
}

TEST(Alarms, RunNothingWhileDisabledOrSuspended) {
  EXPECT_EQ(first_alarm("90", {"groups.web.alarms.hot.enable=false"}), "");
  EXPECT_EQ(first_alarm("90", {R"(groups.web.suspended_processes=["AlarmNotification"])"},
                        R"({"at": 500, "do": "resume_process", "process": "AlarmNotification"})"),
            "540=+1");
}

TEST(Alarms, JoinConditionsAtTheShortestPeriod) {
  const std::string fields = R"(
    "metrics": {"CpuUtilization": 90, "MemoryUtilization": 90}, "rules": {"up": )" +
                             adds(1) + R"(},
    "alarms": {"both": {"alarm_actions": ["up"], "expressions": [
      {"metric_name": "MemoryUtilization", "threshold": 80, "period": 300},
      {"metric_name": "CpuUtilization", "threshold": 80, "period": 60}]}})";
  EXPECT_EQ(first_move(play(1, fields)), "420=+1");
  EXPECT_EQ(
      first_move(play(1, fields, "", {"groups.web.alarms.both.expressions_logic_operator=or"})),
      "180=+1");
}

TEST(Alarms, ReadTheirWindowInUtcPlusEightUnlessToldOtherwise) {
  EXPECT_EQ(open_hours("* * 17-18 * * ?"), "09:00:00-10:59:59");
  EXPECT_EQ(open_hours("TZ=+00 * * 1-2 * * ?"), "01:00:00-02:59:59");
  EXPECT_EQ(open_hours("TZ=+00 * 0-30 1-2 * * ?"), "01:00:00-01:30:59 02:00:00-02:30:59");
  EXPECT_EQ(open_hours("TZ=-05 * * 9 * * ?"), "14:00:00-14:59:59");
}

TEST(Alarms, KeepCountingOutsideTheirWindow) {
  EXPECT_EQ(
      first_alarm("90", {"duration=10h", R"(groups.web.alarms.hot.effective="* * 17-18 * * ?")"}),
      "32400=+1");
}

TEST(Alarms, NameAMetricThatNothingGives) {
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "nothing gives the metric `IntranetRx`",
                      errors_of(layers(1, hot_alarm("90", adds(1))),
                                {"groups.web.alarms.hot.metric_name=IntranetRx"}));
}

}  // namespace
}  // namespace fleetsim::policy
