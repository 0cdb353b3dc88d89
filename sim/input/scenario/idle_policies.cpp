#include <fmt/core.h>

#include <algorithm>

#include "sim/input/scenario/policies.h"

namespace fleetsim::input {
namespace {

std::string_view source_of(const LoadMetric* metric) {
  if (metric == nullptr || metric->kind == Signal::Kind::kSeries)
    return "that series under `metrics`";
  if (is_about_jobs(metric->like)) return "`jobs`";
  return is_about_queues(metric->like) ? "a `load` with a `service_time`" : "a `load`";
}

/// A metric that the alarm or rule watches and that the group cannot give.
const Node* find_unfed_metric(const ScenarioFormat& format, const Node& policy, const Node& group) {
  // An imported alarm on `error_rate` watches the user's own metric, in a unit that is not known.
  // It gets the simulated one only if the load says how requests fail.
  const Node* load = group.find("load");
  const bool models_errors = load != nullptr && (load->find("service_time") != nullptr ||
                                                 load->find("balancer") != nullptr);
  for (const Node* metric : format.metrics_watched_by(policy)) {
    const bool is_fed = (work_gives(format, group, metric->text) &&
                         (models_errors || metric->text != name_of(Metric::kErrorRate))) ||
                        find_series(format, group, metric->text) != nullptr;
    if (!is_fed) return metric;
  }
  return nullptr;
}

/// A metric that nothing gives, with the alarms and rules that it leaves idle.
struct UnfedMetric {
  std::string name;
  std::vector<std::string> policies;
};

}  // namespace

IdlePolicies set_aside_idle_policies(Node& scenario, const ScenarioFormat& format,
                                     Diagnostics& diagnostics) {
  Node* groups = scenario.find("groups");
  IdlePolicies all;
  if (groups == nullptr) return all;
  for (Node& group : groups->children) {
    if (!group.value<bool>("idle_without_data")) continue;
    std::vector<UnfedMetric> metrics;
    for (const std::string_view field : words("alarms", format.words().rules_field)) {
      Node* policies = group.find(field);
      if (policies == nullptr) continue;
      std::erase_if(policies->children, [&](const Node& policy) {
        const Node* unfed = find_unfed_metric(format, policy, group);
        if (unfed == nullptr) return false;
        auto metric = std::ranges::find(metrics, unfed->text, &UnfedMetric::name);
        if (metric == metrics.end()) metric = metrics.insert(metric, {unfed->text, {}});
        metric->policies.push_back(policy.key);
        all.emplace_back(group.key, policy.key);
        return true;
      });
    }
    for (const UnfedMetric& metric : metrics) {
      diagnostics.warn(WarningCode::kNoMetricData, group.place(), group.path,
                       fmt::format("nothing gives {}'s {}, so {} cannot act", group.key,
                                   metric.name, list_names(names_in(metric.policies))),
                       fmt::format("give the group {} with --with FILE",
                                   source_of(find_load_metric(format, metric.name))));
    }
  }
  return all;
}

}  // namespace fleetsim::input
