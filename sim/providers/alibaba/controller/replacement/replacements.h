#pragma once

#include "sim/fleet/placement/removal_order.h"
#include "sim/fleet/replacement/batch.h"
#include "sim/providers/alibaba/controller/ceiling.h"
#include "sim/providers/alibaba/settings.h"

namespace fleetsim::alibaba {

/// The exclusive activities that exchange instances without changing the size: rebalancing, spot
/// remedy, the way back to spot, and the maximum lifetime. At most one runs at a time.
class Replacements final : private fleet::SpotNoticeListener {
 public:
  Replacements(fleet::Group& group, fleet::Lifecycle& lifecycle, const fleet::RemovalRules& removal,
               const Ceiling& ceiling)
      : group_(group),
        lifecycle_(lifecycle),
        removal_(removal),
        ceiling_(ceiling),
        batch_(group, lifecycle) {
    lifecycle.losses.watch_notices(*this);
  }

  std::optional<Refusal> rebalance(EventId cause);
  /// Whether any of the four can start by itself.
  bool is_configured() const {
    if (settings_revision_ != group_.settings_revision()) [[unlikely]] {
      read_settings();
    }
    return has_automatic_replacement_ || waiting_rebalance_;
  }
  /// A rebalance that was asked for waits while a refresh's ceiling leaves it no room.
  fleet::Due waiting_rebalance_due() const;
  bool has_waiting_rebalance() const { return waiting_rebalance_.has_value(); }
  void resume_rebalance();
  fleet::Due auto_rebalance_due() const;
  void auto_rebalance();
  fleet::Due remedy_due() const;
  void remedy();
  /// A notice is acted on at once, not at the next check.
  bool has_fresh_notice() const { return has_fresh_notice_; }
  bool take_fresh_notice() { return std::exchange(has_fresh_notice_, false); }
  fleet::Due spot_return_due() const;
  void return_to_spot();
  fleet::Due expiry_due() const;
  void replace_expired();

  bool is_running() const { return batch_.is_open(); }
  bool is_rebalancing() const {
    return is_running() && group_.activities[activity_].kind == Reason::kRebalance;
  }
  void advance();

 private:
  struct Leaver {
    fleet::MemberId id;
    fleet::Batch::Timing timing;
  };

  struct Rebalance {
    EventId cause;
    int moves_left;
  };

  void begin(Reason kind, EventId cause);
  void begin_rebalance(const Rebalance& rebalance);
  void launch(fleet::LaunchOrder order);
  void replace(std::span<const Leaver> leavers, fleet::LaunchOrder order);
  bool start_next_wave();
  void start_rebalance_wave();
  void start_spot_return_wave();
  void on_spot_notice(fleet::MemberId member, EventId notice) override;
  [[gnu::noinline]] void read_settings() const;
  bool has_remedy() const;
  bool can_remedy(fleet::MemberId id) const;
  int wave_room() const;
  int surplus_on_demand() const;
  ZoneSet zones_open_to_spot() const;
  std::optional<fleet::MemberId> next_for_spot(int surplus) const;
  /// What keeps a wave of replacements from starting, other than a refresh's ceiling.
  fleet::Blocker wave_blocker() const;
  bool is_short() const;
  std::optional<Refusal> refuse_rebalance() const;

  std::optional<fleet::MemberId> oldest_expired() const;

  fleet::Group& group_;
  fleet::Lifecycle& lifecycle_;
  const fleet::RemovalRules& removal_;
  const Ceiling& ceiling_;
  fleet::Batch batch_;
  /// Members that have had a spot notice while remedy was on, each with its notice. Those that have
  /// gone since are dropped when the list is next read.
  mutable std::vector<std::pair<fleet::MemberId, EventId>> notices_;
  /// The controller asks at every change, so the answer is kept until the settings change.
  mutable bool has_automatic_replacement_ = false;
  mutable std::uint64_t settings_revision_ = 0;
  bool has_fresh_notice_ = false;
  std::optional<Rebalance> waiting_rebalance_;
  fleet::ActivityId activity_{};
  int moves_left_ = 0;
};

}  // namespace fleetsim::alibaba
