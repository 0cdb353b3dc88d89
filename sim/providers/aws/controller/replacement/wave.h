#pragma once

#include <span>

#include "sim/providers/aws/controller/replacement/batch_room.h"

namespace fleetsim::aws {

/// One batch of replacements outside a refresh, with its activity. It tries each launch once.
class Wave {
 public:
  Wave(fleet::Group& group, fleet::Lifecycle& lifecycle)
      : group_(group), batch_(group, lifecycle) {}

  void listen(std::function<void()> listener) { batch_.listen(std::move(listener)); }
  bool is_open() const { return batch_.is_open(); }
  void open(Reason kind, EventId cause);
  /// Launches replacements for them. Those that wait for one stay if it cannot be had.
  void replace(std::span<const Leaver> leavers, fleet::LaunchOrder order);
  /// True if the wave has ended in this call, and had replaced all that it set out to.
  bool advance(bool waits_for_old);
  /// The old instances for which it has found no replacement since it was last asked.
  std::vector<fleet::MemberId> take_unreplaced() { return std::exchange(unreplaced_, {}); }

 private:
  void retire_and_trim();

  fleet::Group& group_;
  fleet::Batch batch_;
  fleet::ActivityId activity_{};
  bool fell_short_ = false;
  std::vector<fleet::MemberId> unreplaced_;
};

}  // namespace fleetsim::aws
