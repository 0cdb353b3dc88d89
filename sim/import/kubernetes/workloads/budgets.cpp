#include "sim/import/kubernetes/workloads/budgets.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/document/literals.h"

namespace fleetsim::import::kubernetes {

using input::Node;

namespace {

Node pods_or_percent(const Field& amount) {
  const std::string text = amount.text();
  if (!text.ends_with('%')) return amount.gives(amount.integer(0, kInt32Max));
  const double percent = input::parse_number(text.substr(0, text.size() - 1)).value_or(-1);
  if (percent < 0 || percent > 100)
    amount.reject(fmt::format("`{}` is no percentage", amount.name()), "give 0% to 100%");
  return amount.gives(text);
}

std::vector<WorkloadDraft*> covered_by(const Object& budget, PodIndex& index) {
  const Field stated = budget["spec"]["selector"];
  const Selector selector = read_selector(stated);
  // An empty selector matches every pod in policy/v1, but matched none in the beta.
  if (!stated || (selector.empty() && budget.api_version == "policy/v1beta1")) return {};
  return index.select(selector, budget.in_namespace, stated);
}

double starting_size(const WorkloadDraft& workload) {
  const Node* replicas = workload.fields.find("replicas");
  return replicas != nullptr ? replicas->number
                             : present(workload.fields.find("hpa")).value<double>("min_replicas");
}

/// The scenario's field for the budget, with its key.
Node allowance_of(const Field& spec, const std::vector<WorkloadDraft*>& covered) {
  const Field fewest = spec["minAvailable"];
  const Field most = spec["maxUnavailable"];
  if (fewest && most)
    most.reject("a budget cannot have both `minAvailable` and `maxUnavailable`", "keep one");
  if (!fewest && !most)
    spec.guess("it has neither `minAvailable` nor `maxUnavailable`, and so allows no eviction",
               "add one of the two");
  Node allowance = fewest ? pods_or_percent(fewest)
                   : most ? pods_or_percent(most)
                          : spec.gives(Node::of(0.0));
  allowance.key = fewest ? "min_available" : "max_unavailable";
  if (covered.size() < 2) return allowance;
  spec["selector"].guess(
      "it covers several workloads, and each is given the whole allowance, so a drain may evict "
      "more at once than it really would",
      "give each workload a budget of its own");
  if (fewest && allowance.is_number()) {
    // With 5 of 3 + 4 pods to stay, 2 may go. Asking 5 of each workload would block every drain.
    double pods = 0;
    for (const WorkloadDraft* workload : covered) pods += starting_size(*workload);
    allowance.number = std::max(0.0, pods - allowance.number);
    allowance.key = "max_unavailable";
  }
  return allowance;
}

void apply_budget(const Object& budget, PodIndex& index) {
  const Field spec =
      budget["spec"].with_keys("selector minAvailable maxUnavailable unhealthyPodEvictionPolicy");
  std::vector<WorkloadDraft*> covered = covered_by(budget, index);
  if (covered.empty()) {
    spec["selector"].skip("left out, since it selects no workload in its namespace",
                          "make its `selector` match the labels of a pod template, and its "
                          "`namespace` that of the workload");
    return;
  }
  // A drain leaves the pods of a DaemonSet alone.
  std::erase_if(covered, [](const WorkloadDraft* workload) { return workload->is_daemon_set(); });
  if (covered.empty()) budget.report->pass_over("PodDisruptionBudget of a DaemonSet");
  const Node allowance = allowance_of(spec, covered);
  const Field policy = spec["unhealthyPodEvictionPolicy"];
  for (WorkloadDraft* workload : covered) {
    Node& fields = workload->fields;
    const std::size_t earlier = std::erase_if(fields.children, [](const Node& field) {
      return is_any_of(field.key, "min_available", "max_unavailable",
                       "unhealthy_pod_eviction_policy");
    });
    if (earlier > 0) {
      spec["selector"].guess(
          "it selects pods that another budget selects too; Kubernetes evicts no such pod, so "
          "their `max_unavailable` is 0",
          "let only one budget select each pod", workload->path("max_unavailable"));
      fields.put("max_unavailable", spec["selector"].gives(Node::of(0.0)));
      continue;
    }
    fields.put(allowance.key, allowance);
    if (!policy.is_empty())
      fields.put("unhealthy_pod_eviction_policy",
                 policy.gives(policy.choice({"IfHealthyBudget", "AlwaysAllow"})));
  }
}

}  // namespace

void apply_budgets(const Objects& objects, PodIndex& index) {
  for (const Object* budget : objects.of_kind("PodDisruptionBudget")) apply_budget(*budget, index);
}

}  // namespace fleetsim::import::kubernetes
