#pragma once

#include "sim/fleet/lifecycle/shutdown.h"
#include "sim/fleet/member_notes.h"
#include "sim/fleet/unhealthy_members.h"

namespace fleetsim::fleet {

class SpotNoticeListener {
 public:
  virtual ~SpotNoticeListener() = default;
  virtual void on_spot_notice(MemberId member, EventId notice) = 0;
  /// An early warning, which only some clouds give.
  virtual void on_spot_risk(MemberId) {}
};

/// What the cloud does to members: failures, spot notices and reclaims. The group learns of a loss
/// only through its health check, so a lost member keeps its state until then.
class Losses final : public cloud::MachineOwner {
 public:
  Losses(Group& group, MemberStates& states, UnhealthyMembers& unhealthy, Shutdown& shutdown)
      : group_(group), states_(states), unhealthy_(unhealthy), shutdown_(shutdown) {}

  void watch_notices(SpotNoticeListener& listener) { notice_listener_ = &listener; }
  void kill(MemberId id, EventId cause) { lose(id, Health::kDead, cause); }
  /// For a container instance with a deadline.
  void kill_after(Duration delay, MemberId id) {
    states_.after<&Losses::reach_deadline>(this, delay, id);
  }
  /// For a member that has just begun to run an image with a `crash_after`.
  void plan_crash(MemberId id, Time started);

 private:
  void on_notice(std::uint64_t tag, EventId notice) override;
  void on_risk(std::uint64_t tag) override {
    if (notice_listener_ != nullptr) notice_listener_->on_spot_risk(MemberId{tag});
  }
  void on_reclaimed(std::uint64_t tag, EventId reclaim) override;
  void on_failed(std::uint64_t tag, EventId fault) override { kill(MemberId{tag}, fault); }
  void reach_deadline(MemberId id) { kill(id, kNoEvent); }
  void crash(MemberId id);
  /// `health` is dead or reclaimed.
  void lose(MemberId id, Health health, EventId cause);

  Group& group_;
  MemberStates& states_;
  UnhealthyMembers& unhealthy_;
  Shutdown& shutdown_;
  SpotNoticeListener* notice_listener_ = nullptr;
  /// A member that is restarted, or given another image, leaves a stale timer behind.
  struct Crash {
    Time at = kNever;
    ImageId image{};
  };
  MemberNotes<Crash> crashes_;
};

}  // namespace fleetsim::fleet
