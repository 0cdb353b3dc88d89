#pragma once

#include "sim/providers/aws/controller/health_checks.h"
#include "sim/providers/aws/controller/replacement/wave.h"

namespace fleetsim::aws {

/// Replaces, a wave at a time, the instances that are marked unhealthy and those that are too old.
class Maintenance {
 public:
  Maintenance(fleet::Group& group, fleet::Lifecycle& lifecycle, HealthChecks& health)
      : group_(group), health_(health), unhealthy_(group, lifecycle), expired_(group, lifecycle) {}

  bool is_running() const { return unhealthy_.is_open() || expired_.is_open(); }
  /// Each wave that has gone well is followed by the next at once.
  void advance(bool is_refreshing);

  fleet::Due unhealthy_due(bool is_refreshing) const {
    return health_.marked().empty() ? fleet::Due::idle() : marked_due(is_refreshing);
  }
  void replace_unhealthy(bool is_refreshing);

  fleet::Due expiry_due() const {
    return group_.settings().max_lifetime == kNever ? fleet::Due::idle() : first_expiry();
  }
  void replace_expired();

 private:
  fleet::Due marked_due(bool is_refreshing) const;
  fleet::Due first_expiry() const;
  /// Without a maintenance policy, an old instance leaves as its replacement is launched. So does
  /// an unhealthy one beside a refresh, which has the room above the desired capacity to itself.
  fleet::BatchRoom room(bool is_refreshing) const;

  fleet::Group& group_;
  HealthChecks& health_;
  Wave unhealthy_;
  Wave expired_;
};

}  // namespace fleetsim::aws
