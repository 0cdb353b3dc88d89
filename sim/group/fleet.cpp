#include "sim/group/fleet.h"

#include <algorithm>
#include <tuple>

namespace fleetsim {
namespace {

Tally empty_tally(const CloudSpec& cloud) {
  return {.by_zone = Table<ZoneId, int>(cloud.zones.size()),
          .spot_by_type = Table<TypeId, int>(cloud.types.size())};
}

void count_placement(Tally& tally, const Cohort& cohort, int weight) {
  tally.by_zone[cohort.labels.zone] += weight;
  if (cohort.attached) {
    tally.attached += weight;
    return;
  }
  tally.created_by_market[index_of(cohort.labels.market)] += weight;
  if (cohort.labels.market == Market::kSpot) tally.spot_by_type[cohort.labels.type] += weight;
}

void count_in(Tally& tally, const Member& member, const Cohort& cohort, int sign) {
  const int weight = sign * cohort.labels.weight;
  (member.state == State::kStopped ? tally.stopped : tally.total) += weight;
  if (!is_committed(member.state)) return;

  tally.committed += weight;
  if (member.role != Role::kOutgoing) count_placement(tally, cohort, weight);
  if (member.role == Role::kRegular) tally.regular_committed += weight;
  if (is_starting(member.state)) {
    tally.starting += weight;
    return;
  }
  if (member.role == Role::kRegular) tally.regular_stable += weight;
  if (member.warming) tally.warming += weight;
  if (!is_serving(member.state)) return;

  if (member.role != Role::kOutgoing) tally.in_service += weight;
  if (cohort.labels.refreshed) tally.refreshed_in_service += weight;
  if (member.health != Health::kHealthy || member.offline) return;

  tally.serving += weight;
  if (member.warming) tally.serving_warming += weight;
  tally.serving_instances += sign;
  tally.serving_vcpus += sign * cohort.vcpus;
}

}  // namespace

Fleet::Fleet(World& world) : world_(world), tally_(empty_tally(world.scenario.cloud)) {}

CohortId Fleet::find_or_add_cohort(const Profile& labels, SourceId source, bool attached) {
  for (const CohortId id : cohorts_.ids()) {
    const Cohort& cohort = cohorts_[id];
    if (cohort.labels == labels && cohort.source == source && cohort.attached == attached)
      return id;
  }
  const CloudSpec& cloud = world_.scenario.cloud;
  return cohorts_.add({.labels = labels,
                       .source = source,
                       .attached = attached,
                       .profile = world_.journal.add_profile(labels),
                       .pool = cloud.pool_of(labels.zone, labels.type, labels.market),
                       .vcpus = cloud.types[labels.type].vcpus});
}

void Fleet::count(const Member& member, int sign) {
  if (member.state == State::kTerminated) return;
  Cohort& cohort = cohorts_[member.cohort];
  if (is_committed(member.state)) cohort.committed += sign;
  if (member.is_candidate()) cohort.candidates += sign;
  count_in(tally_, member, cohort, sign);
}

void Fleet::link(MemberId id) {
  Member& member = members_[id];
  Cohort& cohort = cohorts_[member.cohort];
  // A member that has just joined goes straight to the end; only a returning one walks.
  member.newer = {};
  member.older = cohort.newest;
  while (member.older != MemberId{} && members_[member.older].joined > member.joined) {
    member.newer = member.older;
    member.older = members_[member.older].older;
  }
  (member.older == MemberId{} ? cohort.oldest : members_[member.older].newer) = id;
  (member.newer == MemberId{} ? cohort.newest : members_[member.newer].older) = id;
}

void Fleet::unlink(Member& member, Cohort& cohort) {
  (member.older == MemberId{} ? cohort.oldest : members_[member.older].newer) = member.newer;
  (member.newer == MemberId{} ? cohort.newest : members_[member.newer].older) = member.older;
}

std::vector<MemberId> Fleet::oldest_first() const {
  std::vector<MemberId> ids = members_.ids();
  std::ranges::sort(
      ids, {}, [&](MemberId id) { return std::tuple(members_[id].joined, members_[id].ordinal); });
  return ids;
}

Tally Fleet::recount() const {
  Tally tally = empty_tally(world_.scenario.cloud);
  for (const MemberId id : members_.ids()) count_in(tally, members_[id], cohort_of(id), 1);
  return tally;
}

}  // namespace fleetsim
