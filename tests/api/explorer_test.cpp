#include "sim/api/explore/explorer.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace fleetsim::api {
namespace {

TEST(Explorer, AnAnswerThatRunsOutOfTimeNamesTheLimitAndARemedy) {
  Explorer explorer({}, std::chrono::seconds(0));
  // These runs would take hours, so only the limit can end them.
  const Explorer::Answer answer =
      explorer.answer("picture", R"({"settings": ["duration=365d", "runs=10000"]})");
  EXPECT_EQ(answer.status, Explorer::Status::kBadInput);
  EXPECT_THAT(answer.json, testing::HasSubstr("the answer is over the limit of 0 seconds"));
  EXPECT_THAT(answer.json, testing::HasSubstr("take fewer runs or a shorter duration"));
}

}  // namespace
}  // namespace fleetsim::api
