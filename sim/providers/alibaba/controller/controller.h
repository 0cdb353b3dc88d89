#pragma once

#include <optional>

#include "sim/providers/alibaba/controller/pool_controls.h"
#include "sim/providers/alibaba/controller/replacement/refresh.h"
#include "sim/providers/alibaba/controller/replacement/replacements.h"
#include "sim/providers/alibaba/controller/requests.h"
#include "sim/scaling/alarms.h"
#include "sim/scaling/custom_scaler.h"
#include "sim/scaling/predictor.h"
#include "sim/scaling/schedules.h"

namespace fleetsim {

/// One scaling group's controller. Its parts record facts and call `on_change`; this class decides
/// when each of them gets to act, and in what order.
class Group final : private ChangeListener {
 public:
  /// With `always_tick`, checks run at every tick instead of only those that have work. Tests use
  /// it to show that the two agree.
  Group(World& world, Cloud& cloud, GroupId id, bool always_tick);

  /// Creates the fleet at time 0.
  void populate();
  /// Warns of what the end of the run leaves stuck.
  void conclude() const { refresh_.warn_if_stalled(); }
  /// Carries out a timeline entry that is not a fault.
  Answer request(const TimelineEntry& entry, std::optional<ZoneId> zone, EventId cause);
  void kill(MemberId id, EventId cause) { lifecycle_.kill(id, cause); }

  Answer change(const GroupChange& change, EventId cause) {
    const Answer answer = requests_.change(change, cause);
    on_change();
    return answer;
  }
  PoolControls controls() { return {state_, lifecycle_, sizing_}; }
  bool is_refreshing() const { return refresh_.is_running(); }

  const GroupState& state() const { return state_; }

 private:
  void on_change() override;
  void follow_up();
  template <class Visit>
  void for_each_check(Visit visit);
  void plan_check();
  void plan_check_from(Time earliest);
  void schedule_check(Time time);
  void run_checks();
  bool is_automatic() const { return state_.enabled && !state_.gave_up; }
  Answer enable();
  Answer dispatch(const TimelineEntry& entry, std::optional<ZoneId> zone, EventId cause);

  GroupState state_;
  Lifecycle lifecycle_{state_};
  Sizing sizing_{state_, lifecycle_};
  Replacements replacements_{state_, lifecycle_};
  Refresh refresh_{state_, lifecycle_};
  Requests requests_{state_, lifecycle_};
  Signals signals_{state_};
  Rules rules_{state_, sizing_};
  Alarms alarms_{state_, signals_, rules_};
  Schedules schedules_{state_, rules_};
  std::optional<Predictor> predictor_;
  std::optional<CustomScaler> custom_scaler_;

  bool always_tick_;
  bool follow_up_due_ = false;
  bool checking_ = false;
  Time check_due_ = kNever;
  Time enabled_at_ = kNever;
};

}  // namespace fleetsim
