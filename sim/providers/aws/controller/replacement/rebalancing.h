#pragma once

#include "sim/providers/aws/controller/replacement/wave.h"
#include "sim/providers/aws/controller/termination_rules.h"

namespace fleetsim::aws {

/// Moves running instances, launching first: between zones (AZRebalance), and between markets after
/// the on-demand share has been changed. Neither starts while a refresh is open.
class Rebalancing {
 public:
  Rebalancing(fleet::Group& group, fleet::Lifecycle& lifecycle, const MixRules& mix,
              const TerminationRules& removal)
      : group_(group),
        lifecycle_(lifecycle),
        mix_(mix),
        removal_(removal),
        wave_(group, lifecycle) {}

  bool is_running() const { return wave_.is_open(); }
  void advance() {
    if (wave_.advance(true)) left_to_move_ -= moving_;
  }

  /// A quick test, which is false whenever neither of the two could be due.
  bool may_have_work() const;

  fleet::Due zones_due() const;
  void rebalance_zones();
  /// Whether the last look found zones that are uneven, but no launch that could even them.
  bool found_no_capacity() const { return found_no_capacity_; }

  void note_new_share() {
    left_to_move_ = kUnlimited;
    moving_ = 0;
  }
  fleet::Due markets_due() const;
  void rebalance_markets();

 private:
  fleet::Blocker blocker() const;
  /// AWS-ZONE-4: how much more may be committed.
  int headroom() const;
  fleet::BatchRoom room() const;
  bool can_launch(ZoneId zone, Market market);
  /// The instances of the market that has too much, if any of them is light enough to go.
  std::optional<fleet::RemovalQuery> market_in_surplus() const;

  fleet::Group& group_;
  fleet::Lifecycle& lifecycle_;
  const MixRules& mix_;
  const TerminationRules& removal_;
  Wave wave_;
  /// The capacity that a new share may still move between markets. Heavy instances can miss the
  /// share either way, and without this limit they would be swapped for ever.
  int left_to_move_ = 0;
  /// What the open wave moves of that.
  int moving_ = 0;
  bool found_no_capacity_ = false;
};

}  // namespace fleetsim::aws
