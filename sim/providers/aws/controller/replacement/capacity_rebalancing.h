#pragma once

#include <deque>
#include <vector>

#include "sim/providers/aws/controller/replacement/wave.h"

namespace fleetsim::aws {

/// AWS-MIX-7: launches a spot instance for each one that is about to be reclaimed.
class CapacityRebalancing final : private fleet::SpotNoticeListener {
 public:
  CapacityRebalancing(fleet::Group& group, fleet::Lifecycle& lifecycle)
      : group_(group), lifecycle_(lifecycle) {
    lifecycle.losses.watch_notices(*this);
  }

  bool is_running() const { return has_news_ || open_waves_ > 0; }
  /// A warning is acted on at once. What finds no room or no stock is tried again at each check.
  void advance();
  fleet::Due retry_due() const { return warned_.empty() ? fleet::Due::idle() : warned_due(); }
  void replace_warned();

 private:
  struct Warned {
    fleet::MemberId id;
    EventId cause;
  };

  void on_spot_notice(fleet::MemberId member, EventId notice) override;
  void on_spot_risk(fleet::MemberId member) override { on_spot_notice(member, kNoEvent); }
  bool can_replace(const Warned& warned) const;
  int headroom() const;
  fleet::Due warned_due() const;
  Wave& free_wave();

  fleet::Group& group_;
  fleet::Lifecycle& lifecycle_;
  /// Those that have gone since are dropped when the list is next read.
  mutable std::vector<Warned> warned_;
  bool has_news_ = false;
  /// Waves overlap, since a notice cannot wait. Closed ones are used again.
  std::deque<Wave> waves_;
  int open_waves_ = 0;
};

}  // namespace fleetsim::aws
