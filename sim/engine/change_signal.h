#pragma once

#include <utility>
#include <vector>

namespace fleetsim::inline engine {

class ChangeListener {
 public:
  virtual ~ChangeListener() = default;
  virtual void on_change() = 0;
};

class ChangeSignal;

/// The signals that the running timer has raised.
class ChangeQueue {
 public:
  /// Call between two timers.
  void deliver();

 private:
  friend class ChangeSignal;

  ChangeSignal* last_raised_ = nullptr;
};

/// Tells listeners that something has changed. They hear of it once, when the running timer has
/// done all of its work, so they never see a change that is half made.
class ChangeSignal {
 public:
  explicit ChangeSignal(ChangeQueue& queue) : queue_(queue) {}
  ChangeSignal(const ChangeSignal&) = delete;

  /// Listeners are called in the order in which they were added.
  void add_listener(ChangeListener& listener) { listeners_.push_back(&listener); }
  void raise() {
    if (is_raised_) return;
    is_raised_ = true;
    raised_before_ = std::exchange(queue_.last_raised_, this);
  }
  bool is_raised() const { return is_raised_; }

 private:
  friend class ChangeQueue;

  ChangeQueue& queue_;
  std::vector<ChangeListener*> listeners_;
  bool is_raised_ = false;
  ChangeSignal* raised_before_ = nullptr;
};

inline void ChangeQueue::deliver() {
  // A listener only sets timers, whose order does not depend on which group set its own first.
  while (last_raised_ != nullptr) {
    ChangeSignal& signal = *std::exchange(last_raised_, last_raised_->raised_before_);
    signal.is_raised_ = false;
    for (ChangeListener* listener : signal.listeners_) listener->on_change();
  }
}

}  // namespace fleetsim::inline engine
