#include "sim/providers/aws/drill/group_edits.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "sim/input/document/document.h"
#include "sim/providers/aws/spellings.h"

namespace fleetsim::aws {

using study::FixCandidate;

GroupEdits::GroupEdits(const study::FixTarget& target)
    : target_(target),
      template_(target.scenario.launch_templates[present(target.settings.launch_template)]),
      source_(present(template_.find(target.settings.template_version))),
      refresh_(study::own_refresh_of(*target.drill.input().given, target.drill.group())) {}

/// A `start_refresh` without preferences has those of the group's block.
std::string GroupEdits::refresh_path() const {
  const study::OwnRefresh& own = present(refresh_);
  if (options_of(*own.request).is_from_block) return target_.path + ".instance_refresh";
  return fmt::format("timeline.{}", index_of(present(own.entry)));
}

std::string GroupEdits::source_path() const {
  return input::path_to(source_.is_unversioned ? "launch_configurations" : "launch_templates",
                        template_.name);
}

int GroupEdits::version_number() const {
  return std::ranges::find(
             template_.versions, &source_,
             [](const LaunchTemplate::Version& version) { return &version.configuration; })
      ->number;
}

FixCandidate GroupEdits::overrides(const std::vector<std::string>& types,
                                   const std::vector<int>& weights) const {
  const OwnSettings& own = own_settings(target_.settings);
  if (source_.is_unversioned || own.has_requirements) return {};
  std::vector<std::string> entries;
  for (std::size_t index = 0; index < types.size(); ++index) {
    entries.push_back(fmt::format(
        R"({{"instance_type":{:?}{}}})", types[index],
        weights.empty() ? "" : fmt::format(R"(,"weighted_capacity":{})", weights[index])));
  }
  const std::string list = fmt::format("[{}]", fmt::join(entries, ","));
  if (own.mix) return target_.set("mixed_instances_policy.launch_template.override", list);

  std::string version = std::to_string(version_number());
  const TemplateVersion::Kind kind = target_.settings.template_version.kind;
  if (kind != TemplateVersion::Kind::kNumber)
    version = kind == TemplateVersion::Kind::kLatest ? "$Latest" : "$Default";
  FixCandidate policy =
      target_.set("launch_template", "null") +
      target_.set(
          "mixed_instances_policy.launch_template",
          fmt::format(
              R"({{"launch_template_specification":{{"id":{:?},"version":{:?}}},"override":{}}})",
              template_.name, version, list));
  // Under such a policy it is the group that asks for spot, and the template may not.
  if (!source_.is_spot()) return policy;
  return on_demand_source().back() + policy +
         distribution("on_demand_percentage_above_base_capacity", 0);
}

/// A version takes from its template whatever it does not say itself, so either may ask for spot.
study::FixCandidates GroupEdits::on_demand_source() const {
  if (source_.is_unversioned) return {FixCandidate::of(source_path() + ".spot_price", "null")};
  const FixCandidate whole = FixCandidate::of(source_path() + ".instance_market_options", "null");
  const FixCandidate version =
      FixCandidate::of(present(target_.launch_path()) + ".instance_market_options", "null");
  return {whole, version, whole + version};
}

FixCandidate GroupEdits::detailed_monitoring() const {
  return FixCandidate::of(source_.is_unversioned
                              ? source_path() + ".enable_monitoring"
                              : present(target_.launch_path()) + ".monitoring.enabled",
                          true);
}

FixCandidate GroupEdits::numbered_version() const {
  return target_.set(
      own_settings(target_.settings).mix
          ? "mixed_instances_policy.launch_template.launch_template_specification.version"
          : "launch_template.version",
      version_number());
}

FixCandidate GroupEdits::maintenance_policy(MaintenancePolicy policy) const {
  return target_.set("instance_maintenance_policy.min_healthy_percentage", policy.min_healthy) +
         target_.set("instance_maintenance_policy.max_healthy_percentage", policy.max_healthy);
}

FixCandidate GroupEdits::warm_pool(const WarmPoolSettings& pool) const {
  std::string fields = fmt::format(R"("pool_state":"{}")", name_of(pool.state));
  if (pool.min_size > 0) fields += fmt::format(R"(,"min_size":{})", pool.min_size);
  if (pool.prepared_capacity)
    fields += fmt::format(R"(,"max_group_prepared_capacity":{})", *pool.prepared_capacity);
  if (pool.reuses) fields += R"(,"instance_reuse_policy":{"reuse_on_scale_in":true})";
  return target_.set("warm_pool", "{" + fields + "}");
}

FixCandidate GroupEdits::health_check(HealthCheck check) const {
  if (!sees_broken_instances(check)) return target_.set("health_check_type", "EC2");
  const bool lacks_target_group = own_settings(target_.settings).target_groups.empty();
  return target_.set("health_check_type", "ELB") +
         (lacks_target_group ? target_.set("target_groups", R"({"new":{}})") : FixCandidate{});
}

FixCandidate GroupEdits::zone_balance(ZoneBalance balance) const {
  return target_.set("availability_zone_distribution.capacity_distribution_strategy",
                     balance == ZoneBalance::kStrict ? kBalancedOnlyName : kBestEffortName);
}

}  // namespace fleetsim::aws
