// When timeline entries are played: `at`, `every`, `when`, `after` and `until`.

#include "tests/providers/alibaba/scaling/policy.h"

namespace fleetsim::policy {
namespace {

Play add_one(const std::string& timing, const std::string& others = "", Settings settings = {}) {
  return play(1, R"("rules": {"up": )" + adds(1) + "}",
              others + R"({"do": "execute_rule", "rule": "up", )" + timing + "}",
              std::move(settings));
}

TEST(TimelineTiming, EveryBeginsAfterOnePeriodOrAtAGivenTime) {
  EXPECT_EQ(moves(add_one(R"("every": "25m")")), "1500=+1 3000=+1");
  EXPECT_EQ(moves(add_one(R"("every": "25m", "at": 0)")), "0=+1 1500=+1 3000=+1");
  EXPECT_EQ(moves(add_one(R"("every": "10m", "until": "20m")")), "600=+1 1200=+1");
}

TEST(TimelineTiming, ARandomEveryKeepsItsMeanRate) {
  // 2,400 are expected, with a standard deviation of 49.
  const Play run =
      play(1, "", R"({"do": "enable", "every": {"distribution": "exponential", "mean": "1h"}})",
           {"duration=100d"});
  EXPECT_NEAR(static_cast<double>(run.all<ActionTaken>().size()), 2400, 200);
}

TEST(TimelineTiming, WhenRunsOnceAfterItsDelay) {
  const char* grow = R"({"at": 600, "do": "set", "min_size": 2},)";
  EXPECT_EQ(moves(add_one(R"("when": "in_service >= 2")", grow)), "600=+1 720=+1");
  EXPECT_EQ(moves(add_one(R"("when": "pending > 0", "after": "10m")", grow)), "600=+1 1200=+1");
  EXPECT_EQ(moves(add_one(R"("when": "in_service >= 2", "until": 700)", grow)), "600=+1");
}

TEST(TimelineTiming, WhenCatchesAConditionBetweenEvents) {
  // One instance at 0.1 an hour has cost 0.05 after half an hour.
  const Play run = add_one(R"("when": "cost >= 0.05")");
  ASSERT_EQ(run.all<ActionTaken>().size(), 1U);
  EXPECT_NEAR(to_seconds(run.all<ActionTaken>()[0].first), 1800, 0.002);
}

TEST(TimelineTiming, ARefusalFailsTheRunOnlyAtAFixedTime) {
  const std::string busy = execute(0, "up") + ",";
  EXPECT_TRUE(add_one(R"("at": 60)", busy).outcome().was_refused());
  const Play excused = add_one(R"("at": 60, "may_fail": true)", busy);
  EXPECT_FALSE(excused.outcome().was_refused());
  EXPECT_FALSE(excused.warns(WarningCode::kActionRefused));
  for (const char* timing : {R"("every": 60)", R"("when": "pending > 0")"}) {
    const Play run = add_one(timing, busy);
    EXPECT_FALSE(run.outcome().was_refused()) << timing;
    EXPECT_TRUE(run.warns(WarningCode::kActionRefused)) << timing;
  }
}

TEST(TimelineTiming, EntriesOfOneInstantRunAsWritten) {
  EXPECT_EQ(play(1, "", R"({"every": 600, "do": "set", "min_size": 5},
                           {"at": 600, "do": "set", "min_size": 3})")
                .steps("min_size"),
            "0s=0 10m=3 20m=5");
}

TEST(TimelineTiming, TimingThatCannotWorkIsAnInputError) {
  const auto errors = [](const std::string& timing) {
    return errors_of(layers(1, "", R"({"do": "enable")" + timing + "}"));
  };
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "`every`", errors(""));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "`when`", errors(R"(, "at": 0, "when": "total > 0")"));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "give a longer `every`", errors(R"(, "every": 0)"));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "`until` is before `at`",
                      errors(R"(, "every": 60, "at": 600, "until": 300)"));
}

TEST(TimelineTiming, ARepeatThatNeverComesHasNoEffect) {
  EXPECT_TRUE(add_one(R"("every": "2h")").warns(WarningCode::kNoEffect));
  EXPECT_TRUE(add_one(R"("every": "20m", "until": "10m")").warns(WarningCode::kNoEffect));
  EXPECT_FALSE(add_one(R"("every": "1h")").warns(WarningCode::kNoEffect));
  EXPECT_FALSE(add_one(R"("every": "2h", "at": 0)").warns(WarningCode::kNoEffect));
  EXPECT_FALSE(add_one(R"("every": {"distribution": "exponential", "mean": "2h"})")
                   .warns(WarningCode::kNoEffect));
}

}  // namespace
}  // namespace fleetsim::policy
