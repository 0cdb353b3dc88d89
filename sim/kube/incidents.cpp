#include "sim/kube/incidents.h"

#include <algorithm>

namespace fleetsim::kube {

void Incidents::open(NodeId id, std::optional<NodeFault> fault, Time ends) {
  open_.push_back({++opened_, id, fault, cluster_.now(), ends, cluster_.nodes[id].last_event});
}

bool Incidents::inject(const TimelineEntry& entry, const ActionTaken& action, RandomKey random_key,
                       EventId cause) {
  const std::vector<InstanceName>& names = entry.selection.names;
  std::vector<std::pair<std::uint64_t, NodeId>> candidates;
  for (const auto& [member, id] : cluster_.pool(present(entry.group)).nodes()) {
    const KubeNode& node = cluster_.nodes[id];
    const ZoneId zone = cluster_.nodes.kind_of(id).zone;
    const bool is_selected = names.empty() || std::ranges::count(names, node.name) > 0;
    if (is_selected && node.is_ready && action.zone.value_or(zone) == zone)
      candidates.emplace_back(cluster_.member_of(id).random_key.of(random_key.bits()).bits(), id);
  }
  const auto wanted = index_of(entry.selection.count_among(candidates.size()));
  if (wanted == 0 || candidates.size() < wanted) return false;
  std::ranges::sort(candidates);
  candidates.resize(wanted);
  const auto& fault = std::get<NodeFault>(entry.detail);
  for (const auto& [draw, id] : candidates) {
    cluster_.begin_fault(id, fault, cause);
    open(id, fault, entry.length ? cluster_.now() + action.length : kNever);
  }
  return true;
}

void Incidents::note_broken_image(NodeId id) {
  const auto is_known = [id](const Incident& other) { return other.node == id && !other.fault; };
  if (std::ranges::none_of(open_, is_known)) open(id, std::nullopt, kNever);
}

void Incidents::advance() {
  // Ending one incident may open another, so this goes by position and works on a copy.
  for (std::size_t index = 0; index < open_.size();) {
    const Incident incident = open_[index];
    if (incident.is_ongoing(cluster_) && !wakeups_.wait_until(incident.ends) &&
        !repairs_.advance(incident)) {
      ++index;
      continue;
    }
    const EventId cause = repairs_.close(incident);
    if (incident.fault && cluster_.nodes.contains(incident.node))
      cluster_.end_fault(incident.node, cause);
    open_.erase(open_.begin() + static_cast<std::ptrdiff_t>(index));
  }
}

}  // namespace fleetsim::kube
