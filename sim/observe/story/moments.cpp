#include "sim/observe/story/moments.h"

namespace fleetsim::observe {
namespace {

constexpr std::size_t kActionsBeyondMax = 10;

/// A notice, the reclaim, the health check and the replacement's boot all fit in this.
constexpr Duration kReplacementTimeMax = 30 * kMinute;

/// Events of one kind merge if their keys are equal. A key is the group, and up to three details of
/// 8, 24 and 8 bits.
constexpr std::uint64_t moment_key(GroupId group, std::uint64_t first = 0, std::uint64_t second = 0,
                                   std::uint64_t third = 0) {
  return index_of(group) | first << 16U | second << 24U | third << 48U;
}

}  // namespace

Moments::Moments(const ScenarioSpec& scenario) : scenario_(scenario) {
  for (const GroupSpec& group : scenario.groups) groups_.add({.desired = group.settings.desired});
}

Interest Moments::interest() const {
  return std::ranges::any_of(scenario_.groups, &GroupSpec::has_policies) ? Interest::kEverything
                                                                         : Interest::kNotable;
}

void Moments::on_event(const Event& event, const Profiles& profiles) {
  // The commonest events are spared the call through `std::visit`'s table.
  if (const auto* activity = std::get_if<ActivityChanged>(&event.body))
    return note(*activity, event, profiles);
  if (const auto* notice = std::get_if<SpotNoticed>(&event.body))
    return note(*notice, event, profiles);
  if (const auto* change = std::get_if<InstanceChanged>(&event.body); change && is_routine(*change))
    return;
  std::visit([&](const auto& body) { note(body, event, profiles); }, event.body);
}

void Moments::note(const ActionTaken& action, const Event& event, const Profiles&) {
  last_action_ = event.at;
  if (scenario_.timeline[action.entry].verb == Verb::kSet) last_update_ = event.id;
  tell_afresh(event);
}

void Moments::note(const PolicyFired& fired, const Event& event, const Profiles&) {
  request_ = event;
  if (fired.kind != PolicyFired::Kind::kAlarm) return;
  std::vector<Event>& alarms = groups_[fired.group].alarms;
  if (!alarms.empty() && alarms.back().at < event.at) alarms.clear();
  alarms.push_back(event);
}

void Moments::note(const SizeSet& sizes, const Event& event, const Profiles&) {
  const std::optional<int> before = std::exchange(groups_[sizes.group].desired, sizes.desired);
  note_request(event, sizes.desired > before, sizes);
}

void Moments::note(const InstanceChanged& change, const Event& event, const Profiles& profiles) {
  if (change.reason != Reason::kRollout) ++failed_;
  merge(event, moment_key(profiles[change.profile].group, index_of(is_serving(change.from))), 1);
}

void Moments::note(const SpotNoticed& notice, const Event& event, const Profiles& profiles) {
  const GroupId id = profiles[notice.profile].group;
  if (!event.follows_random_reclaim) {
    merge(event, moment_key(id, index_of(notice.why)), 1);
    return;
  }
  GroupNotes& group = groups_[id];
  std::vector<Time>& notices = group.random_notices;
  if (notices.size() == notices.capacity()) {
    notices.erase(notices.begin(),
                  std::ranges::lower_bound(notices, event.at - kReplacementTimeMax));
    notices.reserve(4 * notices.size());
  }
  notices.push_back(event.at);
  if (group.random_reclaims) {
    Moment& moment = moments_[*group.random_reclaims];
    moment.until = event.at;
    ++moment.instances;
  } else if (tell(event, 1) != nullptr) {
    group.random_reclaims = moments_.size() - 1;
  }
}

void Moments::note(const SpotReclaimed& reclaim, const Event& event, const Profiles& profiles) {
  if (!event.follows_random_reclaim) merge(event, moment_key(profiles[reclaim.profile].group), 1);
}

void Moments::note(const InstanceCrashed& crash, const Event& event, const Profiles& profiles) {
  const Profile& labels = profiles[crash.profile];
  merge(event, moment_key(labels.group, 0, index_of(labels.image)), 1);
}

void Moments::note(const JobsInterrupted& jobs, const Event& event, const Profiles&) {
  merge(event, moment_key(jobs.group), jobs.count);
}

void Moments::note(const LaunchFailed& failed, const Event& event, const Profiles& profiles) {
  const Profile& labels = profiles[failed.profile];
  merge(event,
        moment_key(labels.group, index_of(labels.zone), index_of(failed.failure),
                   index_of(failed.reason)),
        failed.count);
}

void Moments::note(const ActivityChanged& activity, const Event& event, const Profiles&) {
  // RejectedRequests tells what became of a policy's request, and ActionRefused of an operator's.
  if (activity.refusal) return;
  if (activity.status == ActivityStatus::kInProgress) {
    note_request(event, activity.kind == Reason::kScaleOut, std::nullopt);
    return;
  }
  const bool blocked = activity.failure == Failure::kNoCandidate;
  if (!blocked) {
    int& to_retry = groups_[activity.group].to_retry[index_of(activity.kind)];
    failed_to_launch_ += std::max(0, activity.failed - std::exchange(to_retry, activity.failed));
  }
  // Failed launches have been told already.
  if ((activity.done == 0 && !blocked) || is_routine_replacement(activity, event)) return;
  merge(event,
        moment_key(activity.group, index_of(activity.kind), index_of(activity.done > 0),
                   index_of(blocked)),
        activity.done);
}

bool Moments::is_routine_replacement(const ActivityChanged& activity, const Event& event) {
  GroupNotes& group = groups_[activity.group];
  if (!event.follows_random_reclaim || !group.random_reclaims) return false;
  // A launch is traced to the latest loss, although it may make up for a larger one before that.
  // So there must have been a recent notice for each instance.
  const std::vector<Time>& notices = group.random_notices;
  if (activity.done == 0 || activity.done > std::ssize(notices) ||
      notices.end()[-activity.done] < event.at - kReplacementTimeMax)
    return false;
  if (activity.kind == Reason::kScaleOut || activity.kind == Reason::kRemedy)
    moments_[*group.random_reclaims].replacements += activity.done;
  return true;
}

void Moments::note(const RefreshChanged& change, const Event& event, const Profiles&) {
  GroupNotes& group = groups_[change.group];
  const RefreshStatus before = std::exchange(group.refresh_status, change.status);
  if (const auto alarm = std::ranges::find(group.alarms, event.cause, &Event::id);
      alarm != group.alarms.end()) {
    if (Moment* moment = tell(*alarm)) moment->stops_refresh = true;
  }
  const bool is_set_off = change.status == RefreshStatus::kPending && event.cause != kNoEvent &&
                          event.cause == last_update_;
  const bool starts_unasked = std::exchange(group.refreshes_on_update, is_set_off);
  const bool just_asked = event.at == last_action_ && is_open(change.status) &&
                          change.status != RefreshStatus::kCheckpointPause && !starts_unasked;
  if (change.status != before && !just_asked) tell_afresh(event);
}

void Moments::note(const ClusterEvent& happening, const Event& event, const Profiles&) {
  if (is_routine(happening)) return;
  const std::size_t subject = happening.workload ? index_of(*happening.workload) : 0;
  Moment* moment = merge(event,
                         moment_key(happening.pool.value_or(GroupId{}), index_of(happening.kind),
                                    subject, index_of(happening.why)),
                         happening.count);
  // An HPA's steps in one direction are told as one, up to the furthest that they go.
  if (moment == nullptr || happening.kind != ClusterEvent::Kind::kHpaScaled) return;
  // Its `instances` is that furthest count, where other moments have a sum.
  const std::int64_t before = moment->instances - happening.count;
  const bool goes_further =
      moment->event.id == event.id ||
      (happening.count > before) == (happening.why == ClusterReason::kCpuAboveTarget);
  moment->instances = goes_further ? happening.count : before;
}

void Moments::note_request(const Event& effect, bool grows, const std::optional<SizeSet>& sizes) {
  if (!request_ || request_->id != effect.cause) return;
  const Event request = *request_;
  request_.reset();
  const auto& fired = std::get<PolicyFired>(request.body);
  const bool is_task = fired.kind == PolicyFired::Kind::kTask;
  const std::uint64_t key =
      moment_key(fired.group, index_of(fired.kind), fired.index, index_of(grows && !is_task));
  Moment* moment = merge(request, key, 0);
  if (moment == nullptr) return;
  moment->grows = grows;
  if (sizes && (is_task || !moment->sizes || (sizes->desired > moment->sizes->desired) == grows))
    moment->sizes = sizes;
}

Moment* Moments::tell(const Event& event, int instances) {
  // A long upgrade can fill the list, and what a later fault does would then seem to have no cause.
  const std::size_t most =
      std::holds_alternative<ActionTaken>(event.body) ? kKeptMax + kActionsBeyondMax : kKeptMax;
  if (moments_.size() < most) return &moments_.emplace_back(Moment{event, event.at, 1, instances});
  cut_short_ = true;
  return nullptr;
}

void Moments::start_afresh() {
  for (std::vector<Open>& of_kind : open_) of_kind.clear();
}

void Moments::tell_afresh(const Event& event) {
  start_afresh();
  tell(event);
}

Moment* Moments::merge(const Event& event, std::uint64_t key, int instances) {
  std::vector<Open>& open = open_[event.body.index()];
  const auto found = std::ranges::find(open, key, &Open::key);
  if (found == open.end()) {
    if (moments_.size() < kKeptMax) open.push_back({key, moments_.size()});
    return tell(event, instances);
  }
  Moment& moment = moments_[found->moment];
  moment.times += int{std::exchange(moment.until, event.at) != event.at};
  moment.instances += instances;
  return &moment;
}

}  // namespace fleetsim::observe
