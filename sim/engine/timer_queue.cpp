#include "sim/engine/timer_queue.h"

#include <bit>

namespace fleetsim::inline engine {

void TimerQueue::grow() {
  first_free_ = static_cast<Link>(nodes_.size());
  nodes_.emplace_back();
}

void TimerQueue::push_off_wheel(Link link) {
  std::vector<Link>& heap = slice_of(nodes_[link].timer.at) <= open_slice_ ? latecomers_ : distant_;
  heap.push_back(link);
  std::push_heap(heap.begin(), heap.end(), [this](Link a, Link b) { return runs_before(b, a); });
  first_at_ = nodes_[first()].timer.at;
}

TimerQueue::Link TimerQueue::pop_among_latecomers() {
  const Link link = first();
  if (link == first_sorted_) {
    first_sorted_ = nodes_[link].next;
  } else {
    pop_from(latecomers_);
  }
  first_at_ = nodes_[first()].timer.at;
  return link;
}

TimerQueue::Link TimerQueue::pop_from(std::vector<Link>& heap) {
  std::pop_heap(heap.begin(), heap.end(), [this](Link a, Link b) { return runs_before(b, a); });
  const Link link = heap.back();
  heap.pop_back();
  return link;
}

inline std::int64_t TimerQueue::next_occupied_slice() const {
  for (auto slice = static_cast<std::size_t>(open_slice_) + 1;;
       slice += kWordBits - slice % kWordBits) {
    const std::uint64_t ahead = occupied_[slice % kSlices / kWordBits] >> (slice % kWordBits);
    if (ahead != 0) return static_cast<std::int64_t>(slice) + std::countr_zero(ahead);
  }
}

void TimerQueue::open_next_slice() {
  if (on_wheel_ == 0 && distant_.empty()) return;
  const auto distant_slice = [this] {
    return slice_of(nodes_[distant_.empty() ? kNone : distant_.front()].timer.at);
  };
  open_slice_ = on_wheel_ == 0 ? distant_slice() : std::min(distant_slice(), next_occupied_slice());
  while (distant_slice() == open_slice_) push_off_wheel(pop_from(distant_));

  const std::size_t position = static_cast<std::size_t>(open_slice_) % kSlices;
  occupied_[position / kWordBits] &= ~(std::uint64_t{1} << (position % kWordBits));
  sort_slice(std::exchange(first_in_slice_[position], kNone));
  first_at_ = nodes_[first()].timer.at;
  // Timers that were set hours ago have left the cache, so send for those that come soon.
  for (const std::size_t ahead : {3, 4}) {
    __builtin_prefetch(&nodes_[first_in_slice_[(position + ahead) % kSlices]]);
  }
}

inline void TimerQueue::sort_slice(Link unsorted) {
  // Timers are mostly set in the order that they run, and hang newest first, so each goes at or
  // near the front. A slice that needs more steps than this is sorted as an array.
  int steps_left = 64;
  while (unsorted != kNone && steps_left > 0) {
    const Link link = std::exchange(unsorted, nodes_[unsorted].next);
    Link* place = &first_sorted_;
    for (; runs_before(*place, link); --steps_left) place = &nodes_[*place].next;
    nodes_[link].next = std::exchange(*place, link);
    --on_wheel_;
  }
  if (unsorted != kNone) sort_crowded_slice(unsorted);
}

void TimerQueue::sort_crowded_slice(Link unsorted) {
  scratch_.clear();
  for (; unsorted != kNone; unsorted = nodes_[unsorted].next, --on_wheel_)
    scratch_.push_back(unsorted);
  for (; first_sorted_ != kNone; first_sorted_ = nodes_[first_sorted_].next)
    scratch_.push_back(first_sorted_);
  std::sort(scratch_.begin(), scratch_.end(), [this](Link a, Link b) { return runs_before(b, a); });
  for (const Link link : scratch_) nodes_[link].next = std::exchange(first_sorted_, link);
}

}  // namespace fleetsim::inline engine
