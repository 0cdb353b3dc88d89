#include "sim/kube/nodes.h"

#include <algorithm>

#include "sim/model/kube/node_labels.h"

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
  NodeKind kind{pool, zone, type, node, offer_for(pool, node, {&type, 1}, {&zone, 1})};
  const Labels labels = labels_of_node(world_.scenario, pool, node.labels, {&type, 1}, {&zone, 1});
  for (const KeyId key : rules_.keys().ids()) {
    std::map<std::string, std::size_t>& known = label_values_[key];
    const auto label = labels.find(rules_.keys()[key]);
    kind.domains.add(label == labels.end()
                         ? std::nullopt
                         : std::optional(known.emplace(label->second, known.size()).first->second));
  }
  return kinds_.add(std::move(kind));
}

NodeId Nodes::add(fleet::MemberId member, InstanceName name, KindId kind) {
  const NodeId id = nodes_.add();
  nodes_[id] = {.pool = kinds_[kind].pool,
                .member = member,
                .name = name,
                .launched = world_.now(),
                .serial = ++added_,
                .host = {kind}};
  ids_.push_back(id);
  unregistered_[nodes_[id].pool].emplace(member, id);
  measure(id);
  ++version_;
  return id;
}

void Nodes::erase(NodeId id) {
  unlist(id);
  counts_.count_host(nodes_[id].host, -1);
  unregistered_[nodes_[id].pool].erase(nodes_[id].member);
  ids_.erase(std::ranges::lower_bound(ids_, nodes_[id].serial, {},
                                      [&](NodeId other) { return nodes_[other].serial; }));
  nodes_.erase(id);
  ++version_;
}

void Nodes::keep_registered(NodeId id) {
  counts_.count_host({lost_.emplace_back(nodes_[id].kind()), Host::State::kTainted}, 1);
}

void Nodes::forget_lost(ZoneId zone) {
  const auto is_in_zone = [&](KindId kind) { return kinds_[kind].zone == zone; };
  for (const KindId kind : lost_) {
    if (is_in_zone(kind)) counts_.count_host({kind, Host::State::kTainted}, -1);
  }
  version_ += std::erase_if(lost_, is_in_zone);
}

template <class Change>
void Nodes::update(NodeId id, Change change) {
  unlist(id);
  change(nodes_[id]);
  list(id);
  measure(id);
  ++version_;
}

template <class Change>
void Nodes::update_state(NodeId id, Change change) {
  update(id, [&](KubeNode& node) {
    counts_.count_host(node.host, -1);
    change(node);
    if (node.has_registered)
      node.host.state = node.takes_pods() ? Host::State::kSchedulable : Host::State::kTainted;
    counts_.count_host(node.host, 1);
  });
}

void Nodes::bind(NodeId id, PodName pod) {
  const Workload& workload = spec().workloads[pod.workload];
  update(id, [&](KubeNode& node) {
    node.used = node.used + workload.requests;
    if (workload.is_expendable) node.expendable = node.expendable + workload.requests;
    node.pods.push_back(pod);
    counts_.count_pods(node.host, pod.workload, 1);
  });
}

void Nodes::free_room(KubeNode& node, WorkloadId workload) {
  node.used = node.used - spec().workloads[workload].requests;
  counts_.count_pods(node.host, rules_.of(workload).counted_until_gone, -1);
}

void Nodes::unbind(NodeId id, PodName pod, bool keeps_room) {
  const Workload& workload = spec().workloads[pod.workload];
  update(id, [&](KubeNode& node) {
    if (workload.is_expendable) node.expendable = node.expendable - workload.requests;
    std::erase(node.pods, pod);
    counts_.count_pods(node.host, rules_.of(pod.workload).counted_while_live, -1);
    if (keeps_room) {
      node.stopping.push_back(pod);
    } else {
      free_room(node, pod.workload);
    }
  });
}

void Nodes::release(NodeId id, PodName pod) {
  update(id, [&](KubeNode& node) {
    std::erase(node.stopping, pod);
    free_room(node, pod.workload);
  });
}

void Nodes::lock(NodeId id) {
  check(!nodes_[id].is_locked, "two controllers work on one node");
  update(id, [](KubeNode& node) { node.is_locked = true; });
}

void Nodes::cordon(NodeId id) {
  check(nodes_[id].is_locked, "a node is cordoned without being locked");
  update_state(id, [](KubeNode& node) { node.is_cordoned = true; });
}

void Nodes::unlock(NodeId id) {
  update_state(id, [](KubeNode& node) { node.is_locked = node.is_cordoned = false; });
}

void Nodes::set_ready(NodeId id, bool is_ready) {
  if (is_ready) unregistered_[nodes_[id].pool].erase(nodes_[id].member);
  update_state(id, [is_ready](KubeNode& node) {
    node.is_ready = is_ready;
    node.has_registered = node.has_registered || is_ready;
  });
}

void Nodes::reconfigure(NodeId id, const NodeTemplate& configuration) {
  const KindId kind = kind_for(nodes_[id].pool, kind_of(id).zone, kind_of(id).type, configuration);
  update_state(id, [kind](KubeNode& node) { node.host.kind = kind; });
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

void Nodes::measure(NodeId id) {
  const KubeNode& node = nodes_[id];
  const Resources& allocatable = kind_of(id).offer.allocatable;
  const Resources free = free_on(id) + node.expendable;
  const Resources used = allocatable - free;
  const std::size_t slot = Slots<NodeId, KubeNode>::slot_of(id);
  if (slot >= usage_.size()) usage_.resize(slot + 1);
  usage_[slot] = {.utilization = allocatable.gpus > 0
                                     ? share_of(used.gpus, allocatable.gpus)
                                     : std::max(share_of(used.millicores, allocatable.millicores),
                                                share_of(used.bytes, allocatable.bytes)),
                  .kind = node.kind(),
                  .has_gpus = allocatable.gpus > 0,
                  .has_room = node.takes_pods() && least_request_ && free.covers(*least_request_)};
}

void Nodes::list(NodeId id) {
  if (const std::optional<Rank> rank = rank_of(id)) schedulable_[nodes_[id].kind()].insert(*rank);
}

void Nodes::unlist(NodeId id) {
  if (const std::optional<Rank> rank = rank_of(id)) schedulable_[nodes_[id].kind()].erase(*rank);
}

}  // namespace fleetsim::kube
