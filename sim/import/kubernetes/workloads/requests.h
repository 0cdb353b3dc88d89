#pragma once

// Adds up a pod's requests as the API server's defaults and the scheduler do.

#include <map>
#include <optional>
#include <string>

#include "sim/import/kubernetes/objects/objects.h"

namespace fleetsim::import::kubernetes {

/// By the name of the resource. CPU is in millicores.
using Amounts = std::map<std::string, double, std::less<>>;

/// What the LimitRanges of one namespace say of each container.
struct ContainerRange {
  Amounts requests;
  Amounts limits;
  Amounts min;
  Amounts max;
};
using ContainerRanges = std::map<std::string, ContainerRange>;

ContainerRanges read_limit_ranges(const Objects& objects);

struct PodRequests {
  /// What the scheduler reserves.
  Amounts total;
  /// What an HPA measures utilisation against. None if a running container requests no CPU.
  std::optional<double> running_millicores;
  /// None if a running container has no limit.
  std::optional<double> millicores_limit;
};

/// The sidecars and the app containers.
std::vector<Field> running_containers(const Field& pod);

PodRequests add_up_requests(const Field& pod, const ContainerRange& range, const Field& overhead);

/// Writes `cpu`, `memory`, `gpu` and, if it is wanted, `cpu_limit`.
void write_requests(const Field& pod, const PodRequests& requests, bool with_limit,
                    input::Node& fields);

}  // namespace fleetsim::import::kubernetes
