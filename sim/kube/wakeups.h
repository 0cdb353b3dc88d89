#pragma once

#include <functional>
#include <set>

#include "sim/engine/scheduler.h"

namespace fleetsim::kube {

/// The times at which the cluster's controllers look at it again. Asking for one only sets a timer,
/// so no controller runs in the middle of another's change.
class Wakeups {
 public:
  Wakeups(Scheduler& scheduler, Turn turn, std::function<void()> on_wakeup)
      : scheduler_(scheduler), turn_(turn), on_wakeup_(std::move(on_wakeup)) {}
  Wakeups(const Wakeups&) = delete;

  /// Requests for one instant share a timer. One that is made during that wake-up adds nothing, so
  /// `on_wakeup` must go on until nothing changes.
  void request(Time time) {
    if (time <= scheduler_.end() && times_.insert(time).second)
      scheduler_.at<&Wakeups::fire>(time, turn_, this);
  }
  void request_now() { request(scheduler_.now()); }

  /// True once `time` has come. Until then, it requests a wake-up for that time.
  bool wait_until(Time time) {
    if (time > scheduler_.now()) request(time);
    return time <= scheduler_.now();
  }

 private:
  void fire() {
    on_wakeup_();
    times_.erase(scheduler_.now());
  }

  Scheduler& scheduler_;
  Turn turn_;
  std::function<void()> on_wakeup_;
  std::set<Time> times_;
};

}  // namespace fleetsim::kube
