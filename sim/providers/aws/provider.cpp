#include "sim/providers/aws/provider.h"

#include <algorithm>

#include "sim/providers/aws/assumptions.h"
#include "sim/providers/aws/parts.h"
#include "sim/providers/aws/spellings.h"

namespace fleetsim::aws {
namespace {

/// AWS-BILL-1: each start is billed for a minute at least.
Duration top_up_to_a_minute(Timestamp started, Timestamp ended, double) {
  return std::max(Duration{}, kMinute - (ended - started));
}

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
      .format = scenario_format(),
      .translator = translator(),
      .drill_advisor = drill_advisor()};
  return provider;
}

}  // namespace fleetsim::aws
