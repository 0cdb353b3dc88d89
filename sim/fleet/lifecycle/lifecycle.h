#pragma once

#include <vector>

#include "sim/fleet/lifecycle/hooks.h"
#include "sim/fleet/placement/placement.h"
#include "sim/fleet/unhealthy_members.h"

namespace fleetsim {

/// How the members of one launch join.
struct Joining {
  ActivityId activity{};
  Role role = Role::kRegular;
  Duration warmup{};
  /// If set, receives the new members.
  std::vector<MemberId>* members = nullptr;
};

struct Leaving {
  Reason reason{};
  EventId cause = kNoEvent;
  ActivityId activity{};
  Exit exit = Exit::kRelease;
  bool hooks = true;
};

/// The one place where plans are applied: it takes instances from launch to release.
class Lifecycle final : private MachineOwner {
 public:
  explicit Lifecycle(GroupState& group) : group_(group), placement_(group), ailing_(group) {}

  /// Adds an instance that exists at time 0.
  void add_initial(const InitialInstance& instance);
  /// Places `capacity` as the policy would, already in service.
  void settle(int capacity);
  /// Returns the capacity that was launched; the activity hears of the rest.
  int launch(const LaunchOrder& order, const Joining& joining);
  /// Starts Stopped members, and releases those that cannot start. Returns the capacity started.
  int restart_stopped(int capacity, const Joining& joining);
  void release_stopped(int capacity, EventId cause);
  void attach(SubnetId subnet, std::optional<InstanceName> name, bool hooks, ActivityId activity);
  void remove(MemberId id, const Leaving& leaving);

  /// Moves a member between InService, Protected and Standby.
  void set_state(MemberId id, State state, EventId cause);
  void kill(MemberId id, EventId cause) { lose(id, Health::kDead, cause); }
  void relabel(MemberId id, bool refreshed, int weight,
               std::optional<ImageId> image = std::nullopt);
  void set_offline(MemberId id, bool offline, Reason reason, EventId cause);
  /// Marks a member as refreshed where it stands. A new image may break it, or cure it.
  void renew(MemberId id, std::optional<ImageId> image, EventId cause);

  UnhealthyMembers& ailing() { return ailing_; }
  /// Members that have had a spot notice while remedy was on, and each notice.
  std::vector<std::pair<MemberId, EventId>>& notices() { return notices_; }
  bool has_remedy() const;
  bool has_fresh_notice() const { return has_fresh_notice_; }
  bool take_fresh_notice() { return std::exchange(has_fresh_notice_, false); }
  bool can_launch_spot();

 private:
  struct Birth {
    CohortId cohort{};
    SubnetId subnet{};
    double bid = kNoLimit;
    std::optional<InstanceName> name;
    Time created{};
    std::optional<Time> joined;  // Given for an instance that is running already.
  };

  void on_notice(std::uint64_t tag, EventId notice) override;
  void on_reclaimed(std::uint64_t tag, EventId reclaim) override;
  void on_failed(std::uint64_t tag, EventId fault) override { kill(MemberId{tag}, fault); }

  MemberId create(const Birth& birth);
  void begin_start(MemberId id, const Joining& joining);
  void begin_boot(MemberId id, const Joining& joining, bool is_restart = false);
  void end_boot(MemberId id);
  void begin_scale_out_hooks(MemberId id);
  void end_scale_out_hooks(MemberId id);
  void register_with_load_balancers(MemberId id);
  void end_start(MemberId id);
  void join(MemberId id, State state, Time joined);
  void end_warmup(MemberId id);
  void fail_start(MemberId id, Failure failure, EventId cause);
  void lose(MemberId id, Health health, EventId cause);
  void reach_deadline(MemberId id) { lose(id, Health::kDead, kNoEvent); }

  void end_scale_in_hooks(MemberId id);
  void begin_shutdown(MemberId id, EventId cause);
  void end_removal(MemberId id);
  void terminate(MemberId id, EventId cause, Failure failure = Failure::kNone);

  template <class Change>
  EventId change(MemberId id, EventId cause, Change edit);
  EventId enter(MemberId id, State state, EventId cause);
  void settle_activity(MemberId id, Failure failure, EventId obstacle = kNoEvent);
  template <auto Step>
  void after(Duration delay, MemberId id);
  const Image& image_of(MemberId id) const;
  const Configuration& configuration_of(MemberId id) const;
  bool can_restart(MemberId id) const;
  bool fails_to_start(MemberId id) const;
  Duration boot_time(MemberId id, bool is_restart) const;
  Duration shutdown_time(MemberId id) const;
  Time created_when_unknown(const Cohort& cohort) const;
  HookOutcome hook_outcome(MemberId id, Transition transition) const;

  GroupState& group_;
  Placement placement_;
  UnhealthyMembers ailing_;
  std::vector<MemberId> stopped_;
  std::vector<std::pair<MemberId, EventId>> notices_;
  bool has_fresh_notice_ = false;
};

}  // namespace fleetsim
