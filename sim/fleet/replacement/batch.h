#pragma once

#include <vector>

#include "sim/fleet/lifecycle/lifecycle.h"
#include "sim/fleet/replacement/incoming.h"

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

  /// For an owner of many batches, which advances only those whose replacements have changed.
  void listen(std::function<void()> listener) { incoming_.listen(std::move(listener)); }

  bool is_open() const { return open_; }
  /// A patient batch keeps a replacement that fails its health check, until that check removes it.
  void open(Reason reason, EventId cause, bool is_patient = false, Duration warmup = {});
  /// Until it is closed, a replacement covers an old instance even while it warms up.
  void ignore_warmup() { ignores_warmup_ = true; }
  /// Up to `spare` of its weight goes unreplaced if the group is above its desired capacity.
  /// Returns how much does.
  int add(MemberId old, Timing timing, int spare = 0);
  /// Launches what is still missing, but no more than `most`; `order.capacity` is filled in here.
  void launch(LaunchOrder order, ActivityId activity, int most = kUnlimited);
  /// Capacity that has no living replacement.
  int missing() const;
  /// Lets the old instances that lack a replacement stay, and returns them, last first.
  std::vector<MemberId> give_up_missing();
  /// Lets old instances stay until no more than `room` is missing, and returns them, last first.
  /// Those that are to leave at once, but still count, will make their own room. `counts_held` says
  /// whether one that a hook holds does.
  std::vector<MemberId> cut_to(int room, bool counts_held = true);

  /// Notes losses and, if it may, removes each old instance whose time has come.
  void advance(bool may_remove = true);

  BatchProgress progress() const { return incoming_.progress(); }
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
  bool is_gone_for_good(MemberId id) const;
  bool has_returned(const Old& old) const { return old.told_to_leave && is_in_service(old.id); }

  int launched() const { return incoming_.progress().launched; }
  void dismiss_those_due();
  void drop_last();

  Group& group_;
  Lifecycle& lifecycle_;
  bool open_ = false;

  Duration warmup_{};
  bool ignores_warmup_ = false;
  Reason reason_{};
  EventId cause_ = kNoEvent;
  std::vector<Old> olds_;
  /// So many of the first need no more attention, and so much capacity covers them.
  std::size_t dismissed_ = 0;
  int need_of_dismissed_ = 0;
  /// None beyond so many leaves at once.
  std::size_t at_once_end_ = 0;
  Incoming incoming_{group_, lifecycle_.unhealthy};
  std::vector<MemberId> just_launched_;
  int needed_ = 0;
};

}  // namespace fleetsim::fleet
