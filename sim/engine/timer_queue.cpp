#include "sim/engine/timer_queue.h"

#include <bit>
#include <utility>

namespace fleetsim {

std::int64_t TimerQueue::next_occupied_slice() const {
  for (auto slice = static_cast<std::size_t>(open_slice_) + 1;;
       slice += kWordBits - slice % kWordBits) {
    const std::uint64_t ahead = occupied_[slice % kSlices / kWordBits] >> (slice % kWordBits);
    if (ahead != 0) return static_cast<std::int64_t>(slice) + std::countr_zero(ahead);
  }
}

void TimerQueue::open_next_slice() {
  if (on_wheel_ == 0 && distant_.empty()) return;
  const std::int64_t distant_slice = slice_of(distant_.empty() ? kNever : distant_.front().at);
  open_slice_ = on_wheel_ == 0 ? distant_slice : std::min(distant_slice, next_occupied_slice());
  while (!distant_.empty() && slice_of(distant_.front().at) == open_slice_)
    push_on(open_, pop_from(distant_));

  const std::size_t position = static_cast<std::size_t>(open_slice_) % kSlices;
  occupied_[position / kWordBits] &= ~(std::uint64_t{1} << (position % kWordBits));
  for (std::uint32_t link = std::exchange(first_in_slice_[position], 0); link != 0; --on_wheel_) {
    Node& node = nodes_[link - 1];
    push_on(open_, node.timer);
    link = std::exchange(node.next, std::exchange(first_free_, link));
  }
}

}  // namespace fleetsim
