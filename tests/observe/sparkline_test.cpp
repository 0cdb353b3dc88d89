#include "sim/observe/metrics/sparkline.h"

#include <gtest/gtest.h>

namespace fleetsim {
namespace {

TEST(Sparkline, KeepsEachColumnsExtremesAndTheTimeAboveItsLimit) {
  observe::Track level;
  observe::Sparkline line(level, 30 * kSecond, 3, 4);
  // The values at 4 s to 6 s lie within what the first column has seen, yet they cross the limit.
  const std::vector<std::pair<int, double>> steps{{0, 9}, {2, 1},  {4, 5}, {5, 4},
                                                  {6, 3}, {25, 0}, {30, 0}};
  for (const auto& [second, value] : steps) {
    level.set(second * kSecond, value, kNoEvent);
    line.notice(second * kSecond);
  }
  std::vector<std::pair<double, double>> columns;
  for (const observe::Sparkline::Column& column : line.columns())
    columns.emplace_back(column.min, column.max);
  EXPECT_EQ(columns, (std::vector<std::pair<double, double>>{{1, 9}, {3, 3}, {0, 3}}));
  EXPECT_EQ(line.time_above(), (2 + 1) * kSecond);
  EXPECT_EQ(line.lowest_at(), 25 * kSecond);
}

}  // namespace
}  // namespace fleetsim
