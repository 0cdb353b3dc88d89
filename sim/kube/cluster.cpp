#include "sim/kube/cluster.h"

namespace fleetsim::kube {
namespace {

/// The cluster acts after every group, so that it sees what they have done.
Turn after_groups(const cloud::World& world, Phase phase) {
  return {phase, world.scenario.groups.size()};
}

}  // namespace

Cluster::Cluster(cloud::World& world, fleet::GroupControllers& groups, bool always_tick)
    : wakeups_(world.scheduler, after_groups(world, Phase::kFollowUp), [this] { reconcile(); }),
      state_(world, groups, wakeups_),
      manager_(present(world.provider().pool_managers).make(state_, wakeups_)),
      incidents_(state_, wakeups_, manager_->repairs()),
      autoscaler_(state_, wakeups_, *manager_, after_groups(world, Phase::kCheck), always_tick),
      traffic_batch_(world, after_groups(world, Phase::kFollowUp)) {
  for (const auto& [id, pool] : state_.pools()) groups[id]->lifecycle().states.watch(*this);
  for (const WorkloadId id : state_.pods.workloads()) {
    Serving& serving = serving_[serving_.add({})];
    const Workload& workload = state_.pods.spec(id);
    if (!workload.load) continue;
    serving.traffic = std::make_unique<PodTraffic>(
        world, state_.pods, id, after_groups(world, Phase::kSeries), traffic_batch_);
    if (!workload.hpa) continue;
    // Each has a turn of its own, or their order would depend on which was woken first.
    Turn turn = after_groups(world, Phase::kAlarm);
    turn.rank += index_of(id);
    serving.hpa = std::make_unique<Hpa>(world, state_.pods, *serving.traffic, turn, always_tick);
  }
}

void Cluster::populate() {
  // One workload's pods may be what lets another's keep to their spread.
  for (std::uint64_t seen = 0;
       std::exchange(seen, state_.nodes.version()) != state_.nodes.version();)
    state_.pods.place(true);
  wakeups_.request_now();
}

std::optional<Refusal> Cluster::request(const TimelineEntry& entry, const ActionTaken& action,
                                        RandomKey random_key, EventId cause) {
  wakeups_.request_now();
  if (entry.verb != Verb::kNodeNotReady) return manager_->request(entry, action.zone, cause);
  if (incidents_.inject(entry, action, random_key, cause)) return std::nullopt;
  return manager_->too_few_nodes();
}

void Cluster::follow_recovery() {
  if (state_.nodes.lost().empty()) return;
  state_.forget_lost_nodes();
  wakeups_.request_now();
}

void Cluster::on_member_change(GroupId group, fleet::MemberId member) {
  wakeups_.request_now();
  const std::optional<NodeId> node = state_.sync_node(group, member);
  // Kubernetes has never heard of a machine that did not register, so nothing repairs that.
  if (node && state_.nodes[*node].has_registered && state_.has_broken_image(*node))
    incidents_.note_broken_image(*node);
}

void Cluster::reconcile() {
  // What one controller frees or evicts may let another go on.
  for (std::uint64_t seen = 0;
       std::exchange(seen, state_.nodes.version()) != state_.nodes.version();) {
    state_.pods.place();
    incidents_.advance();
    manager_->advance();
    autoscaler_.advance();
  }
  autoscaler_.follow_change();
  state_.pods.publish();
  for (const WorkloadId id : state_.pods.take_changed()) {
    if (serving_[id].traffic) serving_[id].traffic->follow_pods();
  }
}

}  // namespace fleetsim::kube
