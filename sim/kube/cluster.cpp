#include "sim/kube/cluster.h"

#include <algorithm>

namespace fleetsim {

Cluster::Cluster(World& world, GroupControllers& groups, bool always_tick)
    : state_(world, *this), always_tick_(always_tick) {
  for (const GroupId id : groups.ids()) {
    const std::optional<NodePoolSettings>& settings = world.scenario.groups[id].node_pool;
    if (!settings) continue;
    state_.pools[id] = {groups[id].get(), *settings};
    groups[id]->lifecycle().states.watch(*this);
  }
}

void Cluster::populate() {
  state_.pods.place(true);
  on_change();
}

void Cluster::conclude() const {
  for (const Rollout& rollout : rollouts_) rollout.warn_if_stalled();
}

void Cluster::on_member_change(GroupId group, MemberId member) {
  NodePool& pool = state_.pools.at(group);
  const Member& machine = pool.state().fleet[member];
  auto known = pool.nodes.find(member);
  if (is_dead(machine.health) && machine.is_candidate()) {
    pool.dead.insert(member);
  } else {
    pool.dead.erase(member);
  }
  on_change();
  if (!is_committed(machine.state) || is_dead(machine.health)) {
    if (known == pool.nodes.end()) return;
    state_.pods.clear(known->second, ClusterReason::kNodeGone, machine.last_event);
    state_.nodes.erase(known->second);
    pool.nodes.erase(known);
    return;
  }
  if (known == pool.nodes.end()) {
    const Profile& labels = pool.state().fleet.cohort_of(member).labels;
    const KindId kind =
        state_.nodes.kind_for(group, labels.zone, labels.type, pool.settings.node_template());
    known =
        pool.nodes
            .emplace(member, state_.nodes.add({group, member, machine.name, kind, state_.now()}))
            .first;
  }
  const NodeId id = known->second;
  const bool is_ready = is_serving(machine.true_state());
  state_.nodes.notes(id).last_event = machine.last_event;
  // A machine that never joined is no node to ACK, so nothing repairs it.
  if (machine.health == Health::kBroken && state_.nodes[id].has_registered)
    repairs_.note_broken(id);
  if (is_ready == state_.nodes[id].is_ready) return;
  state_.nodes.update(id, [is_ready](KubeNode& node) {
    node.is_ready = is_ready;
    node.has_registered = true;
  });
  state_.pods.follow_readiness(id);
}

void Cluster::wake_at(Time time) {
  if (time <= state_.world.scheduler.end() && wakings_.insert(time).second) {
    state_.world.scheduler.at<&Cluster::reconcile>(time, turn(Phase::kFollowUp), this);
  }
}

void Cluster::advance_rollouts() {
  // Pools go one after another: the earliest at work has the turn, or else whichever can start.
  const auto busy = std::ranges::find_if(rollouts_, &Rollout::is_at_work);
  if (busy != rollouts_.end()) busy->advance(true);
  for (Rollout& rollout : rollouts_) {
    rollout.advance(std::ranges::none_of(rollouts_, &Rollout::is_at_work));
  }
  rollouts_.remove_if([](const Rollout& rollout) { return rollout.has_ended(); });
}

void Cluster::reconcile() {
  // What one controller frees or evicts may let another go on.
  for (std::uint64_t seen = 0;
       std::exchange(seen, state_.nodes.version()) != state_.nodes.version();) {
    state_.pods.place();
    repairs_.advance();
    advance_rollouts();
    scale_down_.advance();
  }
  wakings_.erase(state_.now());
  ++state_.reconciliations;

  for (const WorkloadId id : state_.pods.workloads()) {
    const ClusterReason why = state_.pods.waits_for(id);
    // Past `kAwaitingScan`, the reason is the autoscaler's to give.
    if (state_.pods.unplaced(id) == 0) {
      state_.pods.explain_wait(id, ClusterReason::kNone);
    } else if (why < ClusterReason::kAwaitingScan) {
      state_.pods.explain_wait(id, scale_up_.first_reason(id));
    }
  }
  state_.pods.publish();
  plan_scan(state_.world.scheduler.earliest_for(turn(Phase::kCheck)));
}

void Cluster::plan_scan(Time earliest) {
  const bool autoscales = std::ranges::any_of(state_.pools, [](const auto& entry) {
    return entry.second.settings.autoscaling.has_value();
  });
  const bool has_stale_reason = [&] {
    for (const WorkloadId id : state_.pods.workloads()) {
      if (state_.pods.waits_for(id) >= ClusterReason::kAwaitingScan) return true;
    }
    return false;
  }();
  if ((!autoscales && !has_stale_reason) || scan_due_ != kNever) return;
  scan_due_ = round_up(earliest, state_.spec().autoscaler.scan_interval);
  state_.world.scheduler.at<&Cluster::scan>(scan_due_, turn(Phase::kCheck), this);
}

bool Cluster::is_halted() const {
  constexpr int kUnreadyAllowed = 3;
  constexpr int kUnreadyPercentAllowed = 45;
  if (std::ranges::all_of(state_.pools,
                          [](const auto& entry) { return entry.second.is_all_ready(); }))
    return false;
  int registered = 0;
  int unready = 0;
  for (const NodeId id : state_.nodes.ids()) {
    const KubeNode& node = state_.nodes[id];
    registered += int{node.has_registered};
    unready += int{node.has_registered && !node.is_ready};
  }
  return unready > kUnreadyAllowed && 100 * unready > kUnreadyPercentAllowed * registered;
}

void Cluster::scan() {
  scan_due_ = kNever;
  const bool halted = is_halted();
  bool is_busy = false;
  if (!halted) {
    is_busy = scale_up_.review_requests();
    const bool has_grown = scale_up_.grow();
    if (!has_grown) scale_down_.scan(scale_up_.last_growth());
    is_busy = is_busy || has_grown || scale_down_.is_waiting();
  }
  for (const WorkloadId id : state_.pods.workloads()) {
    if (halted && state_.pods.waits_for(id) >= ClusterReason::kAwaitingScan)
      state_.pods.explain_wait(id, ClusterReason::kHalted);
    is_busy = is_busy || state_.pods.waits_for(id) == ClusterReason::kBackingOff ||
              state_.pods.waits_for(id) == ClusterReason::kNodesComing;
  }
  state_.pods.publish();
  // Otherwise every scan would find the same, until something changes.
  if (is_busy || always_tick_) plan_scan(state_.now() + Duration{1});
}

}  // namespace fleetsim
