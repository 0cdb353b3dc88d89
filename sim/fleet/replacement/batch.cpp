#include "sim/fleet/replacement/batch.h"

#include <algorithm>

namespace fleetsim::fleet {

void Batch::open(Reason reason, EventId cause, bool is_patient, Duration warmup) {
  check(!open_, "a batch was opened twice");
  open_ = true;
  is_patient_ = is_patient;
  warmup_ = warmup;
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
  return fleet.weight_of(old) - need;
}

void Batch::launch(LaunchOrder order, ActivityId activity, int most) {
  order.capacity = std::min(missing(), most);
  lifecycle_.launcher.launch(
      order,
      {.activity = activity, .role = Role::kIncoming, .warmup = warmup_, .members = &fresh_});
}

int Batch::launched() const {
  int capacity = 0;
  for (const MemberId id : fresh_) {
    if (group_.fleet.contains(id) && is_committed(group_.fleet[id].state)) {
      capacity += group_.fleet.weight_of(id);
    }
  }
  return capacity;
}

int Batch::missing() const { return std::max(0, needed_ - launched()); }

void Batch::give_up_missing() {
  const int covered = launched();
  while (needed_ > covered) drop_last();
}

std::vector<MemberId> Batch::cut_to(int room) {
  const Fleet& fleet = group_.fleet;
  const auto room_to_come = [&](const Old& old) {
    const bool is_held =
        old.timing == Timing::kAtOnce && fleet.contains(old.id) &&
        (is_committed(fleet[old.id].state) || fleet[old.id].state == State::kRemovingWait);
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
  group_.fleet.reserve(-old.need);
  if (group_.fleet.contains(old.id)) group_.fleet.set_role(old.id, Role::kRegular);
  group_.changed.raise();
}

bool Batch::is_in_service(MemberId id) const {
  return group_.fleet.contains(id) && is_serving(group_.fleet[id].state);
}

bool Batch::is_ready(MemberId fresh) const {
  const Member& member = group_.fleet[fresh];
  return is_serving(member.state) && !member.warming &&
         lifecycle_.unhealthy.counts_as_ready(member);
}

Batch::Progress Batch::progress() const {
  Progress progress;
  for (const MemberId id : fresh_) {
    if (!group_.fleet.contains(id)) continue;
    const Member& member = group_.fleet[id];
    const int weight = group_.fleet.weight_of(id);
    if (is_serving(member.state) && !is_ready(id) &&
        (member.health == Health::kHealthy || lifecycle_.unhealthy.counts_as_ready(member)))
      progress.arriving += weight;
    if (is_starting(member.state)) {
      progress.starting += weight;
    } else if (is_serving(member.state) && !lifecycle_.unhealthy.counts_as_ready(member)) {
      (member.initializing && member.health == Health::kHealthy ? progress.starting
                                                                : progress.failing) += weight;
    } else if (is_serving(member.state)) {
      (member.warming ? progress.warming : progress.ready) += weight;
    }
  }
  return progress;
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
  Fleet& fleet = group_.fleet;
  std::erase_if(fresh_, [&](MemberId id) {
    if (!fleet.contains(id)) return true;
    const bool lost = !is_committed(fleet[id].state) ||
                      (!is_patient_ && lifecycle_.unhealthy.is_visible(fleet[id]));
    if (lost) fleet.set_role(id, Role::kRegular);
    return lost;
  });

  if (!may_remove) return;
  int ready = 0;
  EventId latest_ready = cause_;
  for (const MemberId id : fresh_) {
    if (!is_ready(id)) continue;
    ready += fleet.weight_of(id);
    latest_ready = std::max(latest_ready, fleet[id].last_event);
  }
  for (Old& old : olds_) {
    ready -= old.need;
    const bool at_once = old.timing == Timing::kAtOnce;
    const bool due = at_once || (old.timing == Timing::kWhenReady && ready >= 0);
    if (!due || old.told_to_leave || !is_in_service(old.id)) continue;
    old.told_to_leave = true;
    lifecycle_.shutdown.remove(old.id,
                               {.reason = reason_, .cause = at_once ? cause_ : latest_ready});
  }
}

bool Batch::has_returned_instance() const {
  return !group_.spec.scale_in_hooks.empty() &&
         std::ranges::any_of(olds_, [&](const Old& old) { return has_returned(old); });
}

void Batch::retry_removals() {
  for (Old& old : olds_) old.told_to_leave = old.told_to_leave && !has_returned(old);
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
  return std::ranges::all_of(olds_, has_left) && std::ranges::all_of(fresh_, serves) &&
         missing() == 0;
}

void Batch::close() {
  Fleet& fleet = group_.fleet;
  for (const MemberId id : fresh_) {
    if (fleet.contains(id)) fleet.set_role(id, Role::kRegular);
  }
  fresh_.clear();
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
