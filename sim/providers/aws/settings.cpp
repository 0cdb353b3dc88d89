#include "sim/providers/aws/settings.h"

#include <algorithm>

#include "sim/providers/aws/refusals.h"

namespace fleetsim::aws {

Duration OwnSettings::time_to_fail() const {
  const auto quickest = std::ranges::min_element(target_groups, {}, &TargetGroup::time_to_fail);
  return quickest != target_groups.end() ? quickest->time_to_fail() : TargetGroup().time_to_fail();
}

void edit_own(GroupSettings& settings, const std::function<void(OwnSettings&)>& edit) {
  if (!settings.own.has_value()) settings.own = OwnSettings();
  auto& own = std::any_cast<OwnSettings&>(settings.own);
  edit(own);
  settings.mixes_in_spot = own.mix && own.mix->percentage < 100;
  settings.deregistration_delay.reset();
  for (const TargetGroup& group : own.target_groups)
    settings.deregistration_delay =
        std::max(settings.deregistration_delay.value_or(Duration{}), group.deregistration_delay);
}

std::optional<Refusal> refuse_settings(const ScenarioSpec& scenario,
                                       const GroupSettings& settings) {
  if (!settings.has_valid_sizes()) return refusal::kBadSizes;
  const Configuration* version =
      scenario.launch_templates[present(settings.launch_template)].find(settings.template_version);
  if (version == nullptr) return refusal::kNoSuchVersion;
  const OwnSettings& own = own_settings(settings);
  if (own.mix && version->is_spot()) return refusal::kSpotTemplateInMix;
  const bool has_weights =
      !settings.template_overrides.empty() && settings.template_overrides.front().weight;
  if (own.warm_pool && (has_weights || settings.mixes_in_spot || version->is_spot()))
    return refusal::kWarmPoolWithSpot;
  return std::nullopt;
}

bool launch_alike(const GroupSettings& one, const GroupSettings& other) {
  return one.launch_template == other.launch_template &&
         one.template_version == other.template_version &&
         one.template_overrides == other.template_overrides &&
         own_settings(one).mix == own_settings(other).mix;
}

bool changes_a_trigger(const GroupSettings& before, const GroupSettings& after) {
  return std::ranges::any_of(own_settings(after).refresh_triggers, [&](const std::string& name) {
    // Scaling moves the sizes, and Terraform compares them with the live group's.
    if (name == "desired_capacity") return before.desired != after.desired;
    if (name == "min_size") return before.min_size != after.min_size;
    if (name == "max_size") return before.max_size != after.max_size;
    const auto value_in = [&](const GroupSettings& settings) {
      const auto found = own_settings(settings).written.find(name);
      return found != own_settings(settings).written.end() ? found->second : std::string();
    };
    return value_in(before) != value_in(after);
  });
}

}  // namespace fleetsim::aws
