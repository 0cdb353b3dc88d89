#include "sim/providers/alibaba/provider.h"

#include <array>

#include "sim/providers/alibaba/assumptions.h"
#include "sim/providers/alibaba/market.h"
#include "sim/providers/alibaba/parts.h"
#include "sim/providers/alibaba/spellings.h"

namespace fleetsim::alibaba {
namespace {

constexpr auto kTemplates = std::to_array<ScenarioTemplate>({
    {
        "web-tier",
#include "sim/providers/alibaba/templates/web-tier.json.inc"
    },
    {
        "canary-rollout",
#include "sim/providers/alibaba/templates/canary-rollout.json.inc"
    },
    {
        "spot-workers",
#include "sim/providers/alibaba/templates/spot-workers.json.inc"
    },
    {
        "node-pool",
#include "sim/providers/alibaba/templates/node-pool.json.inc"
    },
});

}  // namespace

const Provider& provider() {
  static const Provider provider{.name = "alibaba",
                                 .assumptions = assumption_table(),
                                 .market = kMarketRules,
                                 .words = {.processes = kProcessNames,
                                           .subnet = "vSwitch",
                                           .strict_balance = "BalancedOnly",
                                           .subscription = "PrePaid",
                                           .renewal_field = "auto_renew",
                                           .spot_protection = "protected hour",
                                           .spot_protection_field = "spot_duration",
                                           .balanced_pool = "`multi_az_policy` to BALANCE"},
                                 .controllers = controller_factory(),
                                 .citations = citation_rules(),
                                 .kubernetes = &kubernetes_rules(),
                                 .pool_managers = &pool_manager_factory(),
                                 .format = scenario_format,
                                 .translator = translator(),
                                 .drill_advisor = drill_advisor(),
                                 .templates = kTemplates};
  return provider;
}

}  // namespace fleetsim::alibaba
