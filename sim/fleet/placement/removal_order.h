#pragma once

#include <map>
#include <optional>
#include <vector>

#include "sim/fleet/group_state.h"

namespace fleetsim {

inline constexpr ZoneSet kAllZones = ~ZoneSet{};

struct RemovalQuery {
  /// The size that the group is heading for, which sets the on-demand share.
  int final_size = 0;
  int weight_max = kUnlimited;
  ZoneSet zones = kAllZones;
  /// Only instances that the group launched into this market.
  std::optional<Market> market;
};

/// Picks the instances of one scale-in: filters narrow the candidates by zone policy, then by each
/// removal policy, and a lot breaks the last tie. No member may join between two picks.
class RemovalOrder {
 public:
  explicit RemovalOrder(const GroupState& group);

  /// None if there is no candidate. The caller removes each pick before asking for the next.
  std::optional<MemberId> next(const RemovalQuery& query);

 private:
  void keep_by_removal_policies(std::vector<const Cohort*>& cohorts) const;
  /// The cohort's next member in the order of age.
  MemberId step_from(MemberId id) const;
  MemberId first_by_age(const Cohort& cohort) const;
  MemberId first_by_lot(const Cohort& cohort);
  bool goes_before(MemberId a, MemberId b) const;

  const GroupState& group_;
  /// The first policy that goes by age; a second would find only ties.
  std::optional<RemovalPolicy> by_age_;
  /// For each cohort, a heap of the candidates that only the lot tells apart. A whole fleet can be
  /// of one age, and must not be walked for each pick.
  std::map<ProfileId, std::vector<MemberId>> tied_;
};

inline std::optional<MemberId> pick_removal(const GroupState& group, const RemovalQuery& query) {
  return RemovalOrder(group).next(query);
}

}  // namespace fleetsim
