#include "tests/providers/alibaba/scaling/policy.h"

namespace fleetsim::policy {
namespace {

std::string only_rule(const std::string& rule) { return R"("rules": {"it": )" + rule + "}"; }

/// Each step is `lower, upper, adjustment`, with null for no bound.
std::string step_rule(const std::vector<std::array<const char*, 3>>& steps) {
  std::string list;
  for (const auto& [lower, upper, adjustment] : steps) {
    list += fmt::format(R"({}{{"metric_interval_lower_bound": {}, "metric_interval_upper_bound": {},
                               "scaling_adjustment": {}}})",
                        list.empty() ? "" : ",", lower, upper, adjustment);
  }
  return R"({"scaling_rule_type": "StepScalingRule", "adjustment_type": "QuantityChangeInCapacity",
             "step_adjustment": [)" +
         list + "]}";
}

std::string steps_up() { return step_rule({{"0", "10", "2"}, {"10", "null", "3"}}); }

TEST(SimpleRules, AreClampedToTheBounds) {
  EXPECT_EQ(moves(play(2, R"("max_size": 3,)" + only_rule(adds(3)), execute(0, "it"))), "0=+1");
  EXPECT_EQ(moves(play(3, R"("min_size": 2,)" + only_rule(adds(-5)), execute(0, "it"))), "0=-1");
}

TEST(SimpleRules, CanSetTheTotal) {
  const std::string rule =
      only_rule(R"({"adjustment_type": "TotalCapacity", "adjustment_value": 7})");
  EXPECT_EQ(moves(play(2, rule, execute(0, "it"))), "0=+5");
  EXPECT_EQ(moves(play(9, rule, execute(0, "it"))), "0=-2");
}

TEST(SimpleRules, RoundPercentagesToTheNearest) {
  struct Case {
    int size, percent, magnitude, change;
  };
  for (const Case& each : std::vector<Case>{{10, 24, 0, 2},
                                            {10, 25, 0, 3},
                                            {10, -25, 0, -3},
                                            {13, -30, 0, -4},
                                            {4, 10, 0, 0},
                                            {4, -10, 2, -2},
                                            {0, 50, 1, 1},
                                            {4, 25, 2, 2},
                                            {4, 0, 2, 0}}) {
    const std::string rule = fmt::format(R"({{"adjustment_type": "PercentChangeInCapacity",
        "adjustment_value": {}, "min_adjustment_magnitude": {}}})",
                                         each.percent, each.magnitude);
    EXPECT_EQ(play(each.size, only_rule(rule), execute(0, "it")).at_end("total"),
              each.size + each.change)
        << each.percent << "% of " << each.size;
  }
}

TEST(SimpleRules, TakeALeastMagnitudeOnlyWithAPercentage) {
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "only for PercentChangeInCapacity",
                      errors_of(layers(1, only_rule(adds(1, R"("min_adjustment_magnitude": 2)")))));
}

TEST(SimpleRules, StartFromTheStableInstancesNotTheDesiredCapacity) {
  const Play run = play(2, R"("desired_capacity": 3,)" + only_rule(adds(4)), execute(10, "it"));
  EXPECT_EQ(run.steps("desired"), "0s=3 10s=6");
}

TEST(SimpleRules, RunInQuickSuccessionDoNotAddUp) {
  const Play run = play(
      3, R"("desired_capacity": 3, "rules": {"three": )" + adds(3) + R"(, "one": )" + adds(1) + "}",
      execute(10, "three") + "," + execute(11, "one"));
  EXPECT_EQ(run.steps("desired"), "0s=3 10s=6 11s=4");
  EXPECT_EQ(moves(run), "30=+1");
}

TEST(SimpleRules, AreRejectedDuringAnAlarmsActivity) {
  const Play run = play(1, R"("desired_capacity": 1,)" + hot_alarm("[[0, 90], [180, 10]]", adds(3)),
                        execute(181, "one"), {"groups.web.rules.one=" + adds(1)});
  ASSERT_EQ(run.outcome().refusals.size(), 1U);
  EXPECT_EQ(run.outcome().refusals[0].code, "ScalingActivityInProgress");
  EXPECT_EQ(run.steps("desired"), "0s=1 3m=4");
  EXPECT_EQ(run.at_end("total"), 4);
}

TEST(StepRules, HoldTheBoundNearerTheThreshold) {
  for (const auto& [cpu, move] :
       {std::pair{"80", "180=+2"}, {"89.9", "180=+2"}, {"90", "180=+3"}, {"100", "180=+3"}}) {
    EXPECT_EQ(first_move(play(10, hot_alarm(cpu, steps_up()))), move) << cpu;
  }
  const std::string down = step_rule({{"-10", "0", "-1"}, {"null", "-10", "-2"}});
  for (const auto& [cpu, move] :
       {std::pair{"30", "180=-1"}, {"20.1", "180=-1"}, {"20", "180=-2"}}) {
    EXPECT_EQ(first_move(play(10, hot_alarm(cpu, down), "",
                              {"groups.web.alarms.hot.threshold=30",
                               R"(groups.web.alarms.hot.comparison_operator="<=")"})),
              move)
        << cpu;
  }
}

TEST(StepRules, RunByHandOnAGivenValue) {
  EXPECT_EQ(moves(play(10, only_rule(steps_up()), R"({"at": 0, "do": "execute_rule", "rule": "it",
                                                      "metric_value": 90.1, "breach_threshold": 80.1})")),
            "0=+3");
}

TEST(StepRules, MustCoverEveryBreachOnce) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {step_rule({{"0", "10", "1"}, {"20", "null", "2"}}), "have a gap"},
      {step_rule({{"0", "20", "1"}, {"10", "null", "2"}}), "overlap"},
      {step_rule({{"0", "10", "1"}}), "no step covers the largest breaches"},
      {step_rule({{"null", "null", "1"}}), "needs a bound"},
      {step_rule({{"10", "10", "1"}, {"10", "null", "2"}}), "must be below its upper"},
  };
  for (const auto& [rule, cause] : cases) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, cause, errors_of(layers(1, only_rule(rule))));
  }
}

TEST(StepRules, LeaveWarmingInstancesOutOfTheBase) {
  EXPECT_EQ(moves(play(10, hot_alarm("[[0, 85], [360, 95]]", steps_up()), "", {"duration=590"})),
            "180=+2 420=+1");
}

TEST(StepRules, IgnoreTheCooldownUnlessAssumedNotTo) {
  const std::string fields = hot_alarm("85", steps_up());
  Settings settings{"duration=700", "groups.web.rules.up.estimated_instance_warmup=0"};
  EXPECT_EQ(moves(play(10, fields, "", settings)), "180=+2 300=+2 420=+2 540=+2 660=+2");
  settings.emplace_back("assumptions.cooldown_all_rule_types=true");
  EXPECT_EQ(moves(play(10, fields, "", settings)), "180=+2 600=+2");
}

TEST(Cooldown, IsTheRulesOwnAndRunsFromTheLastJoin) {
  const Play run =
      play(1, R"("default_cooldown": 600,)" + hot_alarm("90", adds(3, R"("cooldown": 900)")), "",
           {"duration=1500"});
  EXPECT_EQ(moves(run), "180=+3 1200=+3");
}

TEST(Cooldown, FallsBackOnTheGroupsAndIsClearedByEnabling) {
  const std::string fields = R"("default_cooldown": 600,)" + hot_alarm("90", adds(1));
  EXPECT_EQ(moves(play(1, fields, "", {"duration=1000"})), "180=+1 900=+1");
  EXPECT_EQ(moves(play(1, fields, R"({"at": 600, "do": "disable"}, {"at": 600, "do": "enable"})",
                       {"duration=1000"})),
            "180=+1 600=+1");
}

TEST(Cooldown, NeitherStopsNorFollowsARuleRunByHand) {
  const std::string fields = R"("default_cooldown": 600,)" + hot_alarm("90", adds(1));
  EXPECT_EQ(moves(play(1, fields, execute(600, "up"), {"duration=1400"})), "180=+1 600=+1 900=+1");
  EXPECT_EQ(moves(play(1, fields, execute(600, "up"),
                       {"duration=1400", "assumptions.cooldown_started_by=any_rule"})),
            "180=+1 600=+1 1320=+1");
}

TEST(Cooldown, OfZeroIsNone) {
  EXPECT_EQ(moves(play(1, hot_alarm("90", adds(1, R"("cooldown": 0)")), "", {"duration=450"})),
            "180=+1 300=+1 420=+1");
}

TEST(Cooldown, DoesNotStartWhenNothingJoined) {
  EXPECT_EQ(
      first_move(play(1, hot_alarm("90", adds(1)), R"({"at": 0, "do": "stock_out", "for": 200})")),
      "240=+1");
}

}  // namespace
}  // namespace fleetsim::policy
