#include "sim/providers/alibaba/controller/replacement/refresh.h"

#include <algorithm>
#include <ranges>

#include "sim/fleet/replacement/refresh_target.h"
#include "sim/fleet/replacement/refresh_warnings.h"
#include "sim/providers/alibaba/assumptions.h"
#include "sim/providers/alibaba/controller/admission.h"
#include "sim/providers/alibaba/refusals.h"
#include "sim/providers/alibaba/settings.h"

namespace fleetsim::alibaba {

using fleet::Blocker;
using fleet::Due;
using fleet::Fleet;
using fleet::MemberId;

using Target = RefreshRequest::Target;

// ---- Requests

std::optional<Refusal> Refresh::check_preconditions(const RefreshRequest& request) const {
  if (!group_.processes.is_enabled()) return refusal::kInactive;
  if (is_running()) return refusal::kRefreshRunning;
  const GroupSettings& settings = group_.settings();
  if (request.target == Target::kImage && settings.launch_template) {
    return refusal::kImageOnTemplate;
  }
  const bool supported = own_settings(settings).policy == ZonePolicy::kPriority &&
                         !settings.stops_on_scale_in &&
                         !group_.launch_configuration().is_weighted();
  if (!supported && group_.assume.flag(OwnAssumption::kEnforcePreconditions)) {
    return refusal::kRefreshUnsupported;
  }
  return std::nullopt;
}

std::optional<Refusal> Refresh::start(const RefreshRequest& request, EventId cause) {
  if (const std::optional<Refusal> refusal = check_preconditions(request)) return refusal;
  const std::optional<fleet::LaunchSourceId> target = fleet::resolve_target(group_, request);
  if (!target) return refusal::kNoSuchVersion;

  const Fleet& fleet = group_.fleet;
  const std::vector<MemberId> members = fleet.oldest_first();
  const auto is_kept = [&](MemberId id) {
    return fleet::matches_target(fleet.cohort_of(id), request, group_.sources[*target]);
  };
  if (std::ranges::all_of(members, [&](MemberId id) { return is_kept(id) || is_exempt(id); })) {
    return refusal::kNothingToRefresh;
  }
  candidates_.clear();
  for (const MemberId id : members) {
    lifecycle_.edits.relabel(id, is_kept(id), fleet.weight_of(id));
    if (!is_kept(id)) candidates_.push_back(id);
  }
  std::ranges::reverse(candidates_);

  request_ = request;
  target_ = *target;
  origin_ = present(group_.active_source());
  group_.launch_instead_from(target);
  ceiling_.impose(request.min_healthy_percent, request.max_healthy_percent);
  group_.sources.mark_refreshed_only(target_);
  launches_before_ = group_.fleet.launch_count();
  next_batch_at_ = group_.now();
  next_checkpoint_ = 0;
  pass_checkpoints();
  start_clock();
  set_status(RefreshStatus::kPending, cause);
  set_status(RefreshStatus::kInProgress, last_event_);
  return std::nullopt;
}

bool Refresh::may_be_stopped() const {
  return is_running() &&
         !is_any_of(status_, RefreshStatus::kCancelling, RefreshStatus::kRollbackInProgress);
}

std::optional<Refusal> Refresh::suspend(EventId cause) {
  if (!may_be_stopped() || status_ == RefreshStatus::kPaused) return refusal::kRefreshStatus;
  set_status(RefreshStatus::kPaused, cause);
  return std::nullopt;
}

std::optional<Refusal> Refresh::resume(EventId cause) {
  if (!may_be_stopped() || status_ == RefreshStatus::kInProgress) return refusal::kRefreshStatus;
  set_status(RefreshStatus::kInProgress, cause);
  return std::nullopt;
}

std::optional<Refusal> Refresh::cancel(EventId cause) {
  if (!may_be_stopped()) return refusal::kRefreshStatus;
  group_.launch_instead_from(std::nullopt);
  winding_down_ = true;
  set_status(RefreshStatus::kCancelling, cause);
  return std::nullopt;
}

std::optional<Refusal> Refresh::rollback(EventId cause) {
  if (!may_be_stopped()) return refusal::kRefreshStatus;
  if (request_->target == Target::kActive ||
      (request_->target == Target::kTemplate &&
       request_->version.kind != TemplateVersion::Kind::kNumber)) {
    return refusal::kNoWayBack;
  }
  group_.launch_instead_from(std::nullopt);
  winding_down_ = true;
  candidates_ = group_.fleet.oldest_first();
  std::erase_if(candidates_, [&](MemberId id) {
    return group_.fleet[id].ordinal <= launches_before_ ||
           group_.fleet.cohort_of(id).source != target_;
  });
  std::ranges::reverse(candidates_);
  next_checkpoint_ = request_->checkpoints.size();
  start_clock();
  set_status(RefreshStatus::kRollbackInProgress, cause);
  return std::nullopt;
}

// ---- Progress

void Refresh::advance() {
  if (!is_running()) return;
  if (status_ == RefreshStatus::kCheckpointPause && group_.now() >= pause_ends_) {
    set_status(RefreshStatus::kInProgress, last_event_);
  }
  if (batch_.is_open()) advance_batch();
  if (!batch_.is_open()) proceed();
  if (is_running() && is_out_of_time()) fail();
}

void Refresh::advance_batch() {
  batch_.advance();
  if (winding_down_) batch_.give_up_missing();
  if (!batch_.is_done(winding_down_)) return;
  batch_.close();
  ceiling_.set_least_surge(0);
  next_batch_at_ = group_.now() + group_.assume.time(OwnAssumption::kBatchGap);
  group_.wake_at(next_batch_at_);
  set_status(status_, last_event_);
}

void Refresh::proceed() {
  const bool rolling_back = status_ == RefreshStatus::kRollbackInProgress;
  if (status_ == RefreshStatus::kCancelling) finish(RefreshStatus::kCancelled);
  if (status_ != RefreshStatus::kInProgress && !rolling_back) return;

  if (!has_candidates()) {
    if (rolling_back) {
      finish(RefreshStatus::kRollbackSuccessful);
    } else if (next_checkpoint_ < request_->checkpoints.size() &&
               group_.assume.flag(OwnAssumption::kPauseAt100)) {
      next_checkpoint_ = request_->checkpoints.size();
      pause_at(request_->checkpoints.back());
    } else {
      succeed();
    }
    return;
  }
  if (group_.now() < next_batch_at_) return;
  if (const int checkpoint = pass_checkpoints()) {
    pause_at(checkpoint);
  } else if (operator_blocker() == Blocker::kNone && !is_out_of_time()) {
    if (const BatchPlan plan = plan_next_batch(); !plan.olds.empty()) start_batch(plan);
  }
}

Blocker Refresh::operator_blocker() const {
  return group_.processes.is_enabled() ? group_.processes.replacement_blocker()
                                       : Blocker::kDisabled;
}

fleet::Wait Refresh::wait() const {
  if (!is_running()) return {};
  if (status_ == RefreshStatus::kPaused) return {Blocker::kPausedByOperator};
  if (status_ == RefreshStatus::kCheckpointPause) {
    return {.blocker = Blocker::kCheckpointPause,
            .until = pause_ends_,
            .checkpoint = request_->checkpoints[next_checkpoint_ - 1]};
  }
  if (batch_.is_open()) {
    const Blocker blocker = retry_due().blocker;
    return {blocker == Blocker::kNone ? Blocker::kBatchRunning : blocker};
  }
  if (group_.now() < next_batch_at_) return {Blocker::kBatchGap, next_batch_at_};
  if (const Blocker blocker = operator_blocker(); blocker != Blocker::kNone) return {blocker};
  return plan_next_batch().wait;
}

bool Refresh::is_exempt(MemberId id) const {
  const State state = group_.fleet[id].state;
  return group_.fleet.cohort_of(id).attached || (state != State::kInService && !is_starting(state));
}

bool Refresh::has_candidates() {
  const Fleet& fleet = group_.fleet;
  while (!candidates_.empty() && !fleet.contains(candidates_.back())) candidates_.pop_back();
  return std::any_of(candidates_.rbegin(), candidates_.rend(),
                     [&](MemberId id) { return fleet.contains(id) && !is_exempt(id); });
}

Refresh::Serving Refresh::serving_as_checked() const {
  const fleet::Tally& tally = group_.fleet.tally();
  Serving serving{tally.in_service, tally.refreshed_in_service};
  const fleet::UnhealthyMembers& unhealthy = lifecycle_.unhealthy;
  unhealthy.for_each_detectable([&](MemberId id, const fleet::Member& member) {
    if (!is_serving(member.state) || !unhealthy.is_visible(member)) return;
    const Profile& labels = group_.fleet.cohort_of(id).labels;
    if (member.role != fleet::Role::kOutgoing) serving.all -= labels.weight;
    if (labels.refreshed) serving.fresh -= labels.weight;
  });
  return serving;
}

std::optional<int> Refresh::quota() const {
  // The last checkpoint is 100: it limits nothing, and is met when no candidate is left.
  if (next_checkpoint_ + 1 >= request_->checkpoints.size()) return std::nullopt;
  return fleet::checkpoint_need(group_.capacity(), request_->checkpoints[next_checkpoint_]) -
         serving_as_checked().fresh;
}

int Refresh::pass_checkpoints() {
  int highest = 0;
  while (quota().value_or(1) <= 0) highest = request_->checkpoints[next_checkpoint_++];
  return highest;
}

void Refresh::pause_at(int checkpoint) {
  pause_ends_ = group_.now() + request_->pause;
  group_.wake_at(pause_ends_);
  set_status(RefreshStatus::kCheckpointPause, last_event_, checkpoint);
}

std::vector<MemberId> Refresh::next_candidates(int capacity) const {
  const Fleet& fleet = group_.fleet;
  std::vector<MemberId> next;
  for (const MemberId id : std::views::reverse(candidates_)) {
    if (!fleet.contains(id) || is_exempt(id) || !fleet[id].is_candidate()) continue;
    if (fleet.weight_of(id) > capacity && !next.empty()) break;
    capacity -= fleet.weight_of(id);
    next.push_back(id);
  }
  return next;
}

void Refresh::strike_off(std::span<const MemberId> taken) {
  auto reached = candidates_.rbegin();
  for (const MemberId id : taken) {
    reached = std::find(reached, candidates_.rend(), id);
    *reached++ = {};
  }
  const auto is_gone = [&](MemberId id) { return !group_.fleet.contains(id); };
  candidates_.erase(std::remove_if(reached.base(), candidates_.end(), is_gone), candidates_.end());
}

bool Refresh::is_group_at_rest() const {
  const Fleet& fleet = group_.fleet;
  const int surplus = fleet.committed_size() - group_.capacity();
  if (fleet.tally().starting > 0 || ceiling_.count() != fleet.tally().regular_committed ||
      surplus < 0 || surplus >= group_.largest_weight()) {
    return false;
  }
  bool awaits_health_check = false;
  const fleet::UnhealthyMembers& unhealthy = lifecycle_.unhealthy;
  unhealthy.for_each_detectable([&](MemberId, const fleet::Member& member) {
    if (member.state == State::kInService && unhealthy.is_visible(member))
      awaits_health_check = true;
  });
  return !awaits_health_check || group_.processes.is_suspended(Process::kHealthCheck);
}

Refresh::BatchPlan Refresh::plan_next_batch() const {
  const Fleet& fleet = group_.fleet;
  const fleet::RefreshView view{.capacity = group_.capacity(),
                                .max_size = group_.settings().max_size,
                                .committed = ceiling_.count_when_filled(),
                                .serving = serving_as_checked().all};
  const fleet::HealthyBounds bounds = fleet::healthy_bounds(
      view.capacity, request_->min_healthy_percent, request_->max_healthy_percent);
  const fleet::BatchRoom room = fleet::batch_room(view, bounds, group_.assume);
  BatchPlan plan{
      .olds = next_candidates(std::min(room.surge + room.dip, quota().value_or(kUnlimited))),
      .above_floor = view.serving - bounds.floor};
  if (plan.olds.empty()) return {.wait = {Blocker::kNoCandidateInService}};

  std::vector<int> weights(plan.olds.size());
  std::ranges::transform(plan.olds, weights.begin(),
                         [&](MemberId id) { return fleet.weight_of(id); });
  const fleet::LaunchWeights launched = ceiling_.launch_weights();
  plan.leaves_at_once = fleet::plan_batch(weights, room, launched);
  if (plan.leaves_at_once.empty()) {
    // REF-32: if waiting cannot make room, one instance goes alone, or none ever could.
    const bool is_at_rest = is_group_at_rest();
    if (!is_at_rest || !fleet::may_reach(view.committed + 1, view.max_size, group_.assume)) {
      const bool is_capped = is_at_rest || room.ceiling < bounds.ceiling;
      return {.wait = {.blocker = is_capped ? Blocker::kNoRoomUnderMaxSize
                                            : Blocker::kNoRoomInHealthyPercentages,
                       .floor = bounds.floor,
                       .serving = view.serving,
                       .ceiling = is_capped ? view.max_size : bounds.ceiling,
                       .existing = view.committed}};
    }
    const bool leaves_at_once = weights.front() <= room.dip;
    plan.leaves_at_once = {leaves_at_once};
    plan.least_surge = view.committed - view.capacity + launched.most_for(weights.front()) -
                       (leaves_at_once ? weights.front() : 0);
  }
  plan.olds.resize(plan.leaves_at_once.size());
  return plan;
}

void Refresh::start_batch(const BatchPlan& plan) {
  if (plan.least_surge) ceiling_.set_least_surge(*plan.least_surge);
  strike_off(plan.olds);
  // Only a refresh can wait for the health check, which does not run beside other replacements.
  batch_.open(Reason::kRefresh, last_event_, true);
  winding_down_ = false;
  has_retried_ = false;
  batch_started_ = group_.now();
  group_.wake_at(batch_started_ + group_.assume.peek(OwnAssumption::kStallTimeout));

  // An old instance may go unreplaced if the group is above its desired capacity, but only as far
  // as the floor allows: the surplus may be starting, on standby or dead.
  int above_floor = plan.above_floor;
  for (std::size_t index = 0; index < plan.olds.size(); ++index) {
    if (plan.leaves_at_once[index]) above_floor -= group_.fleet.weight_of(plan.olds[index]);
  }
  for (std::size_t index = 0; index < plan.olds.size(); ++index) {
    const MemberId old = plan.olds[index];
    if (plan.leaves_at_once[index]) {
      batch_.add(old, fleet::Batch::Timing::kAtOnce, group_.fleet.weight_of(old));
    } else {
      above_floor -= batch_.add(old, fleet::Batch::Timing::kWhenReady, above_floor);
    }
  }
  // An instance that a hook may send back makes room only once the hook has let it go.
  launch_missing(ceiling_.removals_may_return() ? room_to_launch() : kUnlimited);
  batch_.advance();
}

int Refresh::room_to_launch() const {
  int limit = ceiling_.limit();
  const int max_size = group_.settings().max_size;
  const bool goes_alone = ceiling_.has_least_surge();
  if (!goes_alone && !fleet::may_reach(limit, max_size, group_.assume)) limit = max_size;
  return ceiling_.launch_weights().sure_to_fit(limit - ceiling_.count_when_filled());
}

void Refresh::launch_missing(int most) {
  last_attempt_ = group_.now();
  if (std::min(batch_.missing(), most) == 0) return;
  if (batch_.missing() > 1) note_retry_assumptions(group_);
  const fleet::ActivityId activity = group_.activities.begin(
      {.kind = Reason::kRefresh, .overlap = fleet::Overlap::kFree}, last_event_);
  batch_.launch({.source = group_.launch_source(), .instances_max = kInstancesPerActivityMax},
                activity, most);
  group_.activities.release(activity);
}

Due Refresh::retry_due() const {
  if (!batch_.is_open() || winding_down_) return Due::idle();
  if (batch_.missing() == 0 && !batch_.has_returned_instance()) return Due::idle();
  if (const Blocker blocker = operator_blocker(); blocker != Blocker::kNone)
    return Due::blocked_by(blocker);
  return {std::max(last_attempt_ + Duration{1}, group_.activities.retry_time())};
}

void Refresh::retry() {
  has_retried_ = true;
  // The desired capacity may have fallen since the batch was planned, and the ceiling with it.
  // The pairs that no longer fit are left to a scale-in or to a later batch.
  for (const MemberId id : batch_.cut_to(room_to_launch())) candidates_.push_back(id);
  launch_missing(room_to_launch());
  batch_.retry_removals();
}

// ---- Ending

void Refresh::start_clock() {
  clock_started_ = group_.now();
  group_.wake_at(clock_started_ + group_.assume.peek(OwnAssumption::kMaxDuration));
}

bool Refresh::is_out_of_time() const {
  const Assumptions& assume = group_.assume;
  return assume.has_run_out(OwnAssumption::kMaxDuration, group_.now() - clock_started_) ||
         (batch_.is_open() &&
          assume.has_run_out(OwnAssumption::kStallTimeout, group_.now() - batch_started_));
}

void Refresh::fail() {
  const bool is_overdue =
      group_.now() - clock_started_ >= group_.assume.peek(OwnAssumption::kMaxDuration);
  fleet::warn_of_failed_refresh(
      group_.world, group_.spec,
      is_overdue
          ? "it outlasted `assumptions.max_duration`. Shorten its pauses, or see with `explain` "
            "what held it up"
          : "a batch outlasted `assumptions.stall_timeout`. See with `explain` what held it up");
  finish(status_ == RefreshStatus::kRollbackInProgress ? RefreshStatus::kRollbackFailed
                                                       : RefreshStatus::kFailed);
}

void Refresh::warn_if_stalled() const {
  const bool is_at_work =
      status_ == RefreshStatus::kInProgress || status_ == RefreshStatus::kRollbackInProgress;
  // A batch that has needed no retry is only slow.
  if (!is_at_work || (batch_.is_open() && !has_retried_)) return;
  std::string_view why =
      "its healthy percentages leave no room for a batch. Widen them, or see with `explain` what "
      "takes the room";
  if (batch_.is_open()) {
    why = "its batch is tried again and again. Check the stock, the image and the hooks";
  } else if (operator_blocker() != Blocker::kNone) {
    why =
        "the group is disabled, or its scaling is suspended. Add an `enable` or a `resume_process`";
  } else if (std::ranges::any_of(group_.fleet.oldest_first(),
                                 [&](MemberId id) { return group_.fleet[id].busy; })) {
    why =
        "its old instances are protected by their jobs, and are never idle. Add capacity, or let "
        "them `drain`";
  }
  fleet::warn_of_stalled_refresh(group_.world, group_.spec, std::max(reported_at_, next_batch_at_),
                                 why);
}

void Refresh::succeed() {
  fleet::adopt_target(group_, group_.settings(), present(request_), origin_, last_event_);
  finish(RefreshStatus::kSuccessful);
}

void Refresh::finish(RefreshStatus status) {
  if (batch_.is_open()) batch_.close();
  group_.launch_instead_from(std::nullopt);
  ceiling_.lift();
  candidates_.clear();
  set_status(status, last_event_);
  group_.note_size_gap(last_event_);
}

void Refresh::set_status(RefreshStatus status, EventId cause, int checkpoint) {
  status_ = status;
  reported_at_ = group_.now();
  const int capacity = group_.capacity();
  const double percent =
      capacity == 0 ? 0 : std::min(100.0, 100.0 * serving_as_checked().fresh / capacity);
  last_event_ =
      group_.world.journal.record(RefreshChanged{group_.id, status, checkpoint, percent}, cause);
  group_.changed.raise();
}

}  // namespace fleetsim::alibaba
