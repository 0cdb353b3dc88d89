#include "sim/observe/metrics/track.h"

#include <gtest/gtest.h>

namespace fleetsim {
namespace {

TEST(Track, FollowsAFallingSlope) {
  // A backlog jumps to 100 at 0 s, drains by 4 a second, and is set back to 50 at 20 s.
  observe::Track backlog;
  backlog.set(Time{}, 100, kNoEvent);
  backlog.set_slope(Time{}, -4 * observe::kPerSecond, kNoEvent);
  EXPECT_DOUBLE_EQ(backlog.line().at(5 * kSecond), 80);
  backlog.set_slope(20 * kSecond, 0, kNoEvent);
  backlog.set(20 * kSecond, 50, kNoEvent);

  const observe::Stats stats = backlog.finish(40 * kSecond);
  EXPECT_DOUBLE_EQ(stats.max, 100);
  EXPECT_DOUBLE_EQ(stats.min, 20);
  EXPECT_DOUBLE_EQ(stats.mean, (60 + 50) / 2.0);
  EXPECT_DOUBLE_EQ(stats.final, 50);
}

}  // namespace
}  // namespace fleetsim
