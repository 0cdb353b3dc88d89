#pragma once

#include <list>
#include <memory>

#include "sim/kube/autoscaler/scale_down.h"
#include "sim/kube/autoscaler/scale_up.h"
#include "sim/providers/alibaba/ack/manager/repairs.h"
#include "sim/providers/alibaba/ack/manager/rollout.h"

namespace fleetsim {

/// The Kubernetes cluster on top of the pools' groups. It mirrors their members as nodes, and
/// decides when each of its controllers gets to act.
class Cluster final : private Waker, private MemberWatcher {
 public:
  /// Call before the groups are populated.
  Cluster(World& world, GroupControllers& groups, bool always_tick);

  /// Places the pods that run at time 0.
  void populate();
  /// Warns of what the end of the run leaves stuck.
  void conclude() const;

  /// Carries out a timeline entry for a pool, or hands it to the pool's group.
  std::optional<Refusal> request(const TimelineEntry& entry, const ActionTaken& action,
                                 RandomKey random_key, EventId cause);

  const ClusterState& state() const { return state_; }

 private:
  void on_member_change(GroupId group, MemberId member) override;
  void on_change() override { wake_at(state_.now()); }
  void wake_at(Time time) override;
  /// After every group's, so that it sees what they have done.
  Turn turn(Phase phase) const { return {phase, state_.world.scenario.groups.size()}; }
  void reconcile();
  void advance_rollouts();
  void plan_scan(Time earliest);
  void scan();
  bool is_halted() const;

  std::optional<Refusal> dispatch(const TimelineEntry& entry, const ActionTaken& action,
                                  RandomKey random_key, EventId cause);
  std::optional<Refusal> update(GroupId id, const GroupChange& change, EventId cause);
  std::optional<Refusal> offer_update(GroupId id, ManagedUpdate update, EventId cause);
  std::optional<Refusal> afflict(const TimelineEntry& entry, const ActionTaken& action,
                                 RandomKey random_key, EventId cause);
  std::optional<Refusal> refuse_rollout(GroupId id);
  Rollout* rollout_of(GroupId id);

  ClusterState state_;
  ScaleUp scale_up_{state_};
  ScaleDown scale_down_{state_};
  Repairs repairs_{state_};

  std::list<Rollout> rollouts_;

  std::set<Time> wakings_;
  Time scan_due_ = kNever;
  bool always_tick_;
};

}  // namespace fleetsim
