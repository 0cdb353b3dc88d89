#include "sim/observe/moments.h"

namespace fleetsim {

void Moments::on_event(const Event& event, const Profiles& profiles) {
  const std::size_t kind = event.body.index();
  const auto group_of = [&](ProfileId profile) { return index_of(profiles[profile].group); };
  std::visit(
      Overloaded{
          [&](const ActionTaken&) { turn_page(event); },
          [&](const FaultEnded&) { turn_page(event); },
          [&](const GaveUp&) { turn_page(event); },
          [&](const ActionRefused&) { tell(event); },
          [&](const InstanceChanged& change) {
            if (is_routine(change)) return;
            merge(event, {kind, group_of(change.profile), index_of(is_serving(change.from))}, 1);
          },
          [&](const SpotNoticed& notice) {
            merge(event, {kind, group_of(notice.profile), index_of(notice.why)}, 1);
          },
          [&](const SpotReclaimed& reclaim) {
            merge(event, {kind, group_of(reclaim.profile)}, 1);
          },
          [&](const LaunchFailed& failed) {
            const Key key{kind, group_of(failed.profile), index_of(profiles[failed.profile].zone),
                          index_of(failed.failure), index_of(failed.reason)};
            merge(event, key, failed.count);
          },
          [&](const ActivityChanged& activity) {
            // Failed launches have been told already, and so has an operator's refusal.
            const bool blocked = activity.failure == Failure::kNoCandidate;
            const bool held_back = activity.refusal == &refusal::kSuspended;
            if (activity.done == 0 && !blocked && !held_back) return;
            merge(event,
                  {kind, index_of(activity.group), index_of(activity.kind),
                   index_of(activity.done > 0), index_of(blocked)},
                  activity.done);
          },
          [&](const RefreshChanged& change) {
            refresh_status_.resize(std::max(refresh_status_.size(), index_of(change.group) + 1));
            const RefreshStatus before =
                std::exchange(refresh_status_[index_of(change.group)], change.status);
            const bool just_asked = event.at == last_action_ && is_open(change.status) &&
                                    change.status != RefreshStatus::kCheckpointPause;
            if (change.status != before && !just_asked) turn_page(event);
          },
          [&](const SizeSet&) {},
          [&](const ClusterEvent& happening) {
            if (is_routine(happening)) return;
            const std::size_t subject = happening.workload ? index_of(*happening.workload) : 0;
            merge(event,
                  {kind, happening.pool ? index_of(*happening.pool) : 0, index_of(happening.kind),
                   subject, index_of(happening.why)},
                  happening.count);
          },
          [&](const PolicyFired& fired) {
            merge(event, {kind, index_of(fired.group), index_of(fired.kind), fired.index}, 0);
          },
      },
      event.body);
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
  open_.clear();
  tell(event);
}

void Moments::merge(const Event& event, const Key& key, int instances) {
  const std::uint64_t packed =
      key[0] | key[1] << 8U | key[2] << 24U | key[3] << 32U | key[4] << 56U;
  for (const auto& [open_key, index] : open_) {
    if (open_key != packed) continue;
    Moment& moment = moments_[index];
    if (std::exchange(moment.until, event.at) != event.at) ++moment.times;
    moment.instances += instances;
    return;
  }
  if (moments_.size() < kKeptMax) open_.emplace_back(packed, moments_.size());
  tell(event, instances);
}

}  // namespace fleetsim
