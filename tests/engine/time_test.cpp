#include "sim/base/time.h"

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
  EXPECT_EQ(duration_literal(Time{}), "0s");
  EXPECT_EQ(duration_literal(90 * kSecond), "1m30s");
  EXPECT_EQ(duration_literal(30 * kDay + kMinute), "30d1m");
  EXPECT_EQ(duration_literal(Duration{1500}), "1.5s");
  EXPECT_EQ(duration_literal(2 * kHour + Duration{55'380}), "2h55.38s");
}

TEST(Time, IsShownWithoutSkippedUnitsOrNeedlessMilliseconds) {
  EXPECT_EQ(format_duration(2 * kHour + Duration{55'380}), "2h00m55s");
  EXPECT_EQ(format_duration(2 * kHour + 5 * kSecond), "2h00m05s");
  EXPECT_EQ(format_duration(30 * kDay + kMinute), "30d00h01m");
  EXPECT_EQ(format_duration(kHour + 90 * kSecond), "1h1m30s");
  EXPECT_EQ(format_duration(2 * kHour - Duration{200}), "2h");
  EXPECT_EQ(format_duration(-90 * kSecond), "-1m30s");
  EXPECT_EQ(format_duration(Duration{1500}), "1.5s");
}

}  // namespace
}  // namespace fleetsim
