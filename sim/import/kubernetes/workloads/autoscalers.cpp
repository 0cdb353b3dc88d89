#include "sim/import/kubernetes/workloads/autoscalers.h"

#include <fmt/core.h>

#include <algorithm>

namespace fleetsim::import::kubernetes {

using input::Node;

namespace {

constexpr double kDefaultUtilization = 80;

struct CpuTarget {
  Field field;
  /// Percent of the running containers' requests, or else millicores for each pod.
  bool is_utilization;
  double value;
};

std::optional<CpuTarget> cpu_target_of(const Field& metric, const WorkloadDraft& workload) {
  metric.with_keys("type resource containerResource pods object external");
  const std::string type = metric["type"].required().choice(
      {"Resource", "ContainerResource", "Pods", "Object", "External"});
  const Field source = metric[type == "Resource" ? "resource" : "containerResource"].with_keys(
      "name container target targetAverageUtilization targetAverageValue");
  const std::string resource = type.ends_with("Resource") ? source["name"].required().text() : "";
  if (resource != "cpu" || (type != "Resource" && running_containers(workload.pod).size() > 1)) {
    metric.skip(fmt::format("its {} metric is not simulated", type == "Resource" ? resource : type),
                "only the CPU of whole pods is; for another metric, give `replicas` as a series");
    return std::nullopt;
  }
  // autoscaling/v2beta1 has no `target`.
  const Field target = source["target"].with_keys("type averageUtilization averageValue value");
  if (const Field each = target ? target["averageValue"] : source["targetAverageValue"]) {
    if (each.quantity() == 0) each.reject("the target is 0", "give cores, as in 500m");
    return CpuTarget{each, false, each.quantity() * 1000};
  }
  const Field percent =
      (target ? target["averageUtilization"] : source["targetAverageUtilization"]).required();
  return CpuTarget{percent, true, static_cast<double>(percent.integer(1, kInt32Max))};
}

std::vector<CpuTarget> cpu_targets_of(const Object& autoscaler, const WorkloadDraft& workload) {
  const Field spec = autoscaler["spec"];
  std::vector<CpuTarget> targets;
  bool has_metrics = !spec["metrics"].is_empty();
  for (const Field& metric : spec["metrics"].items()) {
    if (const auto target = cpu_target_of(metric, workload)) targets.push_back(*target);
  }
  for (const std::string_view key : words("autoscaling.alpha.kubernetes.io/metrics",
                                          "autoscaling.alpha.kubernetes.io/behavior")) {
    const Field annotation = autoscaler["metadata"]["annotations"][key];
    if (!annotation) continue;
    annotation.skip(fmt::format("the annotation `{}` is not read", key),
                    "export it with `kubectl get hpa.v2.autoscaling -o yaml`");
    has_metrics = has_metrics || key.ends_with("metrics");
  }
  if (const Field percent = spec["targetCPUUtilizationPercentage"]) {
    targets.push_back({percent, true, static_cast<double>(percent.integer(1, kInt32Max))});
  } else if (!has_metrics) {
    targets.push_back({spec, true, kDefaultUtilization});
  }
  return targets;
}

/// The target as a percentage of the running containers' request, which an init container does not
/// raise. Of several, the lowest asks for the most pods, and so it is the one that counts.
std::optional<Node> utilization_target(const Object& autoscaler, WorkloadDraft& workload) {
  const PodRequests& requests = workload.requests;
  const double reserved = requests.total.contains("cpu") ? requests.total.at("cpu") : 0;
  std::optional<Node> lowest;
  for (const CpuTarget& target : cpu_targets_of(autoscaler, workload)) {
    const double running = requests.running_millicores.value_or(0);
    if (target.is_utilization ? running == 0 : reserved == 0) {
      target.field.skip(
          target.is_utilization
              ? "a container of its pods requests no CPU, so Kubernetes cannot work out their "
                "utilisation"
              : "its pods request no CPU, and a simulated HPA needs a request",
          "give every container and sidecar a CPU request");
      continue;
    }
    const double percent = target.is_utilization
                               ? target.value
                               : 100 * target.value / (running > 0 ? running : reserved);
    if (lowest && lowest->number <= percent) continue;
    lowest = target.field.gives(Node::of(percent));
    workload.remarks.erase("hpa");
    if (!target.is_utilization)
      workload.remarks["hpa"] = fmt::format(
          "The target is {:g}m for each pod, here as a percentage of its request.", target.value);
  }
  return lowest;
}

Node scaling_rules(const Field& rules) {
  rules.with_keys("stabilizationWindowSeconds selectPolicy policies tolerance");
  Node node = rules.gives(Node::object());
  if (const Field window = rules["stabilizationWindowSeconds"])
    node.put("stabilization_window_seconds", window.gives(window.integer(0, 3600)));
  if (const Field select = rules["selectPolicy"])
    node.put("select_policy", select.gives(select.choice({"Max", "Min", "Disabled"}, "Max")));
  if (const Field tolerance = rules["tolerance"])
    node.put("tolerance", tolerance.gives(Node::of(tolerance.quantity())));
  Node policies = rules["policies"].gives(Node::list());
  for (const Field& policy : rules["policies"].items()) {
    const Field type = policy.with_keys("type value periodSeconds")["type"].required();
    const Field value = policy["value"].required();
    const Field period = policy["periodSeconds"].required();
    policies.children.push_back(policy.gives(
        input::object_of({{"type", type.gives(type.choice({"Pods", "Percent"}))},
                          {"value", value.gives(value.integer(1, kInt32Max))},
                          {"period_seconds", period.gives(period.integer(1, 1800))}})));
  }
  if (!policies.children.empty()) node.put("policies", std::move(policies));
  return node;
}

Node behavior_from(const Field& behavior) {
  Node node = behavior.with_keys("scaleUp scaleDown").gives(Node::object());
  if (const Field up = behavior["scaleUp"]) node.put("scale_up", scaling_rules(up));
  if (const Field down = behavior["scaleDown"]) node.put("scale_down", scaling_rules(down));
  return node;
}

void apply_autoscaler(const Object& autoscaler, WorkloadDraft& workload) {
  const Field spec = autoscaler["spec"];
  const Field min = spec["minReplicas"];
  const Field max = spec["maxReplicas"].required();
  const std::int64_t fewest = std::max<std::int64_t>(1, min.integer(0, kInt32Max, 1));
  const std::int64_t most = max.integer(fewest, kInt32Max);
  if (min.integer(0, kInt32Max, 1) == 0) {
    min.skip("scaling to zero is not simulated, so the minimum is 1",
             "give `replicas` as a series");
  } else if (workload.replicas() == 0) {
    spec.skip("left out, since Kubernetes does not scale a workload that has `replicas: 0`",
              "remove `replicas` from the workload");
    return;
  }
  Node& replicas = *workload.fields.find("replicas");
  const std::int64_t size = std::clamp(workload.replicas(), fewest, most);
  if (size != workload.replicas()) {
    replicas.number = static_cast<double>(size);
    replicas.span = (size == fewest ? min : max).place();
  }
  const std::optional<Node> target = utilization_target(autoscaler, workload);
  if (!target) {
    spec.skip(
        "left out, since it has no metric to go by; the replicas stay fixed, within its bounds",
        "set the workload's `replicas`, or give it an `hpa` in a fragment",
        workload.path("replicas"));
    return;
  }
  // The starting size then follows `min_replicas`, even if a fragment changes that.
  if (!workload.object["spec"]["replicas"])
    std::erase_if(workload.fields.children,
                  [](const Node& each) { return each.key == "replicas"; });
  Node& hpa = workload.fields.put(
      "hpa", spec.gives(input::object_of({{"min_replicas", min.gives(fewest)},
                                          {"max_replicas", max.gives(most)},
                                          {"target_cpu_utilization", *target}})));
  if (const Field behavior = spec["behavior"]) hpa.put("behavior", behavior_from(behavior));
}

}  // namespace

void apply_autoscalers(const Objects& objects, std::span<WorkloadDraft> workloads) {
  std::map<const Object*, std::vector<const Object*>> by_target;
  for (const Object* autoscaler : objects.of_kind("HorizontalPodAutoscaler")) {
    const Field spec = (*autoscaler)["spec"].with_keys(
        "scaleTargetRef minReplicas maxReplicas metrics behavior targetCPUUtilizationPercentage");
    const Field named = spec["scaleTargetRef"].required().with_keys("apiVersion kind name");
    const Object* target = objects.find(named["kind"].required().text(), autoscaler->in_namespace,
                                        named["name"].required().text());
    if (target != nullptr && target->is_read &&
        is_any_of(target->kind, "Deployment", "StatefulSet")) {
      by_target[target].push_back(autoscaler);
    } else {
      named.skip("left out, since its target is no Deployment or StatefulSet in its namespace",
                 "give the target's manifest too, and check `scaleTargetRef` and `namespace`");
    }
  }
  for (WorkloadDraft& workload : workloads) {
    const std::vector<const Object*>& autoscalers = by_target[&workload.object];
    if (autoscalers.size() == 1) {
      apply_autoscaler(*autoscalers[0], workload);
      continue;
    }
    for (const Object* autoscaler : autoscalers)
      (*autoscaler)["spec"]["scaleTargetRef"].skip(
          "left out, since Kubernetes stops HPAs that share a target",
          "keep one for each workload");
  }
}

}  // namespace fleetsim::import::kubernetes
