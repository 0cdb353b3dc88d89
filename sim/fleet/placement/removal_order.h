#pragma once

#include <map>
#include <optional>
#include <vector>

#include "sim/fleet/placement/removal_filters.h"

namespace fleetsim::fleet {

struct RemovalQuery {
  /// The size that the group is heading for, which sets the on-demand share.
  int final_size = 0;
  int weight_max = kUnlimited;
  ZoneSet zones = kAllZones;
  /// Only instances that the group launched into this market.
  std::optional<Market> market;
  /// Whether attached instances of that market will do too.
  bool or_attached = false;
  /// Only instances that have the label `refreshed`, or that lack it.
  std::optional<bool> refreshed;
};

/// A provider's rules for which instances go first.
class RemovalRules {
 public:
  virtual ~RemovalRules() = default;
  virtual void narrow(RemovalCandidates& cohorts, int final_size) const = 0;
  /// How the members of one cohort are ordered; none if their age does not matter.
  virtual std::optional<AgeOrder> age_order() const = 0;
  /// Under `kEndOfHourFirst`, the filters that come after it.
  virtual void narrow_ties(RemovalCandidates&) const {}
};

/// Picks the instances of one scale-in: the rules narrow the candidates, and chance breaks the last
/// tie. A member that joins between two picks comes after the rest of its cohort.
class RemovalOrder {
 public:
  RemovalOrder(const Group& group, const RemovalRules& rules)
      : group_(group), rules_(rules), age_order_(rules.age_order()), began_(group.now()) {}

  /// None if there is no candidate. The caller removes each pick before asking for the next.
  std::optional<MemberId> next(const RemovalQuery& query);

 private:
  /// The least goes first.
  struct Ranked {
    Duration rank;
    std::uint64_t tie_break;
    MemberId id;
    auto operator<=>(const Ranked&) const = default;
  };

  MemberId first_of(const Cohort& cohort);
  Duration into_hour(MemberId id) const;
  std::uint64_t tie_break_of(MemberId id) const;

  const Group& group_;
  const RemovalRules& rules_;
  std::optional<AgeOrder> age_order_;
  Time began_;
  /// For each cohort, a heap of the candidates that the rules do not tell apart. A whole fleet can
  /// be of one age, and must not be walked for each pick.
  std::map<ProfileId, std::vector<Ranked>> tied_;
};

}  // namespace fleetsim::fleet
