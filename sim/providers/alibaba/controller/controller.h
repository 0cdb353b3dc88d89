#pragma once

#include "sim/fleet/check_timer.h"
#include "sim/fleet/controller.h"
#include "sim/providers/alibaba/controller/placement_rules.h"
#include "sim/providers/alibaba/controller/replacement/refresh.h"
#include "sim/providers/alibaba/controller/replacement/replacements.h"
#include "sim/providers/alibaba/controller/requests.h"
#include "sim/providers/alibaba/controller/scaling_rules.h"
#include "sim/scaling/autoscaling.h"

namespace fleetsim::alibaba {

/// Alibaba Cloud's Auto Scaling, at work on one group. Its parts each do one job; this class
/// decides when each of them gets to act, and in what order.
class ScalingGroupController final : public fleet::GroupController, private ChangeListener {
 public:
  ScalingGroupController(fleet::Group& group, traffic::Traffic& traffic, bool always_tick);

  const fleet::Group& group() const override { return group_; }
  fleet::Lifecycle& lifecycle() override { return lifecycle_; }
  const Refresh& refresh() const { return refresh_; }

  void start() override;
  void conclude() const override { refresh_.warn_if_stalled(); }
  std::optional<Refusal> request(const TimelineEntry& action, std::optional<ZoneId> zone,
                                 EventId cause) override;
  std::optional<Refusal> change(const GroupChange& change, EventId cause) override;
  bool is_refreshing() const override { return refresh_.is_running(); }
  void scale_to(SizeRange bounds, int desired, EventId cause) override;
  void scale_in_member(fleet::MemberId id, EventId cause) override;
  fleet::Wait wait_for(fleet::Awaited awaited) const override;
  Observation observe_for_policy() override { return autoscaling_.observe_for_policy(); }
  fleet::Wait wait_to_replace(fleet::MemberId unhealthy) const override;

 private:
  void on_change() override;
  [[gnu::noinline]] void plan_follow_up();
  void follow_up();
  template <class Visit>
  void for_each_check(Visit visit);
  void plan_check();
  [[gnu::noinline]] void plan_each_check();
  void schedule_check(Time time) { timer_.set<&ScalingGroupController::run_checks>(time, this); }
  void run_checks();
  std::optional<Refusal> enable();

  fleet::Wait wait_of_check(fleet::Due due, AssumptionId period) const;
  fleet::Wait wait_to_rebalance() const;

  fleet::Group& group_;
  PlacementRules placement_rules_{group_};
  fleet::Lifecycle lifecycle_{group_, placement_rules_};
  Ceiling ceiling_{group_};
  Sizing sizing_{group_, lifecycle_, placement_rules_, ceiling_};
  Replacements replacements_{group_, lifecycle_, placement_rules_, ceiling_};
  Refresh refresh_{group_, lifecycle_, ceiling_};
  Requests requests_{group_, lifecycle_};
  ScalingRules scaling_rules_{group_, sizing_};
  scaling::Autoscaling autoscaling_;

  bool always_tick_;
  bool follow_up_due_ = false;
  fleet::CheckTimer timer_{group_};
  Time enabled_at_ = kNever;
};

}  // namespace fleetsim::alibaba
