#include "sim/kube/nodes.h"

#include <algorithm>

namespace fleetsim::kube {

NodeOffer Nodes::offer_for(GroupId pool, const NodeTemplate& node, std::span<const TypeId> types,
                           std::span<const ZoneId> zones) const {
  return offer_of(world_.scenario, pool, node, types, zones, world_.assume);
}

KindId Nodes::kind_for(GroupId pool, ZoneId zone, TypeId type, const NodeTemplate& node) {
  for (const KindId id : kinds_.ids()) {
    const NodeKind& kind = kinds_[id];
    if (kind.pool == pool && kind.zone == zone && kind.type == type && kind.node == node) return id;
  }
  for (const Workload& workload : world_.scenario.cluster.workloads)
    least_request_ = least_request_.value_or(workload.requests).least_with(workload.requests);
  schedulable_.add({});
  return kinds_.add({pool, zone, type, node, offer_for(pool, node, {&type, 1}, {&zone, 1})});
}

NodeId Nodes::add(fleet::MemberId member, InstanceName name, KindId kind) {
  const NodeId id = nodes_.add();
  nodes_[id] = {kinds_[kind].pool, member, name, kind, world_.now(), ++added_};
  ids_.push_back(id);
  ++version_;
  return id;
}

void Nodes::erase(NodeId id) {
  unlist(id);
  ids_.erase(std::ranges::lower_bound(ids_, nodes_[id].serial, {},
                                      [&](NodeId other) { return nodes_[other].serial; }));
  nodes_.erase(id);
  ++version_;
}

template <class Change>
void Nodes::update(NodeId id, Change change) {
  unlist(id);
  change(nodes_[id]);
  list(id);
  ++version_;
}

void Nodes::bind(NodeId id, PodName pod) {
  update(id, [&](KubeNode& node) {
    node.used = node.used + world_.scenario.cluster.workloads[pod.workload].requests;
    node.pods.push_back(pod);
  });
}

void Nodes::unbind(NodeId id, PodName pod) {
  update(id, [&](KubeNode& node) {
    node.used = node.used - world_.scenario.cluster.workloads[pod.workload].requests;
    std::erase(node.pods, pod);
  });
}

void Nodes::lock(NodeId id) {
  check(!nodes_[id].is_locked, "two controllers work on one node");
  update(id, [](KubeNode& node) { node.is_locked = true; });
}

void Nodes::cordon(NodeId id) {
  check(nodes_[id].is_locked, "a node is cordoned without being locked");
  update(id, [](KubeNode& node) { node.is_cordoned = true; });
}

void Nodes::unlock(NodeId id) {
  update(id, [](KubeNode& node) { node.is_locked = node.is_cordoned = false; });
}

void Nodes::set_ready(NodeId id, bool is_ready) {
  update(id, [is_ready](KubeNode& node) {
    node.is_ready = is_ready;
    node.has_registered = node.has_registered || is_ready;
  });
}

void Nodes::reconfigure(NodeId id, const NodeTemplate& configuration) {
  const KindId kind = kind_for(nodes_[id].pool, kind_of(id).zone, kind_of(id).type, configuration);
  update(id, [kind](KubeNode& node) { node.kind = kind; });
}

std::optional<Nodes::Rank> Nodes::rank_of(NodeId id) const {
  const KubeNode& node = nodes_[id];
  if (!node.takes_pods() || !least_request_ || !free_on(id).covers(*least_request_))
    return std::nullopt;
  const Resources& room = kind_of(id).offer.room;
  const double load =
      share_of(node.used.millicores, room.millicores) + share_of(node.used.bytes, room.bytes);
  return Rank{world_.assume.is(Assumption::kPodPlacement, PodPlacement::kSpread) ? load : -load,
              node.serial, id};
}

void Nodes::list(NodeId id) {
  if (const std::optional<Rank> rank = rank_of(id)) schedulable_[nodes_[id].kind].insert(*rank);
}

void Nodes::unlist(NodeId id) {
  if (const std::optional<Rank> rank = rank_of(id)) schedulable_[nodes_[id].kind].erase(*rank);
}

std::optional<NodeId> Nodes::best_for(WorkloadId workload) const {
  const Resources& requests = world_.scenario.cluster.workloads[workload].requests;
  std::optional<std::pair<bool, Rank>> best;
  for (const KindId kind : kinds_.ids()) {
    const NodeOffer& offer = kinds_[kind].offer;
    if (!offer.suits(world_.scenario.cluster, workload)) continue;
    for (const Rank& rank : schedulable_[kind]) {
      const std::pair choice{offer.fits[workload].is_last_resort, rank};
      if (best && *best < choice) break;
      if ((offer.room - nodes_[rank.id].used).covers(requests)) best = choice;
    }
  }
  return best ? std::optional(best->second.id) : std::nullopt;
}

}  // namespace fleetsim::kube
