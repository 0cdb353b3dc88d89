// The provider's scenario format: its tables, and which reader reads what.

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/scenario/prices.h"
#include "sim/input/scenario/readers.h"
#include "sim/providers/aws/parts.h"
#include "sim/providers/aws/prices/type_estimates.h"
#include "sim/providers/aws/scenario/fields/fields.h"
#include "sim/providers/aws/scenario/readers.h"

namespace fleetsim::aws {

using input::Context;
using input::Node;

namespace {

/// AWS-MIX-8: a stock that changes, like a lifetime, is the scenario's own account of reclaims.
void assume_reclaim_rates(CloudSpec& cloud) {
  for (CapacityPoolSpec& pool : cloud.pools) {
    const bool has_own_account = pool.lifetime || (pool.stock && !pool.stock->is_constant());
    if (pool.market == Market::kSpot && !has_own_account)
      pool.monthly_reclaim_share = monthly_reclaim_share(cloud.types[pool.type].name);
  }
}

class AwsFormat final : public input::ScenarioFormat {
 public:
  AwsFormat() : input::ScenarioFormat(provider_tables()) {}

  std::optional<input::CatalogType> estimate_type(std::string_view name) const override {
    return aws::estimate_type(name);
  }

  std::vector<const Node*> metrics_watched_by(const Node& policy) const override {
    const Node* name = policy.find("policy_type") != nullptr ? metric_of_policy(policy)
                                                             : policy.find("metric_name");
    if (name == nullptr || policy.find("forecast") != nullptr) return {};
    return {name};
  }

  void read_definitions(Context& context) const override { read_launch_templates(context); }
  GroupSpec read_group(Context& context, const Node& node) const override {
    return aws::read_group(context, node);
  }
  void read_request(Context& context, const Node& node, TimelineEntry& entry) const override {
    aws::read_request(context, node, entry);
  }

  void add_default_prices(Context& context) const override {
    input::estimate_prices(
        context, {kEstimateCurrency, kEstimateBasis, kEstimatedSpotShare, kSpotEstimateBasis});
    assume_reclaim_rates(context.scenario.cloud);
  }

  void advise_on_group(const Context& context, GroupId id,
                       const input::Reach& reach) const override {
    aws::advise_on_group(context, id, reach);
  }
  void advise_on_policies(const Context& context) const override {
    aws::advise_on_policies(context);
  }
};

}  // namespace

const input::ScenarioFormat& scenario_format() {
  static const AwsFormat format;
  return format;
}

}  // namespace fleetsim::aws
