#include "sim/engine/scheduler.h"

#include <gtest/gtest.h>

#include <stdexcept>
#include <tuple>

#include "sim/engine/random.h"

namespace fleetsim {
namespace {

class Timers : public testing::Test {
 protected:
  void note(int label) { ran.push_back(label); }
  void set(Time time, Turn turn, int label) {
    scheduler.at<&Timers::note>(time, turn, this, label);
  }
  /// When it runs, notes 0 and sets timer 1 for the same instant in an earlier phase.
  void set_spawner(Time time, Turn turn) { scheduler.at<&Timers::spawn>(time, turn, this); }

  void run_all() {
    while (true) {
      while (scheduler.run_one()) {
      }
      if (scheduler.next_time() == kNever) return;
      scheduler.advance_to(scheduler.next_time());
    }
  }

  Scheduler scheduler{400 * kDay};
  std::vector<int> ran;

 private:
  void spawn() {
    note(0);
    set(scheduler.now(), {Phase::kSeries}, 1);
  }
};

TEST_F(Timers, RunByTimeThenPhaseThenRankThenSequence) {
  set(2 * kSecond, {Phase::kSeries, 0}, 6);
  set(kSecond, {Phase::kCheck, 0}, 5);
  set(kSecond, {Phase::kCompletion, 7}, 3);
  set(kSecond, {Phase::kCompletion, 7}, 4);
  set(kSecond, {Phase::kCompletion, 2}, 2);
  set(kSecond, {Phase::kSeries, 999'999}, 1);
  run_all();
  EXPECT_EQ(ran, (std::vector{1, 2, 3, 4, 5, 6}));
}

TEST_F(Timers, OneSetForNowInAnEarlierPhaseRunsNext) {
  set(kSecond, {Phase::kCheck}, 2);
  set_spawner(kSecond, {Phase::kTimeline});
  run_all();
  EXPECT_EQ(ran, (std::vector{0, 1, 2}));
}

TEST_F(Timers, OneAtTheEndRunsAndOneAfterItIsDropped) {
  set(scheduler.end() + Duration{1}, {Phase::kSeries}, 2);
  set(scheduler.end(), {Phase::kCheck}, 1);
  run_all();
  EXPECT_EQ(ran, std::vector{1});
}

TEST_F(Timers, TheInstantRemembersHowFarItHasCome) {
  set(Time{}, {Phase::kTimeline, 3}, 1);
  ASSERT_TRUE(scheduler.run_one());
  EXPECT_TRUE(scheduler.has_reached({Phase::kTimeline, 3}));
  EXPECT_FALSE(scheduler.has_reached({Phase::kTimeline, 4}));
  ASSERT_FALSE(scheduler.run_one());
  EXPECT_TRUE(scheduler.has_reached({Phase::kCheck}));
  scheduler.advance_to(kSecond);
  EXPECT_FALSE(scheduler.has_reached({Phase::kSeries}));
}

TEST_F(Timers, TheClockCannotSkipOneOrGoBack) {
  set(kMinute, {Phase::kSeries}, 1);
  EXPECT_THROW(scheduler.advance_to(kHour), std::logic_error);
  scheduler.advance_to(kSecond);
  EXPECT_THROW(scheduler.advance_to(kSecond), std::logic_error);
  EXPECT_THROW(set(Time{}, {Phase::kSeries}, 2), std::logic_error);
}

TEST_F(Timers, ManyNearAndFarRunInSortedOrder) {
  std::vector<std::tuple<Time, Phase, std::size_t, int>> keys;
  const auto add = [&] {
    const RandomKey random_key = RandomKey(5, 0).of(keys.size());
    // From a millisecond to a hundred days ahead, with many ties.
    const Duration unit{std::int64_t{1} << random_key.of("scale").below(30)};
    const Time time =
        scheduler.now() + unit * (1 + static_cast<int>(random_key.of("time").below(16)));
    const Turn turn{static_cast<Phase>(random_key.of("phase").below(7)),
                    random_key.of("rank").below(3)};
    const int label = static_cast<int>(keys.size());
    keys.emplace_back(time, turn.phase, turn.rank, label);
    set(time, turn, label);
  };
  for (int count = 0; count < 2000; ++count) add();
  // More are set as time passes, also from moments at which none is due.
  for (int count = 0; count < 2000; ++count) {
    scheduler.advance_to(std::min(scheduler.next_time(), scheduler.now() + 7 * kSecond));
    while (scheduler.run_one()) {
    }
    add();
  }
  run_all();
  std::ranges::sort(keys);
  std::vector<int> sorted;
  sorted.reserve(keys.size());
  for (const auto& key : keys) sorted.push_back(std::get<int>(key));
  EXPECT_EQ(ran, sorted);
}

}  // namespace
}  // namespace fleetsim
