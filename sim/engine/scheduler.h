#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "sim/base/check.h"
#include "sim/engine/timer_queue.h"

namespace fleetsim::inline engine {

/// The order of things that happen at one instant.
enum class Phase : std::uint8_t {
  kSeries,      // Prices, stock and demand step; faults end.
  kCompletion,  // Boots and removals finish; notices and reclaims arrive.
  kFollowUp,    // Batches react, having seen every completion.
  kTimeline,
  kSchedule,
  kAlarm,
  kCheck,
};

/// Where a timer stands among those of its instant. `rank` is a group's or an entry's position.
struct Turn {
  Phase phase;
  std::size_t rank = 0;
};

/// The clock and its timers, run in the order (time, phase, rank, sequence). A timer cannot be
/// cancelled: its handler looks whether there is still something to do.
class Scheduler {
 public:
  /// Timers after `end` are dropped.
  explicit Scheduler(Time end) : end_(end) {}

  Time now() const { return now_; }
  Time end() const { return end_; }
  Time next_time() { return timers_.next_time(); }

  /// Calls `(self->*Method)(argument)` at `time`. For `data`, see `Timer::data`.
  template <auto Method, class Self, class Argument>
  void at(Time time, Turn turn, Self* self, Argument argument, const void* data = nullptr) {
    push(
        time, turn,
        [](void* target, std::uint64_t bits) {
          (static_cast<Self*>(target)->*Method)(static_cast<Argument>(bits));
        },
        self, static_cast<std::uint64_t>(argument), data);
  }

  /// Calls `(self->*Method)()` at `time`.
  template <auto Method, class Self>
  void at(Time time, Turn turn, Self* self) {
    push(
        time, turn, [](void* target, std::uint64_t) { (static_cast<Self*>(target)->*Method)(); },
        self, 0, nullptr);
  }

  /// Runs the next timer of this instant; false when there is none.
  bool run_one() {
    if (!timers_.has_due(now_)) {
      reached_ = std::numeric_limits<std::uint64_t>::max();
      return false;
    }
    check(++run_this_instant_ <= kTimersPerInstantMax, "timers loop without time passing");
    const Timer& timer = timers_.pop();
    reached_ = std::max(reached_, timer.order);
    timer.handler(timer.self, timer.argument);
    return true;
  }

  void advance_to(Time time) {
    check(time > now_ && time <= next_time(), "the clock skipped a timer or stood still");
    now_ = time;
    timers_.reach(time);
    reached_ = 0;
    run_this_instant_ = 0;
  }

  bool has_timer_now() const { return timers_.has_due(now_); }
  /// Whether this instant has already reached `turn`.
  bool has_reached(Turn turn) const { return reached_ >= order_of(turn); }
  /// The first instant whose `turn` is still to come.
  Time earliest_for(Turn turn) const { return now_ + Duration{has_reached(turn) ? 1 : 0}; }

 private:
  static constexpr std::uint64_t kTimersPerInstantMax = 100'000'000;

  static constexpr unsigned kSequenceBits = 40;
  static constexpr unsigned kRankBits = 20;

  static std::uint64_t order_of(Turn turn) {
    return ((static_cast<std::uint64_t>(turn.phase) + 1) << kRankBits | turn.rank) << kSequenceBits;
  }
  [[gnu::always_inline]] void push(Time time, Turn turn, Timer::Handler handler, void* self,
                                   std::uint64_t argument, const void* data) {
    check(time >= now_, "a timer was set in the past");
    if (time > end_) return;
    Timer& timer = timers_.push(time, order_of(turn) | ++sequence_);
    timer.handler = handler;
    timer.self = self;
    timer.argument = argument;
    timer.data = data;
  }

  TimerQueue timers_;
  Time now_{};
  Time end_;
  std::uint64_t sequence_ = 0;
  std::uint64_t reached_ = 0;
  std::uint64_t run_this_instant_ = 0;
};

}  // namespace fleetsim::inline engine
