#include "sim/traffic/requests/targets.h"

#include <algorithm>

#include "sim/fleet/lifecycle/member_facts.h"

namespace fleetsim::traffic {

using fleet::MemberId;

std::optional<TargetStatus> Targets::status_of(MemberId id, Note& note) {
  const fleet::Member& member = group_.fleet[id];
  const Time now = group_.now();
  if (is_serving(member.true_state())) {
    if (std::exchange(note.joined, member.joined) != member.joined) {
      // One that is there at time 0 without an age is taken to be warm.
      const bool is_old = member.reason == Reason::kInitial && member.joined == Time{};
      note.cold_until = is_old ? Time{} : member.joined + image_of(group_, id).warm_up.length;
      review_at(note.cold_until, id);
    }
    return now < note.cold_until ? TargetStatus::kCold : TargetStatus::kWarm;
  }

  const std::optional<BalancerSpec>& balancer = present(group_.spec.load).balancer;
  const bool is_there =
      is_serving(member.state) || is_any_of(member.state, State::kRemovingWait, State::kRemoving);
  if (!balancer || !is_there || member.health == fleet::Health::kHealthy) return std::nullopt;
  if (!note.counted_in) {
    // A balancer admits a broken instance only if its check cannot see the fault.
    if (balancer->eject_after != kNever || !is_serving(member.state)) return std::nullopt;
    note.ejected_at = kNever;
  } else if (counts_[*note.counted_in].status != TargetStatus::kDown) {
    note.ejected_at = now + (balancer->eject_after ? *balancer->eject_after
                                                   : group_.assume.time(Assumption::kEjectAfter));
    review_at(note.ejected_at, id);
  }
  return now < note.ejected_at ? std::optional(TargetStatus::kDown) : std::nullopt;
}

std::size_t Targets::place_of(const TargetCount& wanted) {
  auto found = std::ranges::find_if(counts_, [&](const TargetCount& each) {
    return each.zone == wanted.zone && each.image == wanted.image && each.vcpus == wanted.vcpus &&
           each.status == wanted.status;
  });
  if (found != counts_.end()) return index_of(found - counts_.begin());
  // Places are reused, or a year of releases would leave a long list.
  found = std::ranges::find(counts_, 0, &TargetCount::instances);
  if (found == counts_.end()) found = counts_.emplace(found);
  *found = wanted;
  return index_of(found - counts_.begin());
}

void Targets::on_member_change(GroupId, MemberId id) {
  Note& note = notes_[id];
  const std::optional<TargetStatus> status = status_of(id, note);
  const bool was_registered = note.counted_in.has_value();
  const TargetStatus before = was_registered ? counts_[*note.counted_in].status : TargetStatus{};
  if (was_registered ? status == before : !status) return;
  ++revision_;
  if (note.counted_in) --counts_[*note.counted_in].instances;
  note.counted_in.reset();
  if (status) {
    const fleet::Cohort& cohort = group_.fleet.cohort_of(id);
    note.counted_in = place_of({cohort.labels.zone, cohort.labels.image, cohort.vcpus, *status});
    ++counts_[*note.counted_in].instances;
  }

  const Image& image = image_of(group_, id);
  const bool is_poor = image.error_rate > 0 || image.slowdown > 1 || status != TargetStatus::kWarm;
  const bool stops_serving = before != TargetStatus::kDown && status != TargetStatus::kWarm;
  if (was_registered ? stops_serving : is_poor) harm_ = group_.fleet[id].last_event;
}

void Targets::review_at(Time time, MemberId id) {
  if (time > group_.now())
    group_.world.scheduler.at<&Targets::review>(time, group_.turn(Phase::kCompletion), this, id);
}

void Targets::review(MemberId id) {
  if (!group_.fleet.contains(id)) return;
  on_member_change(group_.id, id);
  group_.changed.raise();
}

}  // namespace fleetsim::traffic
