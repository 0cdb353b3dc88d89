#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "sim/providers/aws/refresh_options.h"
#include "sim/study/drill/faults.h"
#include "sim/study/drill/fixes/fix_target.h"

namespace fleetsim::aws {

/// Spells changes to one group as `--set` takes them. The same setting lies in different places,
/// according to what the group launches from and where its refresh is written.
class GroupEdits {
 public:
  explicit GroupEdits(const study::FixTarget& target);

  const Configuration& source() const { return source_; }
  /// Null if the group has no refresh of its own.
  const RefreshRequest* refresh() const { return refresh_ ? refresh_->request : nullptr; }
  /// What holds the `preferences` of that refresh.
  std::string refresh_path() const;

  study::FixCandidate preference(std::string_view field, const auto& value) const {
    return study::FixCandidate::of(fmt::format("{}.preferences.{}", refresh_path(), field), value);
  }
  /// The group has a mixed instances policy.
  study::FixCandidate distribution(std::string_view field, const auto& value) const {
    return target_.set(fmt::format("mixed_instances_policy.instances_distribution.{}", field),
                       value);
  }

  /// Lists these types under a mixed instances policy, and gives the group one if it has none.
  /// Empty if it cannot have one.
  study::FixCandidate overrides(const std::vector<std::string>& types,
                                const std::vector<int>& weights = {}) const;
  /// The ways to make the template or the launch configuration itself ask for on-demand instances.
  /// The last of them works wherever the request for spot is written.
  study::FixCandidates on_demand_source() const;
  study::FixCandidate detailed_monitoring() const;
  /// Refers to the version that the group launches by its number.
  study::FixCandidate numbered_version() const;
  study::FixCandidate maintenance_policy(MaintenancePolicy policy) const;
  study::FixCandidate warm_pool(const WarmPoolSettings& pool) const;
  study::FixCandidate health_check(HealthCheck check) const;
  study::FixCandidate zone_balance(ZoneBalance balance) const;

 private:
  std::string source_path() const;
  int version_number() const;

  const study::FixTarget& target_;
  const LaunchTemplate& template_;
  const Configuration& source_;
  std::optional<study::OwnRefresh> refresh_;
};

}  // namespace fleetsim::aws
