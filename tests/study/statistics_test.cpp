#include "sim/study/runner/statistics.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "sim/base/check.h"

namespace fleetsim {

using study::Estimate;
using study::estimate;
using study::wilson_interval;

namespace {

constexpr double kTolerance = 1e-9;

TEST(Statistics, WilsonIntervalHasWidthAtTheEnds) {
  EXPECT_EQ(wilson_interval(0, 100).low, 0);
  EXPECT_NEAR(wilson_interval(0, 100).high, 0.0369934982, kTolerance);
  EXPECT_NEAR(wilson_interval(5, 100).low, 0.0215436792, kTolerance);
  EXPECT_NEAR(wilson_interval(5, 100).high, 0.1117504692, kTolerance);
  EXPECT_EQ(wilson_interval(100, 100).high, 1);
}

TEST(Statistics, ABoundUnderOnePercentTakes381CleanRuns) {
  EXPECT_GT(wilson_interval(0, 380).high, 0.01);
  EXPECT_LT(wilson_interval(0, 381).high, 0.01);
}

TEST(Statistics, PairedDifferencesUseStudentsT) {
  const std::vector<double> baseline{9, 40, 2, 7, 0, 13, 5, 88, 1, 3};
  std::vector<double> other = baseline;
  for (std::size_t run = 0; run < other.size(); ++run) other[run] += static_cast<double>(run + 1);
  const Estimate difference = estimate(study::paired_differences(baseline, other));
  EXPECT_EQ(difference.mean, 5.5);
  EXPECT_NEAR(present(difference.ci95).low, 5.5 - 2.1658505897, kTolerance);
  EXPECT_NEAR(present(difference.ci95).high, 5.5 + 2.1658505897, kTolerance);
}

TEST(Statistics, PercentilesInterpolate) {
  const Estimate spread = estimate({30, 10, 0, 20});
  EXPECT_NEAR(spread.p5, 1.5, kTolerance);
  EXPECT_NEAR(spread.p50, 15, kTolerance);
  EXPECT_NEAR(spread.p95, 28.5, kTolerance);
}

TEST(Statistics, EqualSamplesGiveExactlyTheirValue) {
  const Estimate same = estimate(std::vector<double>(7, 0.1));
  EXPECT_EQ(same.mean, 0.1);
  EXPECT_EQ(present(same.ci95).low, 0.1);
  EXPECT_EQ(present(same.ci95).high, 0.1);
}

TEST(Statistics, OneRunHasNoInterval) { EXPECT_FALSE(estimate({3}).ci95.has_value()); }

TEST(Statistics, OneUnknownMakesAllUnknown) {
  const Estimate unknown = estimate({1, std::nan(""), 3});
  EXPECT_TRUE(std::isnan(unknown.mean));
  EXPECT_TRUE(std::isnan(unknown.p50));
}

}  // namespace
}  // namespace fleetsim
