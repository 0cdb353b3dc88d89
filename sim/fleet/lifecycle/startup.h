#pragma once

#include <vector>

#include "sim/fleet/lifecycle/losses.h"
#include "sim/fleet/member_notes.h"

namespace fleetsim::fleet {

/// How the members of one launch join.
struct Joining {
  /// The activity that waits for them, if any.
  ActivityId activity{};
  Role role = Role::kRegular;
  Duration warmup{};
  /// If set, receives the new members.
  std::vector<MemberId>* members = nullptr;
};

/// Takes a member that has a machine into service: boot, hooks, load balancers, then warm-up.
class Startup {
 public:
  Startup(Group& group, MemberStates& states, UnhealthyMembers& unhealthy, Losses& losses)
      : group_(group), states_(states), unhealthy_(unhealthy), losses_(losses) {}

  void begin_boot(MemberId id, const Joining& joining, bool is_restart = false);
  /// For a machine that runs already, such as an attached one.
  void begin_without_boot(MemberId id, const Joining& joining, bool runs_hooks);
  /// For a member of the warm pool, which serves as soon as it is in service.
  void begin_warm_start(MemberId id, const Joining& joining, Duration length);
  /// The last step, which is the only one for a member that is in service at time 0.
  void join(MemberId id, State state, Time joined);

  Duration boot_time(MemberId id, bool is_restart) const;
  /// How long the member's application takes to start, once it is in service.
  Duration ready_time(MemberId id) const;

 private:
  void begin_start(MemberId id, const Joining& joining);
  void end_boot(MemberId id);
  void begin_scale_out_hooks(MemberId id);
  [[gnu::noinline]] void wait_for_hooks(MemberId id);
  void end_scale_out_hooks(MemberId id);
  void register_with_load_balancers(MemberId id);
  [[gnu::noinline]] void wait_for_load_balancers(MemberId id);
  void end_start(MemberId id);
  void end_warmup(MemberId id);
  void end_initializing(MemberId id);

  Group& group_;
  MemberStates& states_;
  UnhealthyMembers& unhealthy_;
  Losses& losses_;
  MemberNotes<bool> is_prepared_;
};

/// The assumption that gives the group's boot time when the scenario does not.
inline Assumption assumed_boot_time(const GroupSpec& group, bool is_restart = false) {
  if (group.node_pool) return is_restart ? Assumption::kNodeRestartTime : Assumption::kNodeBootTime;
  return group.containers ? Assumption::kContainerLaunchTime : Assumption::kBootTime;
}

}  // namespace fleetsim::fleet
