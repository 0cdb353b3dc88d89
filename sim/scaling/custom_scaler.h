#pragma once

#include <memory>

#include "sim/scaling/scaling_target.h"
#include "sim/scaling/signals.h"

namespace fleetsim::scaling {

/// Runs a user's own policy, which sets the size as an outside controller would through the API.
class CustomScaler {
 public:
  CustomScaler(fleet::Group& group, Signals& signals, ScalingTarget& target,
               const CustomPolicy& spec);

 private:
  void schedule();
  void tick();

  fleet::Group& group_;
  Signals& signals_;
  ScalingTarget& target_;
  Duration period_;
  std::unique_ptr<Policy> policy_;
  Signal cpu_{.kind = Signal::Kind::kCpu};
  Signal demand_{.kind = Signal::Kind::kDemand, .needs_instances = false};
  SubscriberId cpu_subscriber_;
  SubscriberId demand_subscriber_;
};

}  // namespace fleetsim::scaling
