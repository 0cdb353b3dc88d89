#pragma once

#include <optional>
#include <vector>

#include "sim/providers/aws/settings.h"

namespace fleetsim::aws {

enum class OnProtected : std::uint8_t { kWait, kIgnore, kRefresh };
constexpr auto names(OnProtected) { return words("Wait", "Ignore", "Refresh"); }

enum class OnStandby : std::uint8_t { kWait, kIgnore, kTerminate };
constexpr auto names(OnStandby) { return words("Wait", "Ignore", "Terminate"); }

struct HealthyPercentages {
  int min = 0;
  int max = 0;
  /// AWS-REF-6: whether it is the minimum that gives way in a small group.
  bool may_dip = false;
};

/// The part of a refresh request that only this service has. It travels in `RefreshRequest::own`.
struct RefreshOptions {
  /// With what is not given taken from the group.
  HealthyPercentages percentages_under(const OwnSettings& group) const {
    const MaintenancePolicy standard = group.maintenance.value_or(MaintenancePolicy{90, 100});
    const int min = min_healthy.value_or(standard.min_healthy);
    return {min, max_healthy.value_or(standard.max_healthy),
            !max_healthy && !group.maintenance && min < 100};
  }
  Duration warmup_under(const OwnSettings& group) const {
    return warmup.value_or(group.default_warmup.value_or(group.grace_period));
  }

  std::optional<int> min_healthy;
  std::optional<int> max_healthy;
  std::optional<Duration> warmup;
  bool auto_rollback = false;
  OnProtected on_protected = OnProtected::kWait;
  OnStandby on_standby = OnStandby::kWait;
  /// Positions among the group's alarms.
  std::vector<std::size_t> alarms;
  Duration bake_time{};
  /// Whether these are the preferences of the group's `instance_refresh` block.
  bool is_from_block = false;
  /// For a request whose target is a template, what makes the group's settings those of the target.
  Patch<GroupSettings> desired;
};

inline const RefreshOptions& options_of(const RefreshRequest& request) {
  return present(std::any_cast<RefreshOptions>(&request.own));
}

/// Fills in the shared members that follow from the options, for a group with these settings.
/// Returns the settings that the group will have if the refresh succeeds.
inline GroupSettings complete_request(RefreshRequest& request, GroupSettings settings) {
  const RefreshOptions& options = options_of(request);
  const HealthyPercentages percentages = options.percentages_under(own_settings(settings));
  request.min_healthy_percent = percentages.min;
  request.max_healthy_percent = percentages.max;
  options.desired.apply_to(settings);
  request.launch_template = settings.launch_template.value_or(TemplateId{});
  request.version = settings.template_version;
  request.overrides = settings.template_overrides;
  return settings;
}

}  // namespace fleetsim::aws
