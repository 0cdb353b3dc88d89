#include "sim/fleet/replacement/incoming.h"

#include <numeric>

namespace fleetsim::fleet {

void Incoming::add(MemberId id) {
  if (vacant_.empty()) {
    vacant_.push_back(static_cast<std::uint32_t>(entries_.size()));
    entries_.emplace_back();
  }
  const std::uint32_t place = vacant_.back();
  vacant_.pop_back();
  entries_[place].id = id;
  changed_.places.push_back(place);
  Member& member = group_.fleet.notes(id);
  member.batch_changes = &changed_;
  member.place_in_batch = place;
}

void Incoming::release(MemberId id) {
  if (id == MemberId{} || !group_.fleet.contains(id)) return;
  group_.fleet.notes(id).batch_changes = nullptr;
  group_.fleet.set_role(id, Role::kRegular);
}

void Incoming::drop_lost() {
  catch_up();
  for (const std::uint32_t place : changed_.places) {
    Entry& entry = entries_[place];
    if (entry.id == MemberId{} || !is_lost(entry.id)) continue;
    set_share(entry, {});
    release(std::exchange(entry.id, {}));
    vacant_.push_back(place);
  }
}

void Incoming::clear() {
  for (const Entry& entry : entries_) release(entry.id);
  entries_.clear();
  vacant_.clear();
  changed_.places.clear();
  sums_ = {};
  latest_ready_.reset();
}

bool Incoming::is_lost(MemberId id) const {
  if (!group_.fleet.contains(id)) return true;
  const Member& member = group_.fleet[id];
  return !is_committed(member.state) || (!is_patient_ && unhealthy_.is_visible(member));
}

BatchProgress Incoming::share_of(MemberId id) const {
  if (!group_.fleet.contains(id) || !is_committed(group_.fleet[id].state)) return {};
  const Member& member = group_.fleet[id];
  const int weight = group_.fleet.weight_of(id);
  if (is_starting(member.state)) return {.starting = weight, .launched = weight};
  if (!is_serving(member.state) || is_lost(id)) return {.launched = weight};
  if (!unhealthy_.counts_as_ready(member)) {
    return member.health == Health::kHealthy
               ? BatchProgress{.starting = weight, .arriving = weight, .launched = weight}
               : BatchProgress{.failing = weight, .launched = weight};
  }
  return member.warming ? BatchProgress{.warming = weight, .arriving = weight, .launched = weight}
                        : BatchProgress{.ready = weight, .launched = weight};
}

void Incoming::set_share(Entry& entry, const BatchProgress& share) const {
  using Sums = BatchProgress;
  if (share.ready == 0 && entry.share.ready > 0) latest_ready_.reset();
  if (share.ready > 0 && latest_ready_)
    latest_ready_ = std::max(*latest_ready_, group_.fleet[entry.id].last_event);
  for (const auto sum : {&Sums::starting, &Sums::failing, &Sums::warming, &Sums::ready,
                         &Sums::arriving, &Sums::launched})
    sums_.*sum += share.*sum - entry.share.*sum;
  entry.share = share;
}

bool Incoming::recount(Entry& entry) const {
  if (entry.id == MemberId{}) return false;
  set_share(entry, share_of(entry.id));
  if (is_lost(entry.id)) return true;
  // The end of a grace period is no change to the member.
  const Time visible = unhealthy_.visible_from(group_.fleet[entry.id]);
  return visible != kNever && visible > group_.now();
}

void Incoming::catch_up() const {
  // New settings may have another health check.
  if (std::exchange(revision_, group_.revision()) != group_.revision()) {
    changed_.places.resize(entries_.size());
    std::iota(changed_.places.begin(), changed_.places.end(), 0U);
  }
  std::erase_if(changed_.places, [&](std::uint32_t place) { return !recount(entries_[place]); });
}

EventId Incoming::latest_ready() const {
  catch_up();
  if (latest_ready_) return *latest_ready_;
  EventId latest = kNoEvent;
  for (const Entry& entry : entries_) {
    if (entry.share.ready > 0) latest = std::max(latest, group_.fleet[entry.id].last_event);
  }
  latest_ready_ = latest;
  return latest;
}

}  // namespace fleetsim::fleet
