#include "sim/fleet/replacement/batch.h"

#include <algorithm>

namespace fleetsim::fleet {

void Batch::open(Reason reason, EventId cause, bool is_patient, Duration warmup) {
  check(!open_, "a batch was opened twice");
  open_ = true;
  incoming_.set_patient(is_patient);
  warmup_ = warmup;
  ignores_warmup_ = false;
  reason_ = reason;
  cause_ = cause;
}

int Batch::add(MemberId old, Timing timing, int spare) {
  Fleet& fleet = group_.fleet;
  int need = fleet.weight_of(old);
  if (spare > 0 && group_.settings().desired && group_.is_weighted()) {
    // A heavier replacement leaves the group above its desired capacity. Later pairs launch that
    // much less, or the group would grow with every batch.
    need -=
        std::clamp(fleet.committed_size() - *group_.settings().desired, 0, std::min(need, spare));
  }
  fleet.set_role(old, Role::kOutgoing);
  fleet.reserve(need);
  needed_ += need;
  olds_.push_back({old, need, timing});
  if (timing == Timing::kAtOnce) at_once_end_ = olds_.size();
  return fleet.weight_of(old) - need;
}

void Batch::launch(LaunchOrder order, ActivityId activity, int most) {
  order.capacity = std::min(missing(), most);
  lifecycle_.launcher.launch(order, {.activity = activity,
                                     .role = Role::kIncoming,
                                     .warmup = warmup_,
                                     .members = &just_launched_});
  for (const MemberId id : just_launched_) incoming_.add(id);
  just_launched_.clear();
}

int Batch::missing() const { return std::max(0, needed_ - launched()); }

std::vector<MemberId> Batch::give_up_missing() {
  const int covered = launched();
  std::vector<MemberId> staying;
  while (needed_ > covered) {
    staying.push_back(olds_.back().id);
    drop_last();
  }
  return staying;
}

std::vector<MemberId> Batch::cut_to(int room, bool counts_held) {
  const Fleet& fleet = group_.fleet;
  const auto room_to_come = [&](const Old& old) {
    const bool is_held = old.timing == Timing::kAtOnce && fleet.contains(old.id) &&
                         (is_committed(fleet[old.id].state) ||
                          (counts_held && fleet[old.id].state == State::kRemovingWait));
    return is_held ? old.need : 0;
  };
  int covered = launched() + room;
  for (const Old& old : olds_) covered += room_to_come(old);
  std::vector<MemberId> staying;
  while (needed_ > covered) {
    covered -= room_to_come(olds_.back());
    staying.push_back(olds_.back().id);
    drop_last();
  }
  return staying;
}

void Batch::drop_last() {
  const Old old = olds_.back();
  olds_.pop_back();
  needed_ -= old.need;
  if (dismissed_ > olds_.size()) {
    --dismissed_;
    need_of_dismissed_ -= old.need;
  }
  at_once_end_ = std::min(at_once_end_, olds_.size());
  group_.fleet.reserve(-old.need);
  if (group_.fleet.contains(old.id)) group_.fleet.set_role(old.id, Role::kRegular);
  group_.changed.raise();
}

bool Batch::is_in_service(MemberId id) const {
  return group_.fleet.contains(id) && is_serving(group_.fleet[id].state);
}

bool Batch::is_gone_for_good(MemberId id) const {
  if (!group_.fleet.contains(id)) return true;
  const Member& member = group_.fleet[id];
  return !is_committed(member.state) && !member.is_sent_back && member.exit == Exit::kRelease;
}

bool Batch::has_dismissed_all() const {
  return std::ranges::all_of(olds_, [&](const Old& old) {
    return old.timing == Timing::kAtReclaim || !is_in_service(old.id);
  });
}

bool Batch::have_all_left() const {
  return std::ranges::none_of(olds_, [&](const Old& old) { return group_.fleet.contains(old.id); });
}

void Batch::advance(bool may_remove) {
  incoming_.drop_lost();
  if (may_remove) dismiss_those_due();
}

void Batch::dismiss_those_due() {
  int ready = incoming_.progress().ready - need_of_dismissed_;
  if (ignores_warmup_) ready += incoming_.progress().warming;
  for (std::size_t index = dismissed_; index < olds_.size() && (ready >= 0 || index < at_once_end_);
       ++index) {
    Old& old = olds_[index];
    ready -= old.need;
    const bool at_once = old.timing == Timing::kAtOnce;
    const bool due = at_once || (old.timing == Timing::kWhenReady && ready >= 0);
    if (due && !old.told_to_leave && is_in_service(old.id)) {
      old.told_to_leave = true;
      lifecycle_.shutdown.remove(
          old.id, {.reason = reason_,
                   .cause = at_once ? cause_ : std::max(cause_, incoming_.latest_ready())});
    }
    const bool is_settled =
        old.told_to_leave || old.timing == Timing::kAtReclaim || is_gone_for_good(old.id);
    if (!is_settled || index != dismissed_) continue;
    ++dismissed_;
    need_of_dismissed_ += old.need;
  }
}

bool Batch::has_returned_instance() const {
  return !group_.spec.scale_in_hooks.empty() &&
         std::ranges::any_of(olds_, [&](const Old& old) { return has_returned(old); });
}

void Batch::retry_removals() {
  for (Old& old : olds_) old.told_to_leave = old.told_to_leave && !has_returned(old);
  dismissed_ = 0;
  need_of_dismissed_ = 0;
  advance();
}

bool Batch::is_done(bool returned_may_stay) const {
  const Fleet& fleet = group_.fleet;
  const auto has_left = [&](const Old& old) {
    return !fleet.contains(old.id) || old.timing == Timing::kAtReclaim ||
           (returned_may_stay && has_returned(old));
  };
  const auto serves = [&](MemberId id) {
    return is_in_service(id) && !lifecycle_.unhealthy.is_visible(fleet[id]);
  };
  return std::ranges::all_of(olds_, has_left) && incoming_.all_of(serves) && missing() == 0;
}

void Batch::close() {
  Fleet& fleet = group_.fleet;
  incoming_.clear();
  while (!olds_.empty()) {
    const Old old = olds_.back();
    drop_last();
    // It has been replaced, so it must not count again in the minutes that it has left.
    if (old.timing == Timing::kAtReclaim && fleet.contains(old.id) &&
        fleet[old.id].health != Health::kReclaimed) {
      fleet.set_role(old.id, Role::kOutgoing);
    }
  }
  open_ = false;
}

}  // namespace fleetsim::fleet
