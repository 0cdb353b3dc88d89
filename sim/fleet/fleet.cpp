#include "sim/fleet/fleet.h"

#include <algorithm>
#include <tuple>

namespace fleetsim::fleet {
namespace {

/// The families of sums that a member can be in, a bit for each.
enum Sums : std::uint16_t {
  kStoppedSums = 1,
  kTotalSums = 2,
  kCommittedSums = 4,
  kStableSums = 8,
  kInServiceSums = 16,
  kCandidateSums = 32,
  kServingSums = 64,
  kHeldSums = 128,
  /// Not a sum, but its cohort's list of members by age.
  kListedByAge = 256,
};

constexpr auto kSumsOfState = [] {
  std::array<std::uint16_t, kCountOf<State>> sums{};
  for (std::size_t index = 0; index < sums.size(); ++index) {
    const auto state = static_cast<State>(index);
    if (is_warmed(state)) continue;
    if (state != State::kTerminated)
      sums[index] = state == State::kStopped ? kStoppedSums : kTotalSums;
    if (is_committed(state)) sums[index] |= kCommittedSums;
    if (is_stable(state)) sums[index] |= kStableSums;
    if (is_serving(state)) sums[index] |= kInServiceSums | kServingSums;
    if (state == State::kInService) sums[index] |= kCandidateSums | kListedByAge;
    if (state == State::kRemovingWait) sums[index] |= kHeldSums;
  }
  return sums;
}();

Tally empty_tally(const CloudSpec& cloud) {
  return {.by_zone = Table<ZoneId, int>(cloud.zones.size()),
          .spot_by_type = Table<TypeId, int>(cloud.types.size())};
}

[[gnu::always_inline]] inline void count_placement(Tally& tally, const Cohort& cohort, int weight) {
  tally.by_zone[cohort.labels.zone] += weight;
  if (cohort.attached) {
    tally.attached += weight;
    return;
  }
  tally.created_by_market[index_of(cohort.labels.market)] += weight;
  if (cohort.labels.market == Market::kSpot) tally.spot_by_type[cohort.labels.type] += weight;
}

}  // namespace

Fleet::Fleet(cloud::World& world, bool counts_standby)
    : world_(world), tally_(empty_tally(world.scenario.cloud)), sums_of_state_(kSumsOfState) {
  if (!counts_standby) sums_of_state_[index_of(State::kStandby)] = kTotalSums;
}

inline unsigned Fleet::sums_of(const Member& member) const {
  const unsigned sums =
      sums_of_state_[index_of(member.state)] & ~(unsigned{member.busy} * kCandidateSums);
  const bool serves = member.health == Health::kHealthy && !member.offline && !member.initializing;
  return serves ? sums : sums & ~unsigned{kServingSums};
}

CohortId Fleet::find_or_add_cohort(const Profile& labels, LaunchSourceId source, bool attached) {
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

[[gnu::always_inline]] inline void Fleet::count_in(Tally& tally, unsigned sums, Labels member,
                                                   const Cohort& cohort, int sign) {
  const int weight = sign * cohort.labels.weight;
  if ((sums & kStoppedSums) != 0) tally.stopped += weight;
  if ((sums & kTotalSums) != 0) tally.total += weight;
  if ((sums & kHeldSums) != 0) tally.held_by_hooks += weight;
  if ((sums & kCommittedSums) != 0) {
    tally.committed += weight;
    tally.starting += weight;
    if (member.role == Role::kOutgoing) {
      tally.outgoing += weight;
    } else {
      count_placement(tally, cohort, weight);
    }
    if (member.role == Role::kRegular) tally.regular_committed += weight;
  }
  if ((sums & kStableSums) != 0) {
    tally.starting -= weight;  // Starting is committed but not stable.
    if (member.role == Role::kRegular) tally.regular_stable += weight;
    if (member.warming) tally.warming += weight;
  }
  if ((sums & kInServiceSums) != 0) {
    if (member.role != Role::kOutgoing) tally.in_service += weight;
    if (cohort.labels.refreshed) tally.refreshed_in_service += weight;
  }
  if ((sums & kServingSums) != 0) {
    tally.serving += weight;
    if (member.warming) tally.serving_warming += weight;
    tally.serving_instances += sign;
  }
}

[[gnu::always_inline]] inline void Fleet::count(unsigned sums, Labels member, int sign) {
  Cohort& cohort = cohorts_[member.cohort];
  if ((sums & kCommittedSums) != 0) cohort.committed += sign;
  if ((sums & kInServiceSums) != 0 && member.role == Role::kRegular) cohort.settled += sign;
  if ((sums & kCandidateSums) != 0 && member.role == Role::kRegular) cohort.candidates += sign;
  count_in(tally_, sums, member, cohort, sign);
}

void Fleet::withdraw(Member& member, CohortId cohort, Role role, bool warming) {
  count(member.counted_in, {cohort, role, warming}, -1);
  member.counted_in &= kListedByAge;
  if (member.counted_in == 0 || member.cohort == cohort) return;
  unlink(member, cohorts_[cohort]);
  member.counted_in = 0;
}

[[gnu::always_inline]] inline void Fleet::move(MemberId id, Member& member, unsigned from,
                                               unsigned to) {
  const unsigned left = from & ~to;
  const unsigned entered = to & ~from;
  if (left != 0) count(left, labels_of(member), -1);
  if (entered != 0) count(entered, labels_of(member), 1);
  if ((left & kListedByAge) != 0) unlink(member, cohorts_[member.cohort]);
  if ((entered & kListedByAge) != 0) link(id, member);
}

void Fleet::move_unusually(MemberId id, Member& member, unsigned from, unsigned to) {
  move(id, member, from, to);
  if (member.batch_changes != nullptr) member.batch_changes->add(member.place_in_batch);
}

void Fleet::count_anew(MemberId id, Member& member) {
  const unsigned sums = sums_of(member);
  const unsigned before = std::exchange(member.counted_in, static_cast<std::uint16_t>(sums));
  if (member.batch_changes != nullptr) return move_unusually(id, member, before, sums);
  // The steps of an ordinary life are spelt out, so that the compiler works out their sums.
  constexpr unsigned kStarting = kSumsOfState[index_of(State::kPending)];
  constexpr unsigned kServing = kSumsOfState[index_of(State::kInService)];
  constexpr unsigned kLost = kServing & ~unsigned{kServingSums};
  constexpr unsigned kLeaving = kSumsOfState[index_of(State::kRemoving)];
  if (before == 0 && sums == kStarting) return move(id, member, 0, kStarting);
  if (before == kStarting && sums == kServing) return move(id, member, kStarting, kServing);
  if (before == kServing && sums == kLost) return move(id, member, kServing, kLost);
  if (before == kLost && sums == kLeaving) return move(id, member, kLost, kLeaving);
  if (before == kLeaving && sums == 0) return move(id, member, kLeaving, 0);
  move_unusually(id, member, before, sums);
}

inline void Fleet::link(MemberId id, Member& member) {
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

inline void Fleet::unlink(Member& member, Cohort& cohort) {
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
  for (const MemberId id : members_.ids()) {
    count_in(tally, sums_of(members_[id]), labels_of(members_[id]), cohort_of(id), 1);
  }
  return tally;
}

}  // namespace fleetsim::fleet
