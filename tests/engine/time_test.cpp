#include "sim/engine/time.h"

#include <gtest/gtest.h>

namespace fleetsim {
namespace {

TEST(Time, RoundsToAGridOnBothSidesOfZero) {
  EXPECT_EQ(round_up(Duration{1}, kMinute), kMinute);
  EXPECT_EQ(round_up(kMinute, kMinute), kMinute);
  EXPECT_EQ(round_up(-kSecond, kMinute), Time{});
  EXPECT_EQ(round_down(119 * kSecond, kMinute), kMinute);
  EXPECT_EQ(round_down(-kSecond, kMinute), -kMinute);
}

TEST(Time, SecondsRoundToTheMillisecondAndNeverOverflow) {
  EXPECT_EQ(from_seconds(0.0996), Duration{100});
  EXPECT_EQ(from_seconds(1e300), kNever);
}

TEST(Time, IsWrittenAsScenariosWriteIt) {
  EXPECT_EQ(format_duration(Time{}), "0s");
  EXPECT_EQ(format_duration(90 * kSecond), "1m30s");
  EXPECT_EQ(format_duration(30 * kDay + kMinute), "30d1m");
  EXPECT_EQ(format_duration(Duration{1500}), "1.5s");
}

}  // namespace
}  // namespace fleetsim
