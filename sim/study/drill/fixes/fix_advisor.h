#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/study/drill/faults.h"
#include "sim/study/drill/fixes/fix_target.h"

namespace fleetsim::study {

/// How a provider's scenarios spell the settings that the shared fixes change. Unless its comment
/// says otherwise, each is a path from the group.
struct FixFields {
  struct Sizes {
    std::string_view min;
    std::string_view max;
    std::string_view desired;
  };

  Sizes group_sizes;
  /// The bounds are those of a pool that is autoscaled.
  Sizes pool_sizes;
  std::string_view subnets;
  /// The path from the scenario at which subnets are declared, and a name for an invented one.
  std::string_view subnet_table;
  std::string_view spare_subnet;
  std::string_view suspended_processes;
  /// The rules by name, and the path from a tracking rule to its target.
  std::string_view rules;
  std::string_view tracking_target;
  /// The hooks by name, and the path from a hook to its timeout in seconds.
  std::string_view hooks;
  std::string_view hook_timeout;
  /// Paths from a group's own refresh, and the unit in which the pause is written.
  std::string_view min_healthy_percent;
  std::string_view max_healthy_percent;
  std::string_view checkpoint_pause;
  Duration checkpoint_pause_unit{};
};

/// The fixes that only a provider knows. The shared search (fix_candidates.h) decides when to ask
/// for each. Lists have the smaller changes first, and may hold empty candidates. A candidate need
/// not be valid for the scenario, since it is loaded and run before anyone sees it.
class FixAdvisor {
 public:
  virtual ~FixAdvisor() = default;

  virtual const FixFields& fields() const = 0;

  /// Each of the provider's settings that a plan changes, back at its value in `before`. The sizes,
  /// the subnets and the tracking targets are undone by the shared search.
  virtual FixCandidates undo_plan(const FixTarget& target, const GroupDrill& before) const = 0;
  /// Spreads a group over its zones. It is asked only of one that is not balanced.
  virtual FixCandidate balance_zones(const FixTarget& target) const = 0;
  /// Lets a strictly balanced group launch elsewhere when one zone fails.
  virtual FixCandidate relax_balance(const FixTarget& target) const = 0;
  virtual FixCandidates rely_less_on_spot(const FixTarget& target) const = 0;
  /// The ways to give the group this health check, with whatever else it needs.
  virtual FixCandidates check_health_by(const FixTarget& target, HealthCheck check) const = 0;
  /// Whatever else the service offers against the fault.
  virtual FixCandidates further_fixes(const FixTarget&, DrillFault) const { return {}; }
  /// Where the pace of the group's own refresh is written.
  virtual std::string path_of(const FixTarget&, const OwnRefresh& refresh) const {
    return fmt::format("timeline.{}", index_of(present(refresh.entry)));
  }

  /// Whether an image that runs on one type runs on the other.
  virtual bool have_same_architecture(const InstanceType& one, const InstanceType& other) const = 0;
  /// Widely sold types that can stand in for this one, the best first.
  virtual std::vector<std::string> standard_types_like(const InstanceType& type) const = 0;
  /// Makes the group launch these types, in this order. It has something to launch from.
  virtual FixCandidate launch_types(const FixTarget& target,
                                    const std::vector<std::string>& types) const = 0;

  /// What else follows in the real service when a group changes like this; may be empty.
  virtual std::string caveat(const GroupSpec& without, const GroupSpec& with) const = 0;
};

}  // namespace fleetsim::study
