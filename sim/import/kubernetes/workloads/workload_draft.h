#pragma once

#include <optional>
#include <string>

#include "sim/import/kubernetes/objects/objects.h"
#include "sim/import/kubernetes/workloads/requests.h"

namespace fleetsim::import::kubernetes {

/// A Deployment, StatefulSet or DaemonSet on its way into the scenario.
struct WorkloadDraft {
  const Object& object;
  /// The spec of its pod template.
  Field pod;
  /// Its name in the scenario.
  std::string name;
  /// Those of its pods.
  Labels labels;
  PodRequests requests;
  /// The scenario's fields. Each value's span is where the manifests give it.
  input::Node fields = input::Node::object();
  /// Comments for the imported text, by field.
  Labels remarks;

  bool is_daemon_set() const { return object.kind == "DaemonSet"; }
  std::string_view section() const { return is_daemon_set() ? "daemon_sets" : "workloads"; }
  /// The path of one of its fields, as `--set` takes it.
  std::string path(std::string_view field) const {
    return input::path_to(input::path_to(std::string(section()), name), field);
  }
  /// As the manifest has them, or Kubernetes' default.
  std::int64_t replicas() const { return object["spec"]["replicas"].integer(0, kInt32Max, 1); }
};

}  // namespace fleetsim::import::kubernetes
