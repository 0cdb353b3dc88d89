// A scaling group's own arguments.

#include <fmt/core.h>

#include <algorithm>
#include <boost/crc.hpp>

#include "sim/input/scenario/readers.h"
#include "sim/providers/alibaba/assumptions.h"
#include "sim/providers/alibaba/settings.h"

namespace fleetsim {
namespace {

using Settings = GroupSettings;

/// Terraform's provider sends a set in the order of these texts (TF-4).
std::string provider_hash(const std::string& id) {
  const std::string bytes = id + ";";
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return std::to_string(crc.checksum());
}

/// Copies the fields that are given into a patch.
class SettingsReader {
 public:
  SettingsReader(Context& context, const Node& node, const GroupSpec& group)
      : context_(context), node_(node), group_(group) {}

  Patch<Settings> read() {
    copy("min_size", &Settings::min_size);
    copy("max_size", &Settings::max_size);
    if (const Node* desired = node_.get("desired_capacity")) {
      patch_.set(&Settings::desired,
                 desired->is_null() ? std::nullopt : std::optional(desired->as<int>()));
    }
    copy("default_cooldown", &Settings::default_cooldown);
    read_zones();
    read_health();
    read_source();
    read_load_balancers();
    // A container group is always PRIORITY, releases, and removes the oldest.
    if (group_.containers) {
      set_own(patch_, &OwnSettings::removal_policies,
              std::vector{RemovalPolicy::kOldestConfiguration, RemovalPolicy::kOldestInstance});
      accept_if_same("multi_az_policy", name_of(ZonePolicy::kPriority));
      accept_if_same("scaling_policy", name_of(ReclaimMode::kRelease));
    } else {
      read_placement();
      read_mix();
      read_removal();
    }
    return std::move(patch_);
  }

 private:
  template <class Value>
  void copy(std::string_view name, Value Settings::*member) {
    if (const Node* field = node_.get(name)) patch_.set(member, field->as<Value>());
  }
  template <class Value>
  void copy(std::string_view name, Value OwnSettings::*member) {
    if (const Node* field = node_.get(name)) set_own(patch_, member, field->as<Value>());
  }
  template <class Value>
  void copy(std::string_view name, std::optional<Value> OwnSettings::*member) {
    if (const Node* field = node_.get(name)) set_own(patch_, member, field->as<Value>());
  }
  void accept_if_same(std::string_view name, std::string_view value) const {
    const Node* field = node_.find(name);
    if (field != nullptr && field->text == value) node_.get(name);
  }

  void read_zones() {
    const Node* list = context_.one_of(node_, {"zones", "vswitch_ids"}, false);
    if (list == nullptr) return;
    std::vector<SubnetId> subnets;
    for (const Node& name : list->children) {
      std::optional<SubnetId> id;
      if (list->key != "zones") {
        id = context_.subnet(name);
      } else if (const std::optional<ZoneId> zone = context_.zone(name)) {
        id = Context::whole_zone(*zone);
      }
      if (!id) continue;
      if (std::ranges::find(subnets, *id) != subnets.end()) {
        context_.error(name, fmt::format("`{}` is listed twice", name.text), "remove one");
      }
      subnets.push_back(*id);
    }
    if (list->key != "zones") take_set_order(*list, subnets);
    if (!subnets.empty()) patch_.set(&Settings::subnets, subnets);
  }

  void take_set_order(const Node& list, std::vector<SubnetId>& subnets) const {
    const ScenarioSpec& scenario = context_.scenario;
    const auto order = static_cast<SetOrder>(scenario.assumptions[OwnAssumption::kSetOrder]);
    // A node pool's vSwitches are a list.
    if (order == SetOrder::kInput || group_.node_pool || list.path.starts_with("node_pools"))
      return;
    const auto name_of_subnet = [&](SubnetId id) { return scenario.cloud.subnets[id].name; };
    if (std::ranges::all_of(subnets,
                            [&](SubnetId id) { return name_of_subnet(id).starts_with("vsw-"); })) {
      std::ranges::sort(subnets, {},
                        [&](SubnetId id) { return provider_hash(name_of_subnet(id)); });
    } else {
      context_.warn(WarningCode::kSetOrder, list,
                    "the provider's order needs real ids, so these keep the order given",
                    "import the state once the vSwitches exist");
    }
  }

  void read_placement() {
    copy("multi_az_policy", &OwnSettings::policy);
    copy("az_balance", &OwnSettings::az_balance);
    copy("balance_mode", &OwnSettings::balance_mode);
    copy("auto_rebalance", &OwnSettings::auto_rebalance);
    copy("allocation_strategy", &OwnSettings::allocation);
    copy("spot_allocation_strategy", &OwnSettings::spot_allocation);
    copy("capacity_options_price_comparison_mode", &OwnSettings::price_mode);
  }

  void read_mix() {
    copy("on_demand_base_capacity", &OwnSettings::on_demand_base);
    copy("on_demand_percentage_above_base_capacity", &OwnSettings::on_demand_percentage);
    copy("compensate_with_on_demand", &OwnSettings::compensate);
    copy("capacity_options_on_demand_base_capacity", &OwnSettings::option_on_demand_base);
    copy("capacity_options_on_demand_percentage_above_base_capacity",
         &OwnSettings::option_on_demand_percentage);
    copy("capacity_options_compensate_with_on_demand", &OwnSettings::option_compensate);
    copy("capacity_options_spot_auto_replace_on_demand", &OwnSettings::spot_auto_replace);
    copy("spot_instance_remedy", &OwnSettings::spot_remedy);
    if (const std::optional<int> pools = node_.maybe<int>("spot_instance_pools")) {
      set_own(patch_, &OwnSettings::spot_pools, *pools == 0 ? std::nullopt : pools);
    }
  }

  void read_removal() {
    copy("scaling_policy", &OwnSettings::reclaim_mode);
    copy("stop_instance_timeout", &OwnSettings::stop_timeout);
    std::vector<RemovalPolicy> policies;
    for (const Node& policy : node_.items("removal_policies")) {
      if (!policies.empty() && policies[0] == policy.as<RemovalPolicy>()) {
        context_.error(policy, "the two removal policies are the same",
                       "remove one, or name another");
      }
      policies.push_back(policy.as<RemovalPolicy>());
    }
    if (!policies.empty()) set_own(patch_, &OwnSettings::removal_policies, policies);
  }

  void read_health() {
    if (const Node* single = node_.get("health_check_type")) {
      patch_.set(&Settings::health_check, single->as<HealthCheck>());
    } else if (const Node* several = node_.get("health_check_types")) {
      patch_.set(&Settings::health_check,
                 std::ranges::max_element(several->children, {}, &Node::number)->as<HealthCheck>());
    }
    if (const Node* lifetime = node_.get("max_instance_lifetime")) {
      const auto length = lifetime->as<Duration>();
      if (length > Duration{} && length < kDay) {
        context_.error(*lifetime, "`max_instance_lifetime` must be at least 86400 seconds",
                       "give 86400 or more, or 0 for none");
      }
      patch_.set(&Settings::max_lifetime, length == Duration{} ? kNever : length);
    }
  }

  void read_source() {
    const Node* source =
        context_.one_of(node_, {"active_configuration", "launch_template_id"}, false);
    std::optional<TemplateId> id = group_.settings.launch_template;
    if (source != nullptr && source->key == "active_configuration") {
      if (const Configuration* named = find_configuration(context_, group_, *source)) {
        patch_.set(&Settings::active_configuration, named->id);
      }
      patch_.set(&Settings::launch_template, std::nullopt);
      return;
    }
    if (source != nullptr) {
      id = read_template_id(context_, *source);
      patch_.set(&Settings::launch_template, id);
      patch_.set(&Settings::template_version, TemplateVersion{});
    }
    if (!id && source == nullptr) return;
    if (const Node* version = node_.get("launch_template_version")) {
      patch_.set(&Settings::template_version, read_template_version(context_, *version, id));
    }
    if (const Node* overrides = node_.get("launch_template_override")) {
      patch_.set(&Settings::template_overrides, read_type_choices(context_, *overrides));
    }
  }

  void read_load_balancers() {
    constexpr int kClassicWeight = 50;
    const auto read = [&](std::string_view name, std::vector<int> OwnSettings::*member) {
      const Node* list = node_.get(name);
      if (list == nullptr) return;
      std::vector<int> weights;
      for (const Node& entry : list->children)
        weights.push_back(entry.maybe<int>("weight").value_or(kClassicWeight));
      set_own(patch_, member, weights);
    };
    read("loadbalancer_ids", &OwnSettings::classic_balancers);
    read("alb_server_group", &OwnSettings::alb_server_groups);
    read("server_groups", &OwnSettings::server_groups);
  }

  Context& context_;
  const Node& node_;
  const GroupSpec& group_;
  Patch<Settings> patch_;
};

void check_settings(const Context& context, const Node& node, const GroupSpec& group) {
  const Settings& settings = group.settings;
  const bool has_bounds = node.find("min_size") != nullptr && node.find("max_size") != nullptr;
  if (has_bounds && settings.min_size > settings.max_size) {
    context.error(
        present(node.get("min_size")),
        fmt::format("`min_size` is {}, above `max_size`, {}", settings.min_size, settings.max_size),
        "lower the one or raise the other");
  } else if (has_bounds && !settings.has_valid_sizes()) {
    context.error(present(node.get("desired_capacity")),
                  "`desired_capacity` is outside the group's bounds",
                  fmt::format("give {} to {}, or move `min_size` or `max_size`", settings.min_size,
                              settings.max_size));
  }
  if (settings.max_lifetime != kNever && (group.containers || settings.stops_on_scale_in)) {
    context.error(present(node.get("max_instance_lifetime")),
                  "`max_instance_lifetime` is not allowed for ECI groups or with `recycle`",
                  "remove it");
  }
  const bool named =
      node.find("active_configuration") != nullptr || node.find("launch_template_id") != nullptr;
  if (group.configurations.size() > 1 && !named) {
    context.conflict(node, present(node.get("configurations")),
                     "with several configurations, one must be active",
                     "add `active_configuration` with its name");
  }
}

}  // namespace

Patch<Settings> read_settings(Context& context, const Node& node, const GroupSpec& group) {
  return SettingsReader(context, node, group).read();
}

const Configuration* find_configuration(const Context& context, const GroupSpec& group,
                                        const Node& name) {
  Names names;
  for (const Configuration& configuration : group.configurations) {
    names.push_back(context.scenario.configuration_names[configuration.id]);
  }
  const auto index = context.look_up<std::size_t>(name, names, "configuration");
  return index ? &group.configurations[*index] : nullptr;
}

std::optional<Configuration> active_configuration(const ScenarioSpec& scenario,
                                                  const GroupSpec& group,
                                                  const Settings& settings) {
  if (settings.launch_template) {
    const Configuration* version =
        scenario.launch_templates[*settings.launch_template].find(settings.template_version);
    if (version == nullptr) return std::nullopt;
    Configuration overridden = *version;
    if (!settings.template_overrides.empty()) overridden.types = settings.template_overrides;
    return overridden;
  }
  const auto found =
      std::ranges::find(group.configurations, settings.active_configuration,
                        [](const Configuration& each) { return std::optional(each.id); });
  return found != group.configurations.end() ? std::optional(*found) : std::nullopt;
}

GroupSpec read_group(Context& context, const Node& node) {
  GroupSpec group{.name = node.key,
                  .containers = node.value<std::string>("group_type") == "ECI",
                  .enabled = node.value<bool>("enabled")};
  for (const Node& configuration : node.items("configurations")) {
    group.configurations.push_back(
        read_whole_configuration(context, configuration, group.containers));
  }
  Settings settings;
  for (const ZoneId zone : context.scenario.cloud.zones.ids())
    settings.subnets.push_back(Context::whole_zone(zone));
  if (!group.configurations.empty()) settings.active_configuration = group.configurations[0].id;
  read_settings(context, node, group).apply_to(settings);
  group.settings = std::move(settings);
  check_settings(context, node, group);

  for (const Node& process : node.items("suspended_processes"))
    group.suspended[process.as<std::size_t>()] = true;
  read_instances(context, node, group);
  read_policies(context, node, group);
  return group;
}

}  // namespace fleetsim
