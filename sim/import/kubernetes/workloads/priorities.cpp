#include "sim/import/kubernetes/workloads/priorities.h"

#include <fmt/core.h>

#include <set>

namespace fleetsim::import::kubernetes {
namespace {

std::int64_t priority_in(const Field& value) { return value.integer(-kInt32Max - 1, kInt32Max); }

std::optional<std::int64_t> system_priority(std::string_view name) {
  if (name == "system-cluster-critical") return 2'000'000'000;
  if (name == "system-node-critical") return 2'000'001'000;
  return std::nullopt;
}

/// Of several that claim to be the default, Kubernetes takes the lowest.
const Object* default_class(const std::vector<const Object*>& classes) {
  const Object* lowest = nullptr;
  for (const Object* each : classes) {
    if ((*each)["globalDefault"].flag() &&
        (lowest == nullptr || priority_in((*each)["value"]) < priority_in((*lowest)["value"])))
      lowest = each;
  }
  return lowest;
}

void write_priority(WorkloadDraft& workload, const Object* priority_class) {
  const Field name = workload.pod["priorityClassName"];
  const Field value =
      priority_class != nullptr ? (*priority_class)["value"] : workload.pod["priority"];
  if (const std::optional<std::int64_t> built_in = system_priority(name.text())) {
    workload.fields.put("priority", name.gives(*built_in));
  } else if (value) {
    workload.fields.put("priority", value.gives(priority_in(value)));
  } else if (priority_class == nullptr && !name.is_empty()) {
    name.guess(fmt::format("the PriorityClass `{}` is not in the files, so the priority is 0",
                           name.text()),
               "give the output of `kubectl get priorityclass -o yaml` too",
               workload.path("priority"));
  }
  const Field policy =
      (priority_class != nullptr ? priority_class->field() : workload.pod)["preemptionPolicy"];
  if (policy.choice({"PreemptLowerPriority", "Never"}) == "Never")
    workload.fields.put("preemption_policy", policy.gives("Never"));
}

}  // namespace

void apply_priorities(const Objects& objects, std::span<WorkloadDraft> workloads) {
  const std::vector<const Object*> classes = objects.of_kind("PriorityClass");
  const Object* fallback = default_class(classes);
  std::set<const Object*> used{fallback};
  for (WorkloadDraft& workload : workloads) {
    const std::string name = workload.pod["priorityClassName"].text();
    const Object* priority_class =
        name.empty() ? fallback : objects.find("PriorityClass", "", name);
    used.insert(priority_class);
    if (!workload.is_daemon_set()) write_priority(workload, priority_class);
  }
  for (const Object* each : classes) {
    if (!used.contains(each) && !system_priority(each->name))
      each->field().skip("left out, since no workload names it",
                         "check the pods' `priorityClassName`");
  }
}

}  // namespace fleetsim::import::kubernetes
