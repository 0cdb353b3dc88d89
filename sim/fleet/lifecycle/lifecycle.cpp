// What happens to a member between its coming and its going.
#include "sim/fleet/lifecycle/lifecycle.h"

#include "sim/fleet/lifecycle/lifecycle_steps.h"

namespace fleetsim {

// ---- Changes on request

void Lifecycle::set_state(MemberId id, State state, EventId cause) {
  group_.fleet.notes(id).reason = Reason::kManual;
  enter(id, state, cause);
}

void Lifecycle::set_offline(MemberId id, bool offline, Reason reason, EventId cause) {
  group_.fleet.notes(id).reason = reason;
  change(id, cause, [offline](Member& member) { member.offline = offline; });
}

void Lifecycle::renew(MemberId id, std::optional<ImageId> image, EventId cause) {
  relabel(id, true, group_.fleet.weight_of(id), image);
  if (!image) return;
  const double fails = 1 - (1 - image_of(id).failure_rate) * (1 - image_of(id).broken_rate);
  const bool works =
      group_.fleet[id].random_key.of("renewal").of(index_of(*image)).fraction() >= fails;
  const Health health = works ? Health::kHealthy : Health::kBroken;
  if (!works && group_.fleet[id].health != health) ailing_.add(id, health);
  group_.fleet.notes(id).reason = Reason::kRollout;
  change(id, cause, [health](Member& member) { member.health = health; });
}

void Lifecycle::relabel(MemberId id, bool refreshed, int weight, std::optional<ImageId> image) {
  Fleet& fleet = group_.fleet;
  const Cohort from = fleet.cohort_of(id);
  Profile labels = from.labels;
  labels.refreshed = refreshed;
  labels.weight = weight;
  labels.image = image.value_or(labels.image);
  if (labels == from.labels) return;
  const CohortId to = fleet.find_or_add_cohort(labels, from.source, from.attached);
  fleet.update(id, [to](Member& member) { member.cohort = to; });
  const ProfileId profile = fleet.cohorts()[to].profile;
  group_.world.journal.meter().relabel(from.profile, profile, fleet[id].true_state());
  if (fleet[id].health != Health::kReclaimed) group_.cloud.relabel(fleet[id].machine, profile);
}

// ---- Losses

bool Lifecycle::has_remedy() const {
  const GroupSettings& settings = group_.settings;
  return settings.spot_remedy && settings.splits_markets() &&
         (settings.policy == ZonePolicy::kCostOptimized ||
          group_.assume.flag(Assumption::kRemedyUnderComposable));
}

void Lifecycle::on_notice(std::uint64_t tag, EventId notice) {
  group_.fleet.notes(MemberId{tag}).under_notice = true;
  if (!has_remedy()) return;
  notices_.emplace_back(MemberId{tag}, notice);
  has_fresh_notice_ = true;
  group_.listener.on_change();
}

void Lifecycle::on_reclaimed(std::uint64_t tag, EventId reclaim) {
  const MemberId id{tag};
  lose(id, Health::kReclaimed, reclaim);
  if (!group_.fleet.contains(id)) return;
  const Member& member = group_.fleet[id];
  // One that has been replaced goes even if it is Protected: nothing else would ever remove it.
  const bool is_replaced = member.role == Role::kOutgoing && is_stable(member.state);
  if (is_replaced ||
      (member.state == State::kInService &&
       group_.assume.is(Assumption::kReclaimDetection, ReclaimDetection::kImmediate))) {
    remove(id, {.reason = Reason::kReclaim, .cause = member.last_event});
  }
}

void Lifecycle::lose(MemberId id, Health health, EventId cause) {
  if (!group_.fleet.contains(id)) return;
  Member& member = group_.fleet.notes(id);
  if (member.health >= health) return;
  if (is_starting(member.state)) {
    member.health = health;
    fail_start(id, Failure::kLost, cause);
    return;
  }
  if (member.health < Health::kDead) ailing_.add(id, health);
  if (health == Health::kDead) group_.cloud.fail(member.machine);
  if (is_stable(member.state)) {
    member.reason = health == Health::kReclaimed ? Reason::kReclaim : Reason::kHealth;
  }
  change(id, cause, [health](Member& lost) { lost.health = health; });
}

}  // namespace fleetsim
