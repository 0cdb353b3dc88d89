#include "sim/input/kube/read_workloads.h"

#include <algorithm>

#include "sim/base/limits.h"
#include "sim/input/kube/quantities.h"
#include "sim/input/scenario/readers.h"

namespace fleetsim::input {
namespace {

Toleration read_toleration(const Context& context, const Node& node) {
  Toleration toleration{.key = node.value<std::string>("key"),
                        .effect = node.maybe<TaintEffect>("effect")};
  if (node.value<std::string>("operator") == "Equal") {
    context.require(node, "key");
    toleration.value = read_label_value(context, node.get("value"));
  }
  if (toleration.key.empty() || toleration.key == kNotReadyTaint)
    toleration.stay_time = node.maybe<Duration>("toleration_seconds").value_or(kNever);
  return toleration;
}

Workload read_workload(Context& context, const Node& node) {
  const Node* replicas = node.get("replicas");
  context.one_of(node, {"max_unavailable", "min_available"}, false);
  Workload workload{
      .name = node.key,
      .replicas = replicas != nullptr ? read_series(context, *replicas) : constant_series(0),
      .requests =
          read_requests(context, node) + Resources{.gpus = node.value<int>("gpu"), .pods = 1},
      .startup_time = node.value<Duration>("startup_time"),
      .max_unavailable = read_amount(context, node, "max_unavailable", Unit::kPods),
      .min_available = read_amount(context, node, "min_available", Unit::kPods),
      .is_system = node.value<std::string>("namespace") == "kube-system",
      .has_local_storage = node.value<bool>("local_storage"),
      .safe_to_evict = node.maybe<bool>("safe_to_evict")};
  for (const Node& label : node.items("node_selector"))
    workload.node_selector[label.key] = read_label_value(context, &label);
  for (const Node& toleration : node.items("tolerations"))
    workload.tolerations.push_back(read_toleration(context, toleration));
  if (workload.replicas &&
      std::ranges::any_of(workload.replicas->steps,
                          [](const Series::Step& step) { return step.value > kReplicasMax; })) {
    context.error(present(replicas), "the workload is " + over_limit(kReplicasMax, "replicas"),
                  "check the series' `scale`");
  }
  return workload;
}

}  // namespace

void read_workloads(Context& context, const Node& root) {
  if (root.items("node_pools").empty() && !root.items("workloads").empty()) {
    context.error(present(root.get("workloads")), "pods need nodes", "add `node_pools`");
    return;
  }
  for (const Node& workload : root.items("workloads"))
    context.scenario.cluster.workloads.add(read_workload(context, workload));
}

}  // namespace fleetsim::input
