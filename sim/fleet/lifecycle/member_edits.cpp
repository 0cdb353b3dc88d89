#include "sim/fleet/lifecycle/member_edits.h"

#include "sim/fleet/lifecycle/member_facts.h"

namespace fleetsim::fleet {

void MemberEdits::set_state(MemberId id, State state, EventId cause) {
  group_.fleet.notes(id).reason = Reason::kManual;
  states_.enter(id, state, cause);
}

void MemberEdits::set_offline(MemberId id, bool offline, Reason reason, EventId cause) {
  group_.fleet.notes(id).reason = reason;
  states_.change(id, cause, [offline](Member& member) { member.offline = offline; });
}

void MemberEdits::relabel(MemberId id, bool refreshed, int weight, std::optional<ImageId> image) {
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
  group_.world.journal.meter().update(Relabelled{from.profile, profile, fleet[id].true_state()});
  if (fleet[id].health != Health::kReclaimed) group_.cloud.relabel(fleet[id].machine, profile);
}

void MemberEdits::reweigh() {
  if (!group_.active_source()) return;
  const Configuration& active = group_.sources[*group_.active_source()].configuration;
  const auto weight_now = [&](const Cohort& cohort) {
    const Configuration& own = cohort.labels.configuration == active.id
                                   ? active
                                   : group_.sources[cohort.source].configuration;
    const auto choice = std::ranges::find(own.types, cohort.labels.type, &TypeChoice::type);
    return cohort.attached || choice == own.types.end() ? cohort.labels.weight
                                                        : choice->weight.value_or(1);
  };
  // Most changes touch no weight, and those should not walk the fleet.
  if (std::ranges::all_of(group_.fleet.cohorts(), [&](const Cohort& cohort) {
        return weight_now(cohort) == cohort.labels.weight;
      })) {
    return;
  }
  for (const MemberId id : group_.fleet.oldest_first()) {
    const Cohort& cohort = group_.fleet.cohort_of(id);
    relabel(id, cohort.labels.refreshed, weight_now(cohort));
  }
}

void MemberEdits::begin_generation() {
  group_.sources.mark_refreshed_only(group_.launch_source());
  for (const MemberId id : group_.fleet.oldest_first())
    relabel(id, false, group_.fleet.weight_of(id));
}

void MemberEdits::renew(MemberId id, std::optional<ImageId> image, EventId cause) {
  relabel(id, true, group_.fleet.weight_of(id), image);
  if (!image) return;
  const double fails =
      1 - (1 - image_of(group_, id).failure_rate) * (1 - image_of(group_, id).broken_rate);
  const bool works =
      group_.fleet[id].random_key.of("renewal").of(index_of(*image)).fraction() >= fails;
  const Health health = works ? Health::kHealthy : Health::kBroken;
  if (!works && group_.fleet[id].health != health) unhealthy_.add(id, health);
  group_.fleet.notes(id).reason = Reason::kRollout;
  states_.change(id, cause, [health](Member& member) { member.health = health; });
  if (image_of(group_, id).crash_after) losses_.plan_crash(id, group_.now());
}

}  // namespace fleetsim::fleet
