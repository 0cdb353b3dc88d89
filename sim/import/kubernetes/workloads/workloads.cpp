#include "sim/import/kubernetes/workloads/workloads.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "sim/import/kubernetes/workloads/autoscalers.h"
#include "sim/import/kubernetes/workloads/budgets.h"
#include "sim/import/kubernetes/workloads/node_rules.h"
#include "sim/import/kubernetes/workloads/pod_checks.h"
#include "sim/import/kubernetes/workloads/priorities.h"
#include "sim/import/kubernetes/workloads/topology.h"
#include "sim/import/kubernetes/workloads/volumes.h"

namespace fleetsim::import::kubernetes {

using input::Node;

namespace {

constexpr std::int64_t kDefaultGraceSeconds = 30;

WorkloadDraft begin_draft(const Object& object) {
  const Field pod_template = object["spec"]["template"].required();
  WorkloadDraft workload{.object = object,
                         .pod = pod_template["spec"].required(),
                         .name = object.name,
                         .labels = pod_template["metadata"]["labels"].labels()};
  // Its controller adds this label, by which `matchLabelKeys` picks a workload's own pods.
  workload.labels[object.kind == "Deployment" ? "pod-template-hash" : "controller-revision-hash"] =
      object.title;
  workload.fields.span = object["metadata"]["name"].place();
  return workload;
}

/// Workloads that share a name get their namespace before it or, within one, their kind.
void tell_namesakes_apart(std::vector<WorkloadDraft>& workloads) {
  std::map<std::pair<std::string_view, std::string>, std::vector<WorkloadDraft*>> by_name;
  for (WorkloadDraft& each : workloads) by_name[{each.section(), each.name}].push_back(&each);
  std::set<std::pair<std::string_view, std::string>> renamed;
  for (const auto& [key, namesakes] : by_name) {
    if (namesakes.size() == 1) continue;
    std::map<std::string, int> in_namespace;
    for (const WorkloadDraft* each : namesakes) ++in_namespace[each->object.in_namespace];
    for (WorkloadDraft* each : namesakes) {
      const Object& object = each->object;
      std::string name = object.name;
      if (in_namespace[object.in_namespace] > 1) name.insert(0, input::fold(object.kind) + "-");
      if (in_namespace.size() > 1) name.insert(0, object.in_namespace + "-");
      each->name = name;
      for (int number = 2; by_name.contains({key.first, each->name}) ||
                           !renamed.emplace(key.first, each->name).second;
           ++number)
        each->name = fmt::format("{}-{}", name, number);
      object["metadata"]["name"].guess(
          "they share a name, so each is called NAMESPACE-NAME or, in one namespace, KIND-NAME",
          fmt::format("use names such as `{}` in fragments and in --set", each->name));
    }
  }
}

/// The pod's RuntimeClass, or else an absent field.
Field runtime_class_of(const WorkloadDraft& workload, const Objects& objects) {
  const Field name = workload.pod["runtimeClassName"];
  if (const Object* found = objects.find("RuntimeClass", "", name.text())) return found->field();
  if (!name.is_empty() && !workload.pod["overhead"])
    name.guess(fmt::format("the RuntimeClass `{}` is not in the files, so it adds no overhead and "
                           "selects no nodes",
                           name.text()),
               "give the output of `kubectl get runtimeclass -o yaml` too");
  return name.nothing();
}

/// A pod is not Ready before any of its probes has been tried.
void write_startup_time(WorkloadDraft& workload) {
  std::int64_t longest = 0;
  for (const Field& container : running_containers(workload.pod)) {
    for (const std::string_view probe : words("startupProbe", "readinessProbe")) {
      const Field delay = container[probe].with_keys(
          "exec httpGet tcpSocket grpc initialDelaySeconds timeoutSeconds periodSeconds "
          "successThreshold failureThreshold terminationGracePeriodSeconds")["initialDelaySeconds"];
      if (delay.integer(0, kInt32Max) <= longest) continue;
      longest = delay.integer(0, kInt32Max);
      workload.fields.put("startup_time", delay.gives(fmt::format("{}s", longest)));
    }
  }
}

void write_controller(WorkloadDraft& workload) {
  const Object& object = workload.object;
  Node& fields = workload.fields;
  if (object.kind == "StatefulSet") {
    fields.put("kind", object["kind"].gives(object.kind));
    if (const Field policy = object["spec"]["podManagementPolicy"]; !policy.is_empty())
      fields.put("pod_management_policy",
                 policy.gives(policy.choice({"OrderedReady", "Parallel"})));
  }
  if (const Field stated = object["metadata"]["namespace"]; !stated.is_empty())
    fields.put("namespace", stated.gives(object.in_namespace));
  fields.put("replicas", object["spec"]["replicas"].gives(workload.replicas()));
}

void write_shutdown(WorkloadDraft& workload) {
  const Field grace = workload.pod["terminationGracePeriodSeconds"];
  workload.fields.put("termination_grace_period_seconds",
                      grace.gives(grace.integer(0, kInt32Max, kDefaultGraceSeconds)));
  const Field safe = workload.object["spec"]["template"]["metadata"]["annotations"]
                                    ["cluster-autoscaler.kubernetes.io/safe-to-evict"];
  if (is_any_of(safe.text(), "true", "false")) {
    workload.fields.put("safe_to_evict", safe.gives(Node::flag(safe.flag())));
  } else if (safe) {
    safe.skip("`safe-to-evict` is neither \"true\" nor \"false\", and is left out",
              "write one of the two, in lower case");
  }
}

/// Writes what the workload's own manifest says.
void write_pods(WorkloadDraft& workload, const Objects& objects, const ContainerRange& range) {
  check_pods(workload, objects);
  const bool has_replicas = !workload.is_daemon_set();
  if (has_replicas) write_controller(workload);
  const Field& pod = workload.pod;
  const Field runtime_class = runtime_class_of(workload, objects);
  workload.requests = add_up_requests(
      pod, range, pod["overhead"] ? pod["overhead"] : runtime_class["overhead"]["podFixed"]);
  write_requests(pod, workload.requests, has_replicas, workload.fields);
  write_node_rules(workload, runtime_class["scheduling"]);
  if (!has_replicas) return;
  write_startup_time(workload);
  write_shutdown(workload);
}

}  // namespace

std::vector<WorkloadDraft> draft_workloads(const Objects& objects) {
  std::vector<WorkloadDraft> workloads;
  for (const Object& object : objects.all()) {
    if (!object.is_read || !is_any_of(object.kind, "Deployment", "StatefulSet", "DaemonSet"))
      continue;
    if (workloads.size() == kNamesMax)
      object.field().reject("the manifests are " + over_limit(kNamesMax, "workloads"),
                            "import fewer namespaces");
    workloads.push_back(begin_draft(object));
  }
  tell_namesakes_apart(workloads);
  ContainerRanges ranges = read_limit_ranges(objects);
  // The first error in each workload is reported, so that they can all be fixed in one go.
  input::Diagnostics errors;
  for (WorkloadDraft& workload : workloads) {
    try {
      write_pods(workload, objects, ranges[workload.object.in_namespace]);
    } catch (const input::InputError& failure) {
      errors.add(failure);
    }
  }
  errors.stop_on_errors();
  apply_priorities(objects, workloads);
  apply_autoscalers(objects, workloads);
  PodIndex index(workloads, objects);
  apply_budgets(objects, index);
  for (WorkloadDraft& workload : workloads) {
    if (workload.is_daemon_set()) continue;
    write_volumes(workload, objects);
    write_topology(workload, index);
  }
  return workloads;
}

}  // namespace fleetsim::import::kubernetes
