#include "sim/kube/autoscaler/snapshot.h"

#include <algorithm>
#include <ranges>

namespace fleetsim::kube {

Snapshot::Snapshot(const ClusterState& cluster)
    : cluster_(&cluster), cursors_(cluster.spec().workloads.size()) {
  if (cluster.nodes.rules().has_constraints()) counts_ = cluster.nodes.counts();
}

void Snapshot::add(NodeId id) { nodes_.push_back({id}); }

void Snapshot::add(const NewNode& node) {
  Entry& entry = nodes_.emplace_back(Entry{.imagined = node});
  if (!counts_) return;
  entry.host = hosts_.size();
  counts_->count_host(hosts_.emplace_back(Host{node.kind, Host::State::kSchedulable}), 1);
}

bool Snapshot::is_constrained(const PendingPod& pod) const {
  return pod.zone || cluster_->nodes.rules().of(pod.workload).has_hard();
}

const Host& Snapshot::host_of(const Entry& entry) const {
  return entry.host ? hosts_[*entry.host] : cluster_->nodes[entry.id].host;
}

Host& Snapshot::own_host(Entry& entry) {
  if (!entry.host) {
    entry.host = hosts_.size();
    hosts_.push_back(cluster_->nodes[entry.id].host);
  }
  return hosts_[*entry.host];
}

std::int64_t Snapshot::room_on(const Entry& entry, WorkloadId workload) const {
  const Workload& spec = cluster_->pods.spec(workload);
  if (const NodeOffer* offer = entry.imagined.offer)
    return offer->takes(workload) ? (offer->room - entry.added).room_for(spec.requests) : 0;
  const KubeNode& node = cluster_->nodes[entry.id];
  const NodeOffer& offer = cluster_->nodes.kind_of(entry.id).offer;
  if (!node.takes_pods() || !offer.takes(workload)) return 0;
  // POD-13: expendable pods make way for any that may preempt them.
  const Resources used = spec.may_preempt ? node.used - node.expendable : node.used;
  return (offer.room - used - entry.added).room_for(spec.requests);
}

std::size_t& Snapshot::cursor_of(WorkloadId workload, std::size_t list) {
  if (list >= cursors_[workload].size()) cursors_[workload].resize(list + 1);
  return cursors_[workload][list];
}

std::optional<std::size_t> Snapshot::first_with_room(WorkloadId workload) {
  std::size_t& cursor = cursor_of(workload, 0);
  const std::size_t before = cursor;
  while (cursor < nodes_.size() && room_on(nodes_[cursor], workload) == 0) ++cursor;
  if (cursor != before && !moves_.empty()) old_cursors_.push_back({workload, 0, before});
  return cursor < nodes_.size() ? std::optional(cursor) : std::nullopt;
}

void Snapshot::list_by_kind() {
  by_kind_.resize(cluster_->nodes.kinds().size());
  for (; listed_ < nodes_.size(); ++listed_)
    by_kind_[index_of(host_of(nodes_[listed_]).kind)].push_back(listed_);
}

std::optional<std::size_t> Snapshot::first_allowed(const PendingPod& pod) {
  list_by_kind();
  const PodFilter filter(cluster_->nodes, present(counts_), pod);
  const bool needs_zone = pod.zone || cluster_->nodes.rules().of(pod.workload).needs_zone;
  const auto is_allowed = [&](const Entry& entry) {
    return filter.admits(host_of(entry)) && room_on(entry, pod.workload) > 0 &&
           (!needs_zone || entry.imagined.is_zone_certain ||
            cluster_->world.assume.flag(Assumption::kAutoscalerKnowsZones));
  };
  std::size_t first = nodes_.size();
  for (const KindId kind : cluster_->nodes.kinds().ids()) {
    if (!filter.admits(kind)) continue;
    const std::vector<std::size_t>& listed = by_kind_[index_of(kind)];
    const auto is_earlier = [&](std::size_t index) {
      return index < listed.size() && listed[index] < first;
    };
    std::size_t& cursor = cursor_of(pod.workload, 1 + index_of(kind));
    const std::size_t before = cursor;
    while (is_earlier(cursor) && room_on(nodes_[listed[cursor]], pod.workload) == 0) ++cursor;
    if (cursor != before && !moves_.empty())
      old_cursors_.push_back({pod.workload, 1 + index_of(kind), before});
    // A rule that refuses a node now may allow it later, so the cursor stays behind.
    for (std::size_t index = cursor; is_earlier(index); ++index) {
      if (is_allowed(nodes_[listed[index]])) first = listed[index];
    }
  }
  return first < nodes_.size() ? std::optional(first) : std::nullopt;
}

void Snapshot::put(Entry& entry, WorkloadId workload, int count) {
  entry.added = entry.added + cluster_->pods.spec(workload).requests * count;
  if (counts_) counts_->count_pods(own_host(entry), workload, count);
}

int Snapshot::fill(const PendingPod& pod, int count) {
  const bool has_rules = is_constrained(pod);
  int placed = 0;
  while (placed < count) {
    const std::optional<std::size_t> found =
        has_rules ? first_allowed(pod) : first_with_room(pod.workload);
    if (!found) break;
    Entry& entry = nodes_[*found];
    const auto more = static_cast<int>(
        has_rules ? 1 : std::min<std::int64_t>(count - placed, room_on(entry, pod.workload)));
    put(entry, pod.workload, more);
    placed += more;
  }
  return placed;
}

void Snapshot::set_state(Entry& entry, Host::State state) {
  if (!counts_) return;
  Host& host = own_host(entry);
  counts_->count_host(host, -1);
  host.state = state;
  counts_->count_host(host, 1);
}

bool Snapshot::can_empty_last() {
  Entry leaving = nodes_.back();
  nodes_.pop_back();
  if (leaving.added.pods > 0) return false;
  const KubeNode& node = cluster_->nodes[leaving.id];
  const auto count_own_pods = [&](int change) {
    for (const PodName pod : node.pods) put(leaving, pod.workload, change);
  };
  // POD-12: the node is still there while it is drained, so its domain counts.
  set_state(leaving, Host::State::kTainted);
  if (counts_) count_own_pods(-1);

  const bool fits = std::ranges::all_of(node.pods, [&](PodName name) {
    const Workload& spec = cluster_->pods.spec(name.workload);
    if (spec.is_expendable) return true;
    PendingPod pod{name.workload};
    if (spec.has_zonal_volume) pod.zone = cluster_->nodes.kind_of(leaving.id).zone;
    const std::optional<std::size_t> found =
        is_constrained(pod) ? first_allowed(pod) : first_with_room(pod.workload);
    if (found) put(nodes_[moves_.emplace_back(Move{*found, pod.workload}).to], pod.workload, 1);
    return found.has_value();
  });
  if (!fits) {
    for (const auto& [to, workload] : moves_) put(nodes_[to], workload, -1);
    for (const Cursor& old : std::views::reverse(old_cursors_))
      cursor_of(old.workload, old.list) = old.position;
    if (counts_) count_own_pods(1);
    set_state(leaving, node.host.state);
  }
  moves_.clear();
  old_cursors_.clear();
  return fits;
}

}  // namespace fleetsim::kube
