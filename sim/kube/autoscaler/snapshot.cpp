#include "sim/kube/autoscaler/snapshot.h"

#include <algorithm>
#include <ranges>

namespace fleetsim::kube {

Snapshot::Snapshot(const ClusterState& cluster, std::vector<NodeId> nodes)
    : cluster_(&cluster),
      nodes_(std::move(nodes)),
      size_(nodes_.size()),
      changed_(size_),
      cursors_(cluster.spec().workloads.size()) {
  if (cluster.nodes.rules().has_constraints()) counts_ = cluster.nodes.counts();
}

void Snapshot::add(NodeId id) {
  nodes_.push_back(id);
  changed_.push_back(0);
  ++size_;
}

void Snapshot::add(const NewNode& node) {
  add(NodeId{});
  changes_.push_back({.imagined = node, .host = {node.kind, Host::State::kSchedulable}});
  changed_.back() = static_cast<std::uint32_t>(changes_.size());
  if (counts_) counts_->count_host(changes_.back().host, 1);
}

Resources Snapshot::added_to(std::size_t position) const {
  const Changes* changes = changes_of(position);
  return changes != nullptr ? changes->added : Resources();
}

Snapshot::Changes& Snapshot::change(std::size_t node) {
  if (changed_[node] == 0) {
    changes_.push_back({.host = counts_ ? cluster_->nodes[nodes_[node]].host : Host()});
    changed_[node] = static_cast<std::uint32_t>(changes_.size());
  }
  return changes_[changed_[node] - 1];
}

const Host& Snapshot::host_of(std::size_t node) const {
  const Changes* changes = changes_of(node);
  return changes != nullptr ? changes->host : cluster_->nodes[nodes_[node]].host;
}

std::int64_t Snapshot::room_on(std::size_t node, WorkloadId workload) const {
  const Workload& spec = cluster_->pods.spec(workload);
  const NodeId id = nodes_[node];
  if (id == NodeId{}) {
    const NodeOffer& offer = present(present(changes_of(node)).imagined.offer);
    return offer.takes(workload) ? (offer.room - added_to(node)).room_for(spec.requests) : 0;
  }
  const KubeNode& real = cluster_->nodes[id];
  const NodeOffer& offer = cluster_->nodes.kind_of(id).offer;
  if (!real.takes_pods() || !offer.takes(workload)) return 0;
  // POD-13: expendable pods make way for any that may preempt them.
  const Resources used = spec.may_preempt ? real.used - real.expendable : real.used;
  return (offer.room - used - added_to(node)).room_for(spec.requests);
}

std::size_t& Snapshot::cursor_of(WorkloadId workload, std::size_t list) {
  if (list >= cursors_[workload].size()) cursors_[workload].resize(list + 1);
  return cursors_[workload][list];
}

std::optional<std::size_t> Snapshot::first_with_room(WorkloadId workload) {
  std::size_t& cursor = cursor_of(workload, 0);
  const std::size_t before = cursor;
  while (cursor < size_ && room_on(cursor, workload) == 0) ++cursor;
  if (cursor != before && !moves_.empty()) old_cursors_.push_back({workload, 0, before});
  return cursor < size_ ? std::optional(cursor) : std::nullopt;
}

void Snapshot::list_by_kind() {
  by_kind_.resize(cluster_->nodes.kinds().size());
  for (; listed_ < size_; ++listed_) {
    const NodeId id = nodes_[listed_];
    by_kind_[index_of(id == NodeId{} ? host_of(listed_).kind : cluster_->nodes.usage_of(id).kind)]
        .push_back(listed_);
  }
}

std::optional<std::size_t> Snapshot::first_allowed(const PendingPod& pod) {
  list_by_kind();
  const PodFilter filter(cluster_->nodes, present(counts_), pod);
  const bool minds_zone = needs_zone(cluster_->nodes, pod);
  const auto is_allowed = [&](std::size_t node) {
    const Changes* changes = changes_of(node);
    const bool is_zone_certain = changes == nullptr || changes->imagined.is_zone_certain;
    return filter.admits(host_of(node)) && room_on(node, pod.workload) > 0 &&
           (!minds_zone || is_zone_certain ||
            cluster_->world.assume.flag(Assumption::kAutoscalerKnowsZones));
  };
  std::size_t first = size_;
  for (const KindId kind : cluster_->nodes.kinds().ids()) {
    if (!filter.admits(kind)) continue;
    const std::vector<std::size_t>& listed = by_kind_[index_of(kind)];
    const auto is_earlier = [&](std::size_t index) {
      return index < listed.size() && listed[index] < first;
    };
    std::size_t& cursor = cursor_of(pod.workload, 1 + index_of(kind));
    const std::size_t before = cursor;
    while (is_earlier(cursor) && room_on(listed[cursor], pod.workload) == 0) ++cursor;
    if (cursor != before && !moves_.empty())
      old_cursors_.push_back({pod.workload, 1 + index_of(kind), before});
    // A rule that refuses a node now may allow it later, so the cursor stays behind.
    for (std::size_t index = cursor; is_earlier(index); ++index) {
      if (is_allowed(listed[index])) first = listed[index];
    }
  }
  return first < size_ ? std::optional(first) : std::nullopt;
}

void Snapshot::put(std::size_t node, WorkloadId workload, int count) {
  Changes& changes = change(node);
  changes.added = changes.added + cluster_->pods.spec(workload).requests * count;
  if (counts_) counts_->count_pods(changes.host, workload, count);
}

int Snapshot::fill(const PendingPod& pod, int count) {
  const bool has_rules = is_constrained(cluster_->nodes, pod);
  int placed = 0;
  while (placed < count) {
    const std::optional<std::size_t> found =
        has_rules ? first_allowed(pod) : first_with_room(pod.workload);
    if (!found) break;
    const auto more = static_cast<int>(
        has_rules ? 1 : std::min<std::int64_t>(count - placed, room_on(*found, pod.workload)));
    put(*found, pod.workload, more);
    placed += more;
  }
  return placed;
}

void Snapshot::set_state(std::size_t node, Host::State state) {
  if (!counts_) return;
  Host& host = change(node).host;
  counts_->count_host(host, -1);
  host.state = state;
  counts_->count_host(host, 1);
}

bool Snapshot::can_empty_last() {
  const std::size_t leaving = --size_;
  if (added_to(leaving).pods > 0) return false;
  const KubeNode& node = cluster_->nodes[nodes_[leaving]];
  const auto count_own_pods = [&](int step) {
    for (const PodName pod : node.pods) put(leaving, pod.workload, step);
  };
  // POD-12: the node is still there while it is drained, so its domain counts.
  set_state(leaving, Host::State::kTainted);
  if (counts_) count_own_pods(-1);

  const bool fits = std::ranges::all_of(node.pods, [&](PodName name) {
    const Workload& spec = cluster_->pods.spec(name.workload);
    if (spec.is_expendable) return true;
    PendingPod pod{name.workload};
    if (spec.has_zonal_volume) pod.zone = cluster_->nodes.kind_of(nodes_[leaving]).zone;
    const std::optional<std::size_t> found =
        is_constrained(cluster_->nodes, pod) ? first_allowed(pod) : first_with_room(pod.workload);
    if (found) put(moves_.emplace_back(Move{*found, pod.workload}).to, pod.workload, 1);
    return found.has_value();
  });
  if (!fits) {
    for (const auto& [to, workload] : moves_) put(to, workload, -1);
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
