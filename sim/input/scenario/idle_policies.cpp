#include "sim/input/scenario/idle_policies.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/scenario/readers.h"

namespace fleetsim {
namespace {

/// A metric that the alarm or rule watches and that the group cannot give.
const Node* find_unfed_metric(const Node& policy, const Node& group) {
  if (const Node* expressions = policy.find("expressions")) {
    for (const Node& expression : expressions->children) {
      if (const Node* unfed = find_unfed_metric(expression, group)) return unfed;
    }
    return nullptr;
  }
  const Node* metric = policy.find("metric_name");
  if (metric == nullptr || policy.find("forecast") != nullptr) return nullptr;
  const Node* series = group.find("metrics");
  const auto is_it = [&](const Node& each) { return fold(each.key) == fold(metric->text); };
  const bool is_fed = (group.find("load") != nullptr && comes_from_load(metric->text)) ||
                      (series != nullptr && std::ranges::any_of(series->children, is_it));
  return is_fed ? nullptr : metric;
}

}  // namespace

void set_aside_idle_policies(Node& scenario, Diagnostics& diagnostics) {
  Node* groups = scenario.find("groups");
  if (groups == nullptr) return;
  for (Node& group : groups->children) {
    if (!group.value<bool>("idle_without_data")) continue;
    std::vector<std::string> idle;
    std::string metric;
    for (const char* field : {"alarms", "rules"}) {
      Node* policies = group.find(field);
      if (policies == nullptr) continue;
      std::erase_if(policies->children, [&](const Node& policy) {
        const Node* unfed = find_unfed_metric(policy, group);
        if (unfed == nullptr) return false;
        idle.push_back(policy.key);
        metric = unfed->text;
        return true;
      });
    }
    if (idle.empty()) continue;
    diagnostics.warn(
        WarningCode::kNoMetricData, group.place(), group.path,
        fmt::format("nothing gives {}'s {}, so {} cannot act", group.key, metric,
                    list_names(names_in(idle))),
        fmt::format("give the group {} with --with FILE",
                    comes_from_load(metric) ? "a `load`" : "that series under `metrics`"));
  }
}

}  // namespace fleetsim
