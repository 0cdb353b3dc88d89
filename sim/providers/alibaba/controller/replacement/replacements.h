#pragma once

#include "sim/fleet/replacement/batch.h"
#include "sim/providers/alibaba/controller/ceiling.h"

namespace fleetsim {

/// The exclusive activities that exchange instances without changing the size: rebalancing, spot
/// remedy, the way back to spot, and the maximum lifetime. At most one runs at a time.
///
/// Each `*_due` is the earliest time at which its step has work, or `kNever`.
class Replacements {
 public:
  Replacements(GroupState& group, Lifecycle& lifecycle)
      : group_(group), lifecycle_(lifecycle), batch_(group, lifecycle), ceiling_(group) {}

  Answer rebalance(EventId cause);
  /// Whether any of the four can start by itself.
  bool is_configured() const {
    const GroupSettings& settings = group_.settings;
    return settings.auto_rebalance || settings.spot_remedy || settings.spot_auto_replace ||
           settings.max_lifetime != kNever || waiting_rebalance_;
  }
  /// A rebalance that was asked for waits while a refresh's ceiling leaves it no room.
  Time waiting_rebalance_due() const;
  void resume_rebalance();
  Time auto_rebalance_due() const;
  void auto_rebalance();
  Time remedy_due() const;
  void remedy();
  Time spot_return_due() const;
  void return_to_spot();
  Time expiry_due() const;
  void replace_expired();

  bool is_running() const { return batch_.is_open(); }
  void advance();

 private:
  struct Leaver {
    MemberId id;
    Batch::Timing timing;
  };

  struct Rebalance {
    EventId cause;
    int moves_left;
  };

  void begin(Reason kind, EventId cause);
  void begin_rebalance(const Rebalance& rebalance);
  void launch(LaunchOrder order);
  void replace(std::span<const Leaver> leavers, LaunchOrder order);
  bool start_next_wave();
  void start_rebalance_wave();
  void start_spot_return_wave();
  bool can_remedy(MemberId id) const;
  int wave_room() const;
  int surplus_on_demand() const;
  ZoneSet zones_open_to_spot() const;
  std::optional<MemberId> next_for_spot(int surplus) const;
  bool is_idle_and_whole() const;
  std::optional<MemberId> oldest_created() const;
  std::optional<MemberId> oldest_expired() const;

  GroupState& group_;
  Lifecycle& lifecycle_;
  Batch batch_;
  Ceiling ceiling_;
  std::optional<Rebalance> waiting_rebalance_;
  ActivityId activity_{};
  int moves_left_ = 0;
};

}  // namespace fleetsim
