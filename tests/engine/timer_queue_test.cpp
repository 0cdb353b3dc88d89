#include "sim/engine/timer_queue.h"

#include <gtest/gtest.h>

#include <set>

#include "sim/engine/random.h"

namespace fleetsim {
namespace {

TEST(TimerQueue, AgreesWithASortedSet) {
  // Ties, the open slice, crowded slices, the wheel, its edge, the buckets, their edge, and beyond.
  const std::array<std::size_t, 8> spans_ms{1,         50,          9'000,       600'000,
                                            1'100'000, 134'217'728, 136'000'000, 9'000'000'000};
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    TimerQueue queue;
    std::set<std::pair<Time, std::uint64_t>> expected;
    Time now{};
    for (std::uint64_t step = 0; step < 3000 || !expected.empty(); ++step) {
      const RandomKey random_key(seed, step);
      if (step < 3000 && (step < 300 || random_key.of("push").fraction() < 0.5)) {
        const std::size_t span = spans_ms[random_key.of("span").below(1 + seed % spans_ms.size())];
        const Time at = now + Duration{random_key.below(span)};
        const std::uint64_t order = random_key.of("rank").below(3) << 32U | (step + 1);
        queue.push(at, order).argument = order;
        expected.emplace(at, order);
      } else if (!expected.empty()) {
        const auto [at, order] = expected.extract(expected.begin()).value();
        ASSERT_EQ(queue.next_time(), at) << "seed " << seed << ", step " << step;
        now = at;
        ASSERT_TRUE(queue.has_due(now));
        ASSERT_EQ(queue.pop().argument, order) << "seed " << seed << ", step " << step;
      }
    }
    EXPECT_EQ(queue.next_time(), kNever);
  }
}

TEST(TimerQueue, FollowsAClockThatRanFarWhileItWasEmpty) {
  for (const Time now : {10 * kMinute, 3 * kHour, 400 * kDay}) {
    TimerQueue queue;
    queue.reach(now);
    const std::array waits{Duration{}, 2 * kSecond, 20 * kMinute, 2 * kDay};
    for (std::size_t index = waits.size(); index-- > 0;) queue.push(now + waits[index], index);
    EXPECT_TRUE(queue.has_due(now));
    for (const Duration wait : waits) {
      ASSERT_EQ(queue.next_time(), now + wait);
      queue.pop();
    }
    EXPECT_EQ(queue.next_time(), kNever);
  }
}

}  // namespace
}  // namespace fleetsim
