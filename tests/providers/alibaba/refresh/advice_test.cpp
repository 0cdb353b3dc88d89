#include "tests/providers/alibaba/refresh/rollout.h"

namespace fleetsim::rollout {
namespace {

TEST(RefreshAdvice, APlainRefreshDrawsNone) {
  const Play run = play(checkpoints("20,50,100", 60));
  EXPECT_TRUE(run.scenario().warnings.empty());
  EXPECT_TRUE(run.outcome().warnings.empty());
}

TEST(RefreshAdvice, APauseThatLooksLikeSecondsIsGivenInMinutes) {
  const Play run = play(checkpoints("50,100", 600));
  ASSERT_TRUE(run.warns(WarningCode::kPauseLooksLikeSeconds));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "lasts 10h", run.scenario().warnings[0].message);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "write 10", run.scenario().warnings[0].message);
  for (const int minutes : {10, 120, 1440}) {
    EXPECT_FALSE(play(checkpoints("50,100", minutes)).warns(WarningCode::kPauseLooksLikeSeconds));
  }
}

TEST(RefreshAdvice, APauseThatNeverComesHasNoEffect) {
  const Play run = play(checkpoints("100", 600));
  EXPECT_FALSE(run.warns(WarningCode::kPauseLooksLikeSeconds));
  EXPECT_TRUE(run.warns(WarningCode::kNoEffect));
  EXPECT_FALSE(play(checkpoints("100", 10, {"assumptions.pause_at_100=true"}))
                   .warns(WarningCode::kNoEffect));
}

TEST(RefreshAdvice, PausesThatOutlastTheWeek) {
  constexpr WarningCode kOutlast = WarningCode::kPausesOutlastLimit;
  EXPECT_TRUE(play(checkpoints("20,40,60,80,100", 2880)).warns(kOutlast));
  EXPECT_FALSE(play(checkpoints("25,50,75,100", 2880)).warns(kOutlast));
  EXPECT_TRUE(
      play(checkpoints("25,50,75,100", 2880, {"assumptions.pause_at_100=true"})).warns(kOutlast));
}

TEST(RefreshAdvice, AutoRebalanceNeedsBalancedOnly) {
  Settings settings{"groups.web.multi_az_policy=BALANCE", "groups.web.auto_rebalance=true"};
  EXPECT_TRUE(play(settings).warns(WarningCode::kAutoRebalanceNeedsBalancedOnly));
  settings.emplace_back("groups.web.balance_mode=BalancedOnly");
  EXPECT_FALSE(play(settings).warns(WarningCode::kAutoRebalanceNeedsBalancedOnly));
}

TEST(RefreshAdvice, APolicySetBeforeTheStartIsTheOneJudged) {
  const auto warns = [](const char* first, const char* then, int at) {
    return play({"timeline.go.at=600", fmt::format("groups.web.multi_az_policy={}", first)},
                fmt::format(R"({{"at": {}, "do": "set", "multi_az_policy": "{}"}})", at, then))
        .warns(WarningCode::kRefreshNeedsPriority);
  };
  EXPECT_TRUE(warns("PRIORITY", "BALANCE", 60));
  EXPECT_FALSE(warns("PRIORITY", "BALANCE", 3000));
  EXPECT_FALSE(warns("BALANCE", "PRIORITY", 60));
}

}  // namespace
}  // namespace fleetsim::rollout
