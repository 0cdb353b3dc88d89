#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "sim/engine/time.h"

namespace fleetsim {

struct Timer {
  using Handler = void (*)(void*, std::uint64_t);

  Time at;
  std::uint64_t order;
  Handler handler;
  void* self;
  std::uint64_t argument;
};

/// A priority queue by (at, order) that sorts late. Timers wait unsorted on a wheel of 8 s slices,
/// and only the earliest slice is a heap: a few timers, where one heap of all would have thousands.
/// Those beyond the wheel's 37 hours wait in a heap of their own.
class TimerQueue {
 public:
  TimerQueue() : first_in_slice_(kSlices) {}

  void push(const Timer& timer) {
    const std::int64_t slice = slice_of(timer.at);
    if (slice <= open_slice_) {
      push_on(open_, timer);
    } else if (slice - open_slice_ < static_cast<std::int64_t>(kSlices)) {
      hang(timer, static_cast<std::size_t>(slice) % kSlices);
    } else {
      push_on(distant_, timer);
    }
  }

  /// Whether the next timer is due at `now`, which is a time that `next_time` has reached.
  bool has_due(Time now) const { return !open_.empty() && open_.front().at == now; }

  /// `kNever` when there is no timer.
  Time next_time() {
    if (open_.empty()) open_next_slice();
    return open_.empty() ? kNever : open_.front().at;
  }

  Timer pop() { return pop_from(open_); }

 private:
  static constexpr unsigned kSliceBits = 13;
  static constexpr std::size_t kSlices = 1U << 14U;
  static constexpr std::size_t kWordBits = 64;

  /// Links count from 1, so that 0 ends a list.
  struct Node {
    Timer timer;
    std::uint32_t next;
  };

  struct RunsLater {
    bool operator()(const Timer& a, const Timer& b) const {
      return a.at != b.at ? a.at > b.at : a.order > b.order;
    }
  };

  static std::int64_t slice_of(Time time) { return time.count() >> kSliceBits; }

  static void push_on(std::vector<Timer>& heap, const Timer& timer) {
    heap.push_back(timer);
    if (heap.size() > 1) std::push_heap(heap.begin(), heap.end(), RunsLater());
  }

  static Timer pop_from(std::vector<Timer>& heap) {
    std::pop_heap(heap.begin(), heap.end(), RunsLater());
    const Timer timer = heap.back();
    heap.pop_back();
    return timer;
  }

  void hang(const Timer& timer, std::size_t position) {
    if (first_free_ == 0) {
      nodes_.emplace_back();
      first_free_ = static_cast<std::uint32_t>(nodes_.size());
    }
    const std::uint32_t link = first_free_;
    first_free_ = nodes_[link - 1].next;
    nodes_[link - 1] = {timer, first_in_slice_[position]};
    first_in_slice_[position] = link;
    occupied_[position / kWordBits] |= std::uint64_t{1} << (position % kWordBits);
    ++on_wheel_;
  }

  std::int64_t next_occupied_slice() const;
  void open_next_slice();

  std::vector<Timer> open_;  // Every timer up to the end of `open_slice_`.
  std::int64_t open_slice_ = 0;
  std::vector<Node> nodes_;
  std::uint32_t first_free_ = 0;
  std::vector<std::uint32_t> first_in_slice_;
  std::array<std::uint64_t, kSlices / kWordBits> occupied_{};
  std::size_t on_wheel_ = 0;
  std::vector<Timer> distant_;
};

}  // namespace fleetsim
