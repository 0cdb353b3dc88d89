#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/fleet/placement/launch_options.h"

namespace fleetsim::fleet {

struct LaunchOrder {
  enum class Markets : std::uint8_t { kByShare, kSpotFirst, kSpotOnly, kOnDemandOnly };

  LaunchSourceId source{};
  int capacity = 0;
  Markets markets = Markets::kByShare;
  /// This zone and no other.
  std::optional<ZoneId> zone;
  /// Such as those that are being reclaimed from.
  std::span<const CapacityPoolId> avoid;
  int instances_max = kUnlimited;
  /// Whether a pool to avoid will do when its zone has no other.
  bool avoids_if_possible = false;
};

/// Launches that could not be placed, under the option that was tried first.
struct Miss {
  CohortId cohort{};
  cloud::Obstacle obstacle;
  int count = 0;
};

/// Decides where each instance of an order goes. It changes nothing itself: the caller launches
/// each option before asking for the next, so that every choice sees the stock that is left.
class Placement {
 public:
  Placement(Group& group, const LaunchRules& rules)
      : group_(group), rules_(rules), options_(group, rules) {}

  void begin(const LaunchOrder& order);
  /// Null once the order is filled, or the rest of it has failed.
  const LaunchOption* next();
  const std::vector<Miss>& misses() const { return misses_; }

 private:
  /// The option to take or, if none can deliver, the one that the failure is reported under.
  struct Choice {
    const LaunchOption* option = nullptr;
    cloud::Obstacle obstacle;
    bool found() const { return option != nullptr && !obstacle.blocks(); }
    /// A quota failure is the one that nothing falls back from.
    bool is_final() const { return found() || obstacle.failure == Failure::kQuota; }
    void consider(const Choice& other);
  };

  const Configuration& configuration() const { return group_.sources[order_.source].configuration; }
  ZoneId emptiest_planned_zone();
  Choice choose_among(Market market, std::optional<ZoneId> zone,
                      std::span<const CapacityPoolId> avoid);
  Choice choose_in(Market market, std::optional<ZoneId> zone);
  Choice choose_anywhere(Market market);
  Choice choose(Market market, std::optional<ZoneId> zone);
  const LaunchOption* place_as_planned();
  [[gnu::noinline]] const LaunchOption* place_anywhere();
  const LaunchOption* conclude(const Choice& choice, Market market, int count = 1);

  Group& group_;
  const LaunchRules& rules_;
  LaunchOptions options_;
  LaunchOrder order_;
  int spot_pools_ = 0;
  bool compares_spot_pools_ = false;
  std::vector<const LaunchOption*> delivering_;
  int left_ = 0;  // Neither launched nor given up.
  int on_demand_left_ = 0;
  int instances_left_ = 0;
  // A balanced group first goes through its plan; what fails there is placed afterwards.
  int unplanned_ = 0;
  int on_demand_unplanned_ = 0;
  Table<ZoneId, int> planned_;
  /// By market, where the plan has failed since the last launch.
  std::array<ZoneSet, CloudSpec::kPoolMarkets> failed_zones_{};
  bool has_broken_tie_ = false;
  std::vector<ZoneId> fallback_zones_;
  std::vector<Miss> misses_;
};

}  // namespace fleetsim::fleet
