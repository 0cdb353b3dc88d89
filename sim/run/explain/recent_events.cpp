#include "sim/run/explain/recent_events.h"

#include "sim/base/check.h"

namespace fleetsim {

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
                   last_action_ = &scenario_.timeline[action.entry];
                   if (last_action_->verb == Verb::kSuspendProcess ||
                       last_action_->verb == Verb::kDisable) {
                     groups_[present(last_action_->group)].suspension = event.id;
                   }
                 },
                 [&](const RefreshChanged& change) {
                   RecentEvents& group = groups_[change.group];
                   if (change.status == RefreshStatus::kPending) {
                     const bool is_refresh = last_action_ != nullptr &&
                                             last_action_->verb == Verb::kStartRefresh &&
                                             last_action_->group == change.group;
                     group.refresh_request = is_refresh ? last_action_ : nullptr;
                   }
                   group.refresh = event;
                 },
                 [&](const LaunchFailed& failed) {
                   const Profile& labels = profiles[failed.profile];
                   groups_[labels.group].failed_launches.insert_or_assign(
                       {labels.zone, failed.reason}, event);
                 },
                 [&](const InstanceChanged& change) {
                   const Profile& labels = profiles[change.profile];
                   RecentEvents& group = groups_[labels.group];
                   if (is_serving(change.from) == is_serving(change.to)) return;
                   group.change = event.id;
                   if (is_serving(change.from)) group.loss = event.id;
                   if (is_starting(change.from))
                     group.failed_launches.erase({labels.zone, change.reason});
                 },
                 [&](const ActivityChanged& activity) {
                   if (activity.refusal != kAccepted) groups_[activity.group].rejection = event;
                 },
                 [&](const SizeSet& sizes) { groups_[sizes.group].resize = event.id; },
                 [&](const GaveUp& gave_up) { groups_[gave_up.group].gave_up = event.id; },
                 [&](const ClusterEvent& body) { note(body, event); },
                 [](const auto&) {},
             },
             event.body);
}

}  // namespace fleetsim
