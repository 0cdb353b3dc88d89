#include "sim/input/scenario/scenario_format.h"

#include "sim/input/kube/cluster_advice.h"
#include "sim/providers/alibaba/assumptions.h"
#include "sim/providers/alibaba/parts.h"
#include "sim/providers/alibaba/prices/default_prices.h"
#include "sim/providers/alibaba/prices/type_estimates.h"
#include "sim/providers/alibaba/scenario/fields.h"
#include "sim/providers/alibaba/scenario/readers.h"
#include "sim/providers/alibaba/settings.h"

namespace fleetsim::alibaba {

using input::Context;
using input::Node;

namespace {

void read_other_assumptions(const Node& node, AssumptionValues& values) {
  // A scenario that gives a single share of memory means it for types of every size.
  if (node.given(values.info(OwnAssumption::kMemoryOverhead).name) != nullptr &&
      node.given(values.info(OwnAssumption::kLargeMemoryOverhead).name) == nullptr) {
    values[OwnAssumption::kLargeMemoryOverhead] = values[OwnAssumption::kMemoryOverhead];
  }
  if (const Node* policies = node.get("remedy_policies")) {
    const bool composable =
        std::ranges::count(policies->children, name_of(ZonePolicy::kComposable), &Node::text) > 0;
    values[OwnAssumption::kRemedyUnderComposable] = composable ? 1 : 0;
  }
}

class AlibabaFormat final : public input::ScenarioFormat {
 public:
  AlibabaFormat() : input::ScenarioFormat(provider_tables()) {}

  std::optional<input::CatalogType> estimate_type(std::string_view name) const override {
    return alibaba::estimate_type(name);
  }

  std::vector<const Node*> metrics_watched_by(const Node& policy) const override {
    if (policy.find("forecast") != nullptr) return {};
    const Node* expressions = policy.find("expressions");
    std::vector<const Node*> metrics;
    for (const Node& condition :
         expressions != nullptr ? std::span(expressions->children) : std::span(&policy, 1)) {
      if (const Node* name = condition.find("metric_name")) metrics.push_back(name);
    }
    return metrics;
  }

  void read_definitions(Context& context) const override {
    if (const Node* assumptions = context.root.get("assumptions"))
      read_other_assumptions(*assumptions, context.scenario.assumptions);
    // These prices draw no warning even if no container instance needs them.
    if (const Node* prices = present(context.root.get("cloud")).get("eci_prices")) {
      for (const Node& price : prices->children) price.was_read = true;
    }
    read_launch_templates(context);
  }
  GroupSpec read_group(Context& context, const Node& node) const override {
    return alibaba::read_group(context, node);
  }
  GroupSpec read_node_pool(Context& context, const Node& node) const override {
    return alibaba::read_node_pool(context, node);
  }
  void read_cluster(Context& context) const override {
    alibaba::read_cluster(context, context.root);
  }
  void read_request(Context& context, const Node& node, TimelineEntry& entry) const override {
    alibaba::read_request(context, node, entry);
  }
  void add_default_prices(Context& context) const override { alibaba::add_default_prices(context); }

  void advise_on_group(const Context& context, GroupId id,
                       const input::Reach& reach) const override {
    alibaba::advise_on_group(context, id, reach);
  }
  void advise_on_policies(const Context& context) const override {
    alibaba::advise_on_policies(context);
  }
  void advise_on_cluster(const Context& context,
                         const Table<GroupId, input::Reach>& reach) const override {
    input::advise_on_cluster(context, context.root, reach);
  }
};

}  // namespace

const input::ScenarioFormat& scenario_format() {
  static const AlibabaFormat format;
  return format;
}

}  // namespace fleetsim::alibaba
