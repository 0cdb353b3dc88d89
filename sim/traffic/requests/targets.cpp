#include "sim/traffic/requests/targets.h"

#include <algorithm>

#include "sim/fleet/lifecycle/member_facts.h"

namespace fleetsim::traffic {

using fleet::MemberId;

/// A slow start's straight line is followed in this many steps, each at its midpoint.
constexpr int kRampSteps = 5;

void Targets::begin_slow_start(MemberId id, Note& note) {
  const std::optional<BalancerSpec>& balancer = present(group_.spec.load).balancer;
  if (!balancer || balancer->slow_start == Duration{}) return;
  const auto has_full_share = [](const TargetCount& each) {
    return each.instances > 0 && each.ramp == 1 && each.status != TargetStatus::kDown;
  };
  const Time now = group_.now();
  if (std::ranges::none_of(counts_, has_full_share)) alone_at_ = now;
  if (alone_at_ == now) return;
  note.ramp_ends = now + balancer->slow_start;
  for (int step = 1; step <= kRampSteps; ++step)
    review_at(now + balancer->slow_start * step / kRampSteps, id);
}

double Targets::ramp_of(const Note& note) const {
  if (group_.now() >= note.ramp_ends) return 1;
  const Duration length = present(present(group_.spec.load).balancer).slow_start;
  const auto step = (length - (note.ramp_ends - group_.now())) * kRampSteps / length;
  return (static_cast<double>(step) + 0.5) / kRampSteps;
}

std::optional<TargetCount> Targets::standing_of(MemberId id, Note& note) {
  const fleet::Member& member = group_.fleet[id];
  if (!is_serving(member.true_state())) return standing_when_down(id, note);
  if (std::exchange(note.joined, member.joined) != member.joined) {
    // One that is there at time 0 without an age is taken to be warm.
    const bool is_old = member.reason == Reason::kInitial && member.joined == Time{};
    note.cold_until = is_old ? Time{} : member.joined + image_of(group_, id).warm_up.length;
    review_at(note.cold_until, id);
    if (group_.now() > Time{}) begin_slow_start(id, note);
  }
  return TargetCount{
      .status = group_.now() < note.cold_until ? TargetStatus::kCold : TargetStatus::kWarm,
      .ramp = ramp_of(note)};
}

std::optional<TargetCount> Targets::standing_when_down(MemberId id, Note& note) {
  const fleet::Member& member = group_.fleet[id];
  const Time now = group_.now();
  const std::optional<BalancerSpec>& balancer = present(group_.spec.load).balancer;
  const bool is_there =
      is_serving(member.state) || is_any_of(member.state, State::kRemovingWait, State::kRemoving);
  if (!balancer || !is_there || member.health == fleet::Health::kHealthy) return std::nullopt;
  if (!note.counted_in) {
    if (!is_serving(member.state)) return std::nullopt;
    // A balancer admits a broken instance only if its check cannot see the fault.
    note.ejected_at = balancer->eject_after == kNever ? kNever : now;
  } else if (counts_[*note.counted_in].status != TargetStatus::kDown) {
    note.ejected_at = now + (balancer->eject_after ? *balancer->eject_after
                                                   : group_.assume.time(Assumption::kEjectAfter));
    review_at(note.ejected_at, id);
  }
  const bool is_ejected = now >= note.ejected_at;
  if (is_ejected && !(balancer->counts_ejected() && is_serving(member.state))) return std::nullopt;
  return TargetCount{.status = TargetStatus::kDown, .is_ejected = is_ejected};
}

std::size_t Targets::place_of(const TargetCount& wanted) {
  auto found = std::ranges::find_if(counts_, [&](const TargetCount& each) {
    return each.zone == wanted.zone && each.image == wanted.image && each.vcpus == wanted.vcpus &&
           each.stands_like(wanted);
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
  std::optional<TargetCount> standing = standing_of(id, note);
  const bool is_warm = standing && standing->status == TargetStatus::kWarm;
  const bool was_registered = note.counted_in.has_value();
  const TargetStatus before = was_registered ? counts_[*note.counted_in].status : TargetStatus{};
  if (was_registered ? standing && standing->stands_like(counts_[*note.counted_in]) : !standing)
    return;
  ++revision_;
  if (note.counted_in) --counts_[*note.counted_in].instances;
  note.counted_in.reset();
  if (standing) {
    const fleet::Cohort& cohort = group_.fleet.cohort_of(id);
    standing->zone = cohort.labels.zone;
    standing->image = cohort.labels.image;
    standing->vcpus = cohort.vcpus;
    note.counted_in = place_of(*standing);
    ++counts_[*note.counted_in].instances;
  }

  const Image& image = image_of(group_, id);
  const bool is_poor = image.error_rate > 0 || image.slowdown > 1 || !is_warm;
  const bool stops_serving = before != TargetStatus::kDown && !is_warm;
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
