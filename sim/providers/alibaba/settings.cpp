#include "sim/providers/alibaba/settings.h"

namespace fleetsim::alibaba {

const OwnSettings& default_own_settings() {
  static const OwnSettings defaults;
  return defaults;
}

void set_own_settings(GroupSettings& settings, OwnSettings own) {
  const bool is_balanced = own.policy == ZonePolicy::kBalance ||
                           (own.policy == ZonePolicy::kComposable && own.az_balance);
  const ZoneBalance balance =
      own.balance_mode == BalanceMode::kOnly ? ZoneBalance::kStrict : ZoneBalance::kBestEffort;
  settings.zone_balance = is_balanced ? balance : ZoneBalance::kNone;

  settings.stops_on_scale_in =
      is_any_of(own.reclaim_mode, ReclaimMode::kRecycle, ReclaimMode::kForceRecycle);
  settings.shutdown_time_max =
      own.reclaim_mode == ReclaimMode::kRelease ? own.stop_timeout : kNever;

  settings.load_balancer_weights.clear();
  for (const auto* weights : {&own.classic_balancers, &own.alb_server_groups, &own.server_groups}) {
    settings.load_balancer_weights.insert(settings.load_balancer_weights.end(), weights->begin(),
                                          weights->end());
  }
  settings.own = std::move(own);
}

}  // namespace fleetsim::alibaba
