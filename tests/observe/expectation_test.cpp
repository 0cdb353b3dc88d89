#include <gtest/gtest.h>

#include "tests/observe/stepped_fleet.h"
#include "tests/support/play.h"

namespace fleetsim {
namespace {

observe::Verdict verdict_on(const std::string& fields) {
  return Play({kSteppedFleet, R"({"expect": [{)" + fields + "}]}"}).outcome().verdicts.at(0);
}

void expect_verdicts(std::initializer_list<std::pair<const char*, bool>> cases) {
  for (const auto& [fields, held] : cases) EXPECT_EQ(verdict_on(fields).held, held) << fields;
}

TEST(Expectation, AlwaysCoversItsWindowWithBothEnds) {
  expect_verdicts({{R"("always": "in_service >= 2")", true},
                   {R"("always": "in_service >= 3")", false},
                   {R"("always": "in_service >= 3", "until": "1h59m59s")", true},
                   {R"("always": "in_service >= 3", "until": "2h")", false},
                   {R"("always": "in_service >= 3", "from": "3h")", true},
                   {R"("always": "in_service >= 3", "from": "2h59m59s")", false},
                   {R"("always": "in_service == 8", "from": "70m", "until": "80m")", true},
                   {R"("always": "in_service == 4", "from": "70m", "until": "80m")", false}});
}

TEST(Expectation, AtSeesEveryEventOfItsInstant) {
  expect_verdicts({{R"("at": "1h", "that": "in_service == 8")", true},
                   {R"("at": "59m59s", "that": "in_service == 4")", true},
                   {R"("at": 0, "that": "in_service == 4")", true},
                   {R"("at": "90m", "that": "cost == 4")", true},
                   {R"("at": "2026-01-05T02:30:00Z", "that": "in_service == 2")", true},
                   {R"("at": "4h", "that": "in_service == 2")", false}});
}

TEST(Expectation, EventuallyHasUntilItsDeadline) {
  expect_verdicts({{R"("eventually": "in_service == 2")", true},
                   {R"("eventually": "in_service == 2", "by": "2h")", true},
                   {R"("eventually": "in_service == 2", "by": "119m")", false},
                   {R"("eventually": "in_service == 8", "from": "2h")", false},
                   {R"("eventually": "cost > 3 and cost < 3.01")", true}});
}

TEST(Expectation, FunctionsCoverTheWindowOnly) {
  expect_verdicts({{R"("finally": "max(in_service) == 4", "from": "2h")", true},
                   {R"("finally": "min(in_service) == 4", "until": "90m")", true},
                   {R"("finally": "mean(in_service) == 6", "from": "30m", "until": "90m")", true},
                   {R"("finally": "increase(cost) == 3", "from": "30m", "until": "90m")", true},
                   {R"("finally": "cost == 4", "from": "30m", "until": "90m")", true},
                   {R"("finally": "longest(in_service >= 4) == 1h", "from": "90m")", true},
                   {R"("finally": "mean(in_service) == 8", "from": "1h", "until": "1h")", true},
                   {R"("finally": "max(in_service) == 8", "from": "2h")", false}});
}

TEST(Expectation, AFailureTellsWhenAndWhatWasSeen) {
  const observe::Verdict verdict = verdict_on(R"("always": "in_service >= 3")");
  EXPECT_EQ(verdict.at, 2 * kHour);
  ASSERT_EQ(verdict.seen.size(), 1U);
  EXPECT_EQ(verdict.seen[0].text, "in_service");
  EXPECT_EQ(verdict.seen[0].value, 2);
  EXPECT_NE(verdict.origin.cause, kNoEvent);
}

TEST(Expectation, ARisingTotalFailsAtTheMomentItCrosses) {
  EXPECT_EQ(verdict_on(R"("always": "cost < 4")").at, 90 * kMinute);
  EXPECT_EQ(verdict_on(R"("always": "cost <= 4")").at, 90 * kMinute + Duration{1});
  EXPECT_EQ(verdict_on(R"("always": "longest(in_service < 4) < 10m")").at, 130 * kMinute);
}

TEST(Expectation, AnAlwaysThatHoldsShowsItsClosestCall) {
  const observe::Verdict verdict = verdict_on(R"("always": "in_service <= 9")");
  EXPECT_EQ(verdict.at, kHour);
  EXPECT_EQ(verdict.seen.at(0).value, 8);
}

}  // namespace
}  // namespace fleetsim
