#include "sim/engine/timer_queue.h"

#include <bit>

namespace fleetsim::inline engine {

namespace {

[[gnu::always_inline]] inline void prefetch_two_lines(const void* data) {
  constexpr std::uintptr_t kCacheLine = 64;
  __builtin_prefetch(data);
  __builtin_prefetch(std::bit_cast<const void*>(std::bit_cast<std::uintptr_t>(data) + kCacheLine));
}

}  // namespace

void TimerQueue::grow() {
  first_free_ = static_cast<Link>(nodes_.size());
  nodes_.emplace_back();
}

void TimerQueue::push_off_wheel(Link link) {
  const std::int64_t slice = slice_of(nodes_[link].timer.at);
  if (slice <= open_slice_) {
    push_to(latecomers_, link);
    first_at_ = nodes_[first()].timer.at;
  } else if (slice < horizon_ + kBuckets * kSlicesPerBucket) {
    bucket_of(slice).push_back(link);
    ++in_buckets_;
  } else {
    push_to(distant_, link);
  }
}

void TimerQueue::push_to(std::vector<Link>& heap, Link link) {
  heap.push_back(link);
  std::push_heap(heap.begin(), heap.end(), [this](Link a, Link b) { return runs_before(b, a); });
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

inline void TimerQueue::empty_next_bucket() {
  std::vector<Link>& bucket = bucket_of(horizon_);
  horizon_ += kSlicesPerBucket;
  // These timers were set long ago, so they and their data have left the cache. Prefetching all of
  // them together takes little longer than waiting for one.
  for (const Link link : bucket) {
    Node& node = nodes_[link];
    prefetch_two_lines(node.timer.data);
    put_on_wheel(link, node);
  }
  in_buckets_ -= bucket.size();
  bucket.clear();
  // A burst that recurs would in time leave every bucket large, so a large one is freed.
  if (bucket.capacity() > 4096) bucket.shrink_to_fit();
  while (!distant_.empty() && slice_of(nodes_[distant_.front()].timer.at) < horizon_) {
    const Link link = pop_from(distant_);
    put_on_wheel(link, nodes_[link]);
  }
}

void TimerQueue::move_horizon() {
  if (on_wheel_ + in_buckets_ == 0) {
    if (distant_.empty()) return;
    horizon_ = slice_of(nodes_[distant_.front()].timer.at) / kSlicesPerBucket * kSlicesPerBucket;
  }
  while (on_wheel_ == 0 || horizon_can_move()) {
    if (on_wheel_ == 0) open_slice_ = std::max(open_slice_, horizon_ - 1);
    empty_next_bucket();
  }
}

void TimerQueue::open_next_slice() {
  if (on_wheel_ == 0 || horizon_can_move()) [[unlikely]] {
    move_horizon();
    if (on_wheel_ == 0) return;
  }
  open_slice_ = next_occupied_slice();
  const std::size_t position = position_of(open_slice_);
  occupied_[position / kWordBits] &= ~(std::uint64_t{1} << (position % kWordBits));
  sort_slice(std::exchange(first_in_slice_[position], kNone));
  first_at_ = nodes_[first_sorted_].timer.at;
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
