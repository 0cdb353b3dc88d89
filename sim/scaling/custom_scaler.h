#pragma once

#include <memory>

#include "sim/providers/alibaba/controller/sizing.h"
#include "sim/scaling/signals.h"

namespace fleetsim {

/// Runs a user's own policy, which sets the size as an outside controller would through the API.
class CustomScaler {
 public:
  CustomScaler(GroupState& group, Signals& signals, Sizing& sizing, const CustomPolicy& spec);

 private:
  void schedule();
  void tick();

  GroupState& group_;
  Signals& signals_;
  Sizing& sizing_;
  Duration period_;
  std::unique_ptr<Policy> policy_;
  Signal cpu_{.kind = Signal::Kind::kCpu};
  Signal demand_{.kind = Signal::Kind::kDemand, .needs_instances = false};
  TapId cpu_tap_;
  TapId demand_tap_;
};

}  // namespace fleetsim
