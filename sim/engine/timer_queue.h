#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "sim/base/table.h"
#include "sim/base/time.h"

namespace fleetsim::inline engine {

struct Timer {
  using Handler = void (*)(void*, std::uint64_t);

  Time at{};
  std::uint64_t order = 0;
  Handler handler = nullptr;
  void* self = nullptr;
  std::uint64_t argument = 0;
  /// Where the handler's data lies, if it is likely to have left the cache by then. It is never
  /// dereferenced, so it may dangle.
  const void* data = nullptr;
};

/// A priority queue by (at, order) that sorts late. Timers wait unsorted on a wheel of 1 s slices,
/// and only the earliest slice is put in order: a few timers, where one heap would have thousands.
/// The wheel ends at a horizon 9 to 17 minutes ahead. Beyond it, timers wait in buckets of 9
/// minutes, and beyond the buckets' 37 hours in a heap. Those added to the open slice have a heap
/// too.
class TimerQueue {
 public:
  TimerQueue() : nodes_(1) { nodes_[kNone].timer.at = kNever; }

  /// The caller fills in the rest of the timer at once. Building it in place avoids a copy, which
  /// stalls on the stores just made and costs more than the queue itself.
  Timer& push(Time at, std::uint64_t order) {
    if (first_free_ == kNone) grow();
    const Link link = std::exchange(first_free_, nodes_[first_free_].next);
    Node& node = nodes_[link];
    node.timer.at = at;
    node.timer.order = order;
    if (slice_of(at) > open_slice_ && slice_of(at) < horizon_) [[likely]] {
      put_on_wheel(link, node);
    } else {
      push_off_wheel(link);
    }
    return node.timer;
  }

  /// Keeps up with a clock that moves while no timer waits. `now` must not be past `next_time`.
  void reach(Time now) { open_slice_ = std::max(open_slice_, slice_of(now)); }

  /// Whether the next timer is due at `now`, which must not be past `next_time`.
  bool has_due(Time now) const { return first_at_ == now; }

  /// `kNever` when there is no timer.
  Time next_time() {
    if (first_at_ == kNever) open_next_slice();
    return first_at_;
  }

  /// The timer stays valid until the next `push`.
  const Timer& pop() {
    Link link = first_sorted_;
    if (latecomers_.empty()) [[likely]] {
      first_sorted_ = nodes_[link].next;
      first_at_ = nodes_[first_sorted_].timer.at;
    } else {
      link = pop_among_latecomers();
    }
    nodes_[link].next = std::exchange(first_free_, link);
    return nodes_[link].timer;
  }

 private:
  using Link = std::uint32_t;
  static constexpr Link kNone = 0;  // A node that is never due.
  static constexpr unsigned kSliceBits = 10;
  static constexpr std::int64_t kSlices = 1024;
  static constexpr std::int64_t kSlicesPerBucket = 512;
  static constexpr std::int64_t kBuckets = 256;
  static constexpr std::size_t kWordBits = 64;

  struct alignas(64) Node {  // One cache line.
    Timer timer;
    Link next = kNone;
  };

  static std::int64_t slice_of(Time time) { return time.count() >> kSliceBits; }

  bool runs_before(Link a, Link b) const {
    const Timer& left = nodes_[a].timer;
    const Timer& right = nodes_[b].timer;
    return left.at != right.at ? left.at < right.at : left.order < right.order;
  }

  Link first() const {
    return latecomers_.empty() || runs_before(first_sorted_, latecomers_.front())
               ? first_sorted_
               : latecomers_.front();
  }

  static std::size_t position_of(std::int64_t slice) { return index_of(slice) % kSlices; }
  std::vector<Link>& bucket_of(std::int64_t slice) {
    return buckets_[index_of(slice) / kSlicesPerBucket % kBuckets];
  }

  void put_on_wheel(Link link, Node& node) {
    const std::size_t position = position_of(slice_of(node.timer.at));
    node.next = std::exchange(first_in_slice_[position], link);
    occupied_[position / kWordBits] |= std::uint64_t{1} << (position % kWordBits);
    ++on_wheel_;
  }

  [[gnu::cold, gnu::noinline]] void grow();
  [[gnu::noinline]] void push_off_wheel(Link link);
  [[gnu::noinline]] Link pop_among_latecomers();
  Link pop_from(std::vector<Link>& heap);
  std::int64_t next_occupied_slice() const;
  void push_to(std::vector<Link>& heap, Link link);
  bool horizon_can_move() const { return horizon_ + kSlicesPerBucket <= open_slice_ + kSlices; }
  void empty_next_bucket();
  [[gnu::noinline]] void move_horizon();
  void open_next_slice();
  void sort_slice(Link unsorted);
  [[gnu::noinline]] void sort_crowded_slice(Link unsorted);

  std::vector<Node> nodes_;
  Link first_free_ = kNone;

  // Together, every timer up to the end of `open_slice_`.
  std::int64_t open_slice_ = 0;
  Link first_sorted_ = kNone;
  std::vector<Link> latecomers_;
  Time first_at_ = kNever;  // Of the earliest of those.

  // The later timers in slices before `horizon_`, which is the first slice of a bucket.
  std::int64_t horizon_ = kSlices;
  std::size_t on_wheel_ = 0;
  std::array<std::uint64_t, kSlices / kWordBits> occupied_{};
  std::array<Link, kSlices> first_in_slice_{};

  std::size_t in_buckets_ = 0;
  std::vector<std::vector<Link>> buckets_{kBuckets};
  std::vector<Link> distant_;
  std::vector<Link> scratch_;
};

}  // namespace fleetsim::inline engine
