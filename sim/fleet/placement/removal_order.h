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
};

/// A provider's rules for which instances go first.
class RemovalRules {
 public:
  virtual ~RemovalRules() = default;
  virtual void narrow(RemovalCandidates& cohorts, int final_size) const = 0;
  /// How the members of one cohort are ordered; none if their age does not matter.
  virtual std::optional<AgeOrder> age_order() const = 0;
};

/// Picks the instances of one scale-in: the rules narrow the candidates, and chance breaks the last
/// tie. No member may join between two picks.
class RemovalOrder {
 public:
  RemovalOrder(const Group& group, const RemovalRules& rules)
      : group_(group), rules_(rules), age_order_(rules.age_order()) {}

  /// None if there is no candidate. The caller removes each pick before asking for the next.
  std::optional<MemberId> next(const RemovalQuery& query);

 private:
  MemberId first_of(const Cohort& cohort);
  bool wins_tie(MemberId a, MemberId b) const;

  const Group& group_;
  const RemovalRules& rules_;
  std::optional<AgeOrder> age_order_;
  /// For each cohort, a heap of the candidates that the rules do not tell apart. A whole fleet can
  /// be of one age, and must not be walked for each pick.
  std::map<ProfileId, std::vector<MemberId>> tied_;
};

}  // namespace fleetsim::fleet
