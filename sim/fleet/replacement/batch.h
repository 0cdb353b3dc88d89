#pragma once

#include <vector>

#include "sim/fleet/lifecycle/lifecycle.h"

namespace fleetsim::fleet {

/// Old instances being exchanged for new ones: a refresh's batch, a rebalance, a spot notice.
/// Replacements are pooled, and cover the old instances in the order that these were added.
class Batch {
 public:
  enum class Timing : std::uint8_t {
    kAtOnce,     // It starts to leave as its replacement is launched.
    kWhenReady,  // It starts to leave when its replacement is in service.
    kAtReclaim,  // It stays until the cloud takes it.
  };

  Batch(Group& group, Lifecycle& lifecycle) : group_(group), lifecycle_(lifecycle) {}

  bool is_open() const { return open_; }
  /// A patient batch keeps a replacement that fails its health check, until that check removes it.
  void open(Reason reason, EventId cause, bool is_patient = false, Duration warmup = {});
  /// Up to `spare` of its weight goes unreplaced if the group is above its desired capacity.
  /// Returns how much does.
  int add(MemberId old, Timing timing, int spare = 0);
  /// Launches what is still missing, but no more than `most`; `order.capacity` is filled in here.
  void launch(LaunchOrder order, ActivityId activity, int most = kUnlimited);
  /// Capacity that has no living replacement.
  int missing() const;
  /// Lets the old instances that lack a replacement stay.
  void give_up_missing();
  /// Lets old instances stay until no more than `room` is missing, and returns them, last first.
  /// Those that were told to leave at once, but are still held by a hook, will make their own room.
  std::vector<MemberId> cut_to(int room);

  /// Notes losses and, if it may, removes each old instance whose time has come.
  void advance(bool may_remove = true);

  /// The capacity of the replacements, by how far they have come.
  struct Progress {
    int starting = 0;
    /// In service, but not passing the health check.
    int failing = 0;
    int warming = 0;
    int ready = 0;
    /// Of the starting and the warming, those that are in service.
    int arriving = 0;

    bool is_complete() const { return starting + failing + warming == 0; }
  };
  Progress progress() const;
  int needed() const { return needed_; }
  /// Whether each old instance has at least begun to leave, or is to stay until its reclaim.
  bool has_dismissed_all() const;
  bool have_all_left() const;
  /// Whether a hook has sent an old instance back into service.
  bool has_returned_instance() const;
  void retry_removals();
  bool is_done(bool returned_may_stay) const;
  /// Makes regular members of all that are left.
  void close();

 private:
  struct Old {
    MemberId id;
    int need;
    Timing timing;
    bool told_to_leave = false;
  };

  bool is_in_service(MemberId id) const;
  bool has_returned(const Old& old) const { return old.told_to_leave && is_in_service(old.id); }

  bool is_ready(MemberId fresh) const;
  int launched() const;
  void drop_last();

  Group& group_;
  Lifecycle& lifecycle_;
  bool open_ = false;
  bool is_patient_ = false;
  Duration warmup_{};
  Reason reason_{};
  EventId cause_ = kNoEvent;
  std::vector<Old> olds_;
  std::vector<MemberId> fresh_;
  int needed_ = 0;
};

}  // namespace fleetsim::fleet
