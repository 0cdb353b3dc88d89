#include "sim/run/explain/recent_events.h"

#include "sim/base/check.h"

namespace fleetsim::run {

void RecentEventsRecorder::note(const ActivityChanged& activity, const Event& event) {
  if (is_any_of(activity.status, ActivityStatus::kInProgress, ActivityStatus::kRejected)) return;
  // The end of an activity has its start as its cause. A failure of this very instant still stands.
  std::erase_if(groups_[activity.group].failed_launches, [&](const auto& entry) {
    return entry.first.second == activity.kind && entry.second.id < event.cause &&
           entry.second.at < event.at;
  });
}

void RecentEventsRecorder::note(const ClusterEvent& body, const Event& event) {
  if (!body.pool) return;
  RecentEvents& pool = groups_[*body.pool];
  if (body.kind == ClusterEvent::Kind::kBatch) pool.batch = event.id;
  if (body.kind == ClusterEvent::Kind::kScaleUp) pool.kept_nodes.clear();
  if (body.kind == ClusterEvent::Kind::kScaleDown) pool.kept_nodes.erase(present(body.node));
  if (body.kind == ClusterEvent::Kind::kNodeKept)
    pool.kept_nodes.insert_or_assign(present(body.node), event);
}

void RecentEventsRecorder::on_event(const Event& event, const Profiles& profiles) {
  std::visit(Overloaded{
                 [&](const ActionTaken& action) {
                   const TimelineEntry& entry = scenario_.timeline[action.entry];
                   asked_to_refresh_ =
                       entry.verb == Verb::kStartRefresh ? entry.group : std::nullopt;
                   if (entry.verb == Verb::kDisable)
                     groups_[present(entry.group)].disabled = event.id;
                   if (entry.verb == Verb::kSuspendProcess) {
                     const Process process = std::get<Process>(entry.detail);
                     groups_[present(entry.group)].suspended[index_of(process)] = event.id;
                   }
                 },
                 [&](const RefreshChanged& change) {
                   RecentEvents& group = groups_[change.group];
                   if (change.status == RefreshStatus::kPending) {
                     group.is_rollout = scenario_.groups[change.group].node_pool &&
                                        asked_to_refresh_ != change.group;
                     group.forget_failures(Reason::kRefresh);
                   }
                   group.refresh = event;
                   if (!is_open(change.status)) group.forget_nodes_kept_by_rollout();
                 },
                 [&](const LaunchFailed& failed) {
                   const Profile& labels = profiles[failed.profile];
                   groups_[labels.group].failed_launches.insert_or_assign(
                       {labels.zone, failed.reason}, event);
                 },
                 [&](const InstanceChanged& change) {
                   const Profile& labels = profiles[change.profile];
                   RecentEvents& group = groups_[labels.group];
                   if (is_warmed(change.from) && is_starting(change.to))
                     group.warm_starts.insert(change.name);
                   if (is_serving(change.from) == is_serving(change.to)) return;
                   group.change = event.id;
                   if (change.reason != Reason::kRebalance)
                     group.forget_failures(Reason::kRebalance);
                   if (is_starting(change.from))
                     group.failed_launches.erase({labels.zone, change.reason});
                 },
                 [&](const ActivityChanged& activity) { note(activity, event); },
                 [&](const SizeSet& sizes) {
                   RecentEvents& group = groups_[sizes.group];
                   group.resize = event.id;
                   const int wanted = sizes.desired.value_or(sizes.min_size);
                   if (wanted < std::exchange(group.least_wanted, wanted))
                     group.forget_failures(Reason::kScaleOut);
                 },
                 [&](const GaveUp& gave_up) { groups_[gave_up.group].gave_up = event.id; },
                 [&](const ClusterEvent& body) { note(body, event); },
                 [](const auto&) {},
             },
             event.body);
}

}  // namespace fleetsim::run
