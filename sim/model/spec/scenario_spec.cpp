#include "sim/model/spec/scenario_spec.h"

#include <algorithm>

#include "sim/base/check.h"

namespace fleetsim::inline model {

std::vector<LoadOwner> ScenarioSpec::load_owners() const {
  std::vector<LoadOwner> owners;
  for (const GroupId id : groups.ids()) {
    if (groups[id].load) owners.emplace_back(id);
  }
  for (const WorkloadId id : cluster.workloads.ids()) {
    if (cluster.workloads[id].load) owners.emplace_back(id);
  }
  return owners;
}

const LoadSpec& ScenarioSpec::load_of(LoadOwner owner) const {
  const auto* group = std::get_if<GroupId>(&owner);
  return present(group != nullptr ? groups[*group].load
                                  : cluster.workloads[std::get<WorkloadId>(owner)].load);
}

const std::string& ScenarioSpec::name_of_owner(LoadOwner owner) const {
  const auto* group = std::get_if<GroupId>(&owner);
  return group != nullptr ? groups[*group].name
                          : cluster.workloads[std::get<WorkloadId>(owner)].name;
}

bool ScenarioSpec::has_latency() const {
  return std::ranges::any_of(
      load_owners(), [&](LoadOwner owner) { return load_of(owner).service_time != nullptr; });
}

bool ScenarioSpec::has_errors() const {
  const bool has_failing_image =
      std::ranges::any_of(cloud.images, [](const Image& image) { return image.error_rate > 0; });
  return std::ranges::any_of(load_owners(), [&](LoadOwner owner) {
    return load_of(owner).balancer || (has_failing_image && std::holds_alternative<GroupId>(owner));
  });
}

}  // namespace fleetsim::inline model
