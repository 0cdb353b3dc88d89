#include "sim/engine/scheduler.h"

#include <limits>

namespace fleetsim {
namespace {

constexpr std::uint64_t kTimersPerInstantMax = 100'000'000;

constexpr auto kRunsLater = [](const auto& a, const auto& b) {
  return a.at != b.at ? a.at > b.at : a.order > b.order;
};

}  // namespace

void Scheduler::push(Time time, Turn turn, Handler handler, void* self, std::uint64_t argument) {
  check(time >= now_, "a timer was set in the past");
  if (time > end_) return;
  timers_.push_back({time, order_of(turn) | ++sequence_, handler, self, argument});
  std::push_heap(timers_.begin(), timers_.end(), kRunsLater);
}

bool Scheduler::run_one() {
  if (next_time() != now_) {
    reached_ = std::numeric_limits<std::uint64_t>::max();
    return false;
  }
  check(++run_this_instant_ <= kTimersPerInstantMax, "timers loop without time passing");
  std::pop_heap(timers_.begin(), timers_.end(), kRunsLater);
  const Timer timer = timers_.back();
  timers_.pop_back();
  reached_ = std::max(reached_, timer.order);
  timer.handler(timer.self, timer.argument);
  return true;
}

void Scheduler::advance_to(Time time) {
  check(time > now_ && time <= next_time(), "the clock skipped a timer or stood still");
  now_ = time;
  reached_ = 0;
  run_this_instant_ = 0;
}

}  // namespace fleetsim
