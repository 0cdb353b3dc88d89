#include "sim/providers/aws/provider.h"

#include <algorithm>
#include <array>

#include "sim/providers/aws/assumptions.h"
#include "sim/providers/aws/parts.h"
#include "sim/providers/aws/spellings.h"

namespace fleetsim::aws {
namespace {

/// AWS-BILL-1: each start is billed for a minute at least.
Duration top_up_to_a_minute(Timestamp started, Timestamp ended, double) {
  return std::max(Duration{}, kMinute - (ended - started));
}

constexpr auto kTemplates = std::to_array<ScenarioTemplate>({
    {
        "web-tier",
#include "sim/providers/aws/templates/web-tier.json.inc"
    },
    {
        "canary-rollout",
#include "sim/providers/aws/templates/canary-rollout.json.inc"
    },
    {
        "spot-workers",
#include "sim/providers/aws/templates/spot-workers.json.inc"
    },
});

}  // namespace

const Provider& provider() {
  static const Provider provider{
      .name = "aws",
      .assumptions = assumption_table(),
      .market = {.spot_notice = 2 * kMinute,
                 .spot_review_interval = kSecond,
                 .minimum_top_up = top_up_to_a_minute,
                 .end_of_term = nullptr,
                 .has_minimum_for_every_start = true,
                 .has_free_first_spot_hour = true},
      .words = {.processes = kProcessNames,
                .subnet = "subnet",
                .strict_balance = kBalancedOnlyName,
                .rule = "policy",
                .rules = "policies",
                .task = "scheduled action",
                .lost_task = "is skipped, as scheduled actions are suspended"},
      .controllers = controller_factory(),
      .citations = citation_rules(),
      .kubernetes = nullptr,
      .pool_managers = nullptr,
      .format = scenario_format,
      .translator = translator(),
      .drill_advisor = drill_advisor(),
      .templates = kTemplates};
  return provider;
}

}  // namespace fleetsim::aws
