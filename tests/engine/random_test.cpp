#include "sim/engine/random.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace fleetsim {
namespace {

/// The standard error of a mean is then a 200th of the deviation. Tolerances are 4 errors.
constexpr std::size_t kDraws = 40'000;

template <class Draw>
std::vector<double> draws_of(Draw draw) {
  std::vector<double> values;
  values.reserve(kDraws);
  for (std::size_t index = 0; index < kDraws; ++index)
    values.push_back(draw(RandomKey(1, 0).of(index)));
  return values;
}

std::vector<double> seconds_of(const RandomTime& time) {
  return draws_of([&](RandomKey random_key) { return to_seconds(time.draw(random_key)); });
}

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double variance_of(const std::vector<double>& values) {
  const double squares = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
  return squares / static_cast<double>(values.size()) - mean_of(values) * mean_of(values);
}

double share_up_to(const std::vector<double>& values, double limit) {
  const auto count = std::ranges::count_if(values, [limit](double each) { return each <= limit; });
  return static_cast<double>(count) / static_cast<double>(values.size());
}

TEST(RandomKey, IsSplitMix64) {
  // The published first output of SplitMix64 from the state 0.
  EXPECT_EQ(RandomKey().of(std::uint64_t{0}).bits(), 0xE220A8397B1DCDAFU);
}

TEST(RandomKey, ADrawDependsOnItsKeyAlone) {
  const RandomKey run(7, 3);
  const double alone = run.of("web").of(5).standard_normal();
  EXPECT_NE(run.of("jobs").of(5).standard_normal(), alone);
  EXPECT_EQ(RandomKey(7, 3).of("web").of(5).standard_normal(), alone);
}

TEST(RandomKey, NeighbouringSeedsRunsAndPartsNeverShareAStream) {
  std::set<std::uint64_t> keys;
  for (std::uint64_t first = 0; first < 100; ++first) {
    for (std::uint64_t second = 0; second < 100; ++second) {
      keys.insert(RandomKey(first, second).bits());
      keys.insert(RandomKey(1000, 0).of(first).of(second).bits());
    }
  }
  EXPECT_EQ(keys.size(), 20'000U);
}

TEST(RandomKey, SiblingStreamsAreUncorrelated) {
  const auto products = draws_of([](RandomKey random_key) {
    return random_key.of("boot").standard_normal() * random_key.of("life").standard_normal();
  });
  EXPECT_NEAR(mean_of(products), 0, 0.02);
}

TEST(RandomKey, NormalDrawsHaveTheStandardMoments) {
  const auto values = draws_of([](RandomKey random_key) { return random_key.standard_normal(); });
  EXPECT_NEAR(mean_of(values), 0, 0.02);
  EXPECT_NEAR(variance_of(values), 1, 0.03);
  EXPECT_NEAR(share_up_to(values, 1), 0.8413, 0.008);
}

TEST(RandomTime, ExponentialHasItsMeanAndItsTail) {
  const auto values = seconds_of(RandomTime::exponential(100 * kSecond));
  EXPECT_NEAR(mean_of(values), 100, 2);
  EXPECT_NEAR(variance_of(values), 10'000, 600);
  EXPECT_NEAR(share_up_to(values, 100), 1 - std::exp(-1), 0.01);
}

TEST(RandomTime, LognormalHasItsMedianAndIts95thPercentile) {
  const auto values = seconds_of(RandomTime::lognormal(kMinute, 3 * kMinute));
  EXPECT_NEAR(share_up_to(values, 60), 0.5, 0.01);
  EXPECT_NEAR(share_up_to(values, 180), 0.95, 0.005);
}

TEST(RandomTime, UniformFillsItsRange) {
  const auto values = seconds_of(RandomTime::uniform(30 * kSecond, 90 * kSecond));
  EXPECT_NEAR(mean_of(values), 60, 0.35);
  EXPECT_NEAR(variance_of(values), 60.0 * 60 / 12, 6);
  EXPECT_GE(std::ranges::min(values), 30);
  EXPECT_LE(std::ranges::max(values), 90);
}

TEST(RandomTime, EmpiricalDrawsEachSampleEquallyOften) {
  const auto values =
      seconds_of(RandomTime::empirical({9 * kSecond, kSecond, kSecond, 5 * kSecond}));
  EXPECT_EQ(std::set(values.begin(), values.end()), (std::set<double>{1, 5, 9}));
  EXPECT_NEAR(share_up_to(values, 1), 0.5, 0.01);
  EXPECT_NEAR(share_up_to(values, 5), 0.75, 0.01);
}

}  // namespace
}  // namespace fleetsim
