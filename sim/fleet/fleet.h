#pragma once

#include <array>
#include <vector>

#include "sim/fleet/member.h"

namespace fleetsim::fleet {

/// Sums over a group's members, in capacity units unless named otherwise.
struct Tally {
  // The service's view.
  int total = 0;  // Not Stopped, Terminated or in the warm pool.
  int stopped = 0;
  int starting = 0;
  int committed = 0;
  int outgoing = 0;       // Committed, but being replaced.
  int held_by_hooks = 0;  // In Removing:Wait.
  int regular_committed = 0;
  int regular_stable = 0;
  int in_service = 0;  // Without the outgoing.
  int refreshed_in_service = 0;
  int warming = 0;

  // What placement sees: committed, without the outgoing.
  Table<ZoneId, int> by_zone;
  std::array<int, kCountOf<Market>> created_by_market{};
  Table<TypeId, int> spot_by_type;
  int attached = 0;

  // What really serves.
  int serving = 0;
  int serving_warming = 0;
  int serving_instances = 0;

  int created(Market market) const { return created_by_market[index_of(market)]; }
  int created() const { return created(Market::kOnDemand) + created(Market::kSpot); }
  bool operator==(const Tally&) const = default;
};

/// A group's members and the one index of their counts. Every change goes through `update`.
class Fleet {
 public:
  Fleet(cloud::World& world, bool counts_standby);

  CohortId find_or_add_cohort(const Profile& labels, LaunchSourceId source, bool attached);
  const Table<CohortId, Cohort>& cohorts() const { return cohorts_; }
  const Cohort& cohort_of(MemberId id) const { return cohorts_[members_[id].cohort]; }
  int weight_of(MemberId id) const { return cohort_of(id).labels.weight; }

  /// A member that counts for nothing until it is given a state.
  MemberId add() {
    const MemberId id = members_.add();
    members_[id].ordinal = ++launch_count_;
    return id;
  }
  /// How many members there have ever been.
  int launch_count() const { return launch_count_; }
  void erase(MemberId id) { members_.erase(id); }
  bool contains(MemberId id) const { return members_.contains(id); }
  const Member& operator[](MemberId id) const { return members_[id]; }
  /// For the fields that no count depends on.
  Member& notes(MemberId id) { return members_[id]; }

  template <class Change>
  void update(MemberId id, Change change) {
    Member& member = members_[id];
    const CohortId cohort = member.cohort;
    const Role role = member.role;
    const bool warming = member.warming;
    change(member);
    if (member.cohort != cohort || member.role != role || member.warming != warming) [[unlikely]] {
      withdraw(member, cohort, role, warming);
    }
    count_anew(id, member);
  }
  void set_role(MemberId id, Role role) {
    update(id, [role](Member& member) { member.role = role; });
  }

  const Tally& tally() const { return tally_; }
  /// While an old instance is being replaced, it and its replacement are a pair, and neither counts
  /// as regular. The pair reserves the capacity that it stands for instead.
  void reserve(int capacity) { reserved_ += capacity; }
  int reserved() const { return reserved_; }
  /// The sizes that checks and rules see, in which a pair counts once.
  int committed_size() const { return tally_.regular_committed + reserved_; }
  int stable_size() const { return tally_.regular_stable + reserved_; }

  /// All members, oldest first. This walks the fleet, so it is for an operator's requests.
  std::vector<MemberId> oldest_first() const;
  /// Calls `visit` with each id and member, in no set order. That is far quicker than sorting them.
  template <class Visit>
  void for_each(Visit visit) const {
    members_.for_each(visit);
  }
  /// The counts worked out from scratch, to check the index against.
  Tally recount() const;

 private:
  /// What a member's share of a sum depends on. Its state and health say which sums it is in.
  struct Labels {
    CohortId cohort;
    Role role;
    bool warming;
  };

  static Labels labels_of(const Member& member) {
    return {member.cohort, member.role, member.warming};
  }
  unsigned sums_of(const Member& member) const;
  static void count_in(Tally& tally, unsigned sums, Labels member, const Cohort& cohort, int sign);
  void count(unsigned sums, Labels member, int sign);
  /// Takes the member out of every sum. The other arguments are the labels that it had until now.
  [[gnu::noinline]] void withdraw(Member& member, CohortId cohort, Role role, bool warming);
  /// Touches only the sums that the member has left or entered.
  [[gnu::noinline]] void count_anew(MemberId id, Member& member);
  void move(MemberId id, Member& member, unsigned from, unsigned to);
  /// `move` for any step but those of an ordinary life. It also tells the member's batch.
  [[gnu::noinline]] void move_unusually(MemberId id, Member& member, unsigned from, unsigned to);
  void link(MemberId id, Member& member);
  void unlink(Member& member, Cohort& cohort);

  cloud::World& world_;
  Slots<MemberId, Member> members_;
  Table<CohortId, Cohort> cohorts_;
  Tally tally_;
  std::array<std::uint16_t, kCountOf<State>> sums_of_state_;
  int reserved_ = 0;
  int launch_count_ = 0;
};

}  // namespace fleetsim::fleet
