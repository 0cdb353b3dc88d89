#include "sim/observe/moments.h"

namespace fleetsim {
namespace {

/// What alike events of one kind share: the group, and up to three details of 8, 24 and 8 bits.
constexpr std::uint64_t moment_key(GroupId group, std::uint64_t first = 0, std::uint64_t second = 0,
                                   std::uint64_t third = 0) {
  return index_of(group) | first << 16U | second << 24U | third << 48U;
}

}  // namespace

void Moments::on_event(const Event& event, const Profiles& profiles) {
  std::visit([&](const auto& body) { note(body, event, profiles); }, event.body);
}

void Moments::note(const InstanceChanged& change, const Event& event, const Profiles& profiles) {
  if (is_routine(change)) return;
  merge(event, moment_key(profiles[change.profile].group, index_of(is_serving(change.from))), 1);
}

void Moments::note(const SpotNoticed& notice, const Event& event, const Profiles& profiles) {
  merge(event, moment_key(profiles[notice.profile].group, index_of(notice.why)), 1);
}

void Moments::note(const SpotReclaimed& reclaim, const Event& event, const Profiles& profiles) {
  merge(event, moment_key(profiles[reclaim.profile].group), 1);
}

void Moments::note(const LaunchFailed& failed, const Event& event, const Profiles& profiles) {
  const Profile& labels = profiles[failed.profile];
  merge(event,
        moment_key(labels.group, index_of(labels.zone), index_of(failed.failure),
                   index_of(failed.reason)),
        failed.count);
}

void Moments::note(const ActivityChanged& activity, const Event& event, const Profiles&) {
  // Failed launches have been told already, and so has an operator's refusal.
  const bool blocked = activity.failure == Failure::kNoCandidate;
  const bool held_back = activity.refusal == &refusal::kSuspended;
  if (activity.done == 0 && !blocked && !held_back) return;
  merge(event,
        moment_key(activity.group, index_of(activity.kind), index_of(activity.done > 0),
                   index_of(blocked)),
        activity.done);
}

void Moments::note(const RefreshChanged& change, const Event& event, const Profiles&) {
  refresh_status_.resize(std::max(refresh_status_.size(), index_of(change.group) + 1));
  const RefreshStatus before =
      std::exchange(refresh_status_[index_of(change.group)], change.status);
  const bool just_asked = event.at == last_action_ && is_open(change.status) &&
                          change.status != RefreshStatus::kCheckpointPause;
  if (change.status != before && !just_asked) turn_page(event);
}

void Moments::note(const PolicyFired& fired, const Event& event, const Profiles&) {
  merge(event, moment_key(fired.group, index_of(fired.kind), fired.index), 0);
}

void Moments::note(const ClusterEvent& happening, const Event& event, const Profiles&) {
  if (is_routine(happening)) return;
  const std::size_t subject = happening.workload ? index_of(*happening.workload) : 0;
  merge(event,
        moment_key(happening.pool.value_or(GroupId{}), index_of(happening.kind), subject,
                   index_of(happening.why)),
        happening.count);
}

void Moments::tell(const Event& event, int instances) {
  if (moments_.size() < kKeptMax) {
    moments_.push_back({event, event.at, 1, instances});
  } else {
    cut_short_ = true;
  }
}

void Moments::turn_page(const Event& event) {
  if (std::holds_alternative<ActionTaken>(event.body)) last_action_ = event.at;
  for (std::vector<Open>& of_kind : open_) of_kind.clear();
  tell(event);
}

inline void Moments::merge(const Event& event, std::uint64_t key, int instances) {
  for (const Open& candidate : open_[event.body.index()]) {
    if (candidate.key != key) continue;
    Moment& moment = moments_[candidate.moment];
    moment.times += int{std::exchange(moment.until, event.at) != event.at};
    moment.instances += instances;
    return;
  }
  open(event, key, instances);
}

[[gnu::noinline]] void Moments::open(const Event& event, std::uint64_t key, int instances) {
  if (moments_.size() < kKeptMax) open_[event.body.index()].push_back({key, moments_.size()});
  tell(event, instances);
}

}  // namespace fleetsim
