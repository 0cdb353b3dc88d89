// A scaling group's own arguments.

#include <fmt/core.h>

#include <algorithm>
#include <boost/crc.hpp>

#include "sim/providers/alibaba/assumptions.h"
#include "sim/providers/alibaba/scenario/readers.h"
#include "sim/providers/alibaba/settings.h"

namespace fleetsim::alibaba {

using input::Context;
using input::Node;

namespace {

using Settings = GroupSettings;

/// Terraform's provider sends a set in the order of these texts (TF-4).
std::string provider_hash(const std::string& id) {
  const std::string bytes = id + ";";
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return std::to_string(crc.checksum());
}

/// Of several health checks, the one that notices all that the others do.
HealthCheck most_thorough(const Node& checks) {
  const auto any = [&](bool (*notices)(HealthCheck)) {
    return std::ranges::any_of(checks.children, notices, &Node::as<HealthCheck>);
  };
  if (any(sees_broken_instances)) return HealthCheck::kLoadBalancer;
  return any(sees_dead_instances) ? HealthCheck::kInstance : HealthCheck::kNone;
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
    read_launch_choice();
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
    std::vector<SubnetId> subnets = input::read_subnet_list(context_, *list);
    if (list->key != "zones") take_set_order(*list, subnets);
    if (!subnets.empty()) patch_.set(&Settings::subnets, subnets);
  }

  void take_set_order(const Node& list, std::vector<SubnetId>& subnets) const {
    const ScenarioSpec& scenario = context_.scenario;
    const auto order = static_cast<SetOrder>(scenario.assumptions[OwnAssumption::kSetOrder]);
    // A node pool's vSwitches are a list in Terraform, not a set, so they keep their order.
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
      patch_.set(&Settings::health_check, most_thorough(*several));
    }
    input::read_max_lifetime(context_, node_, patch_);
  }

  void read_launch_choice() {
    const Node* chosen =
        context_.one_of(node_, {"active_configuration", "launch_template_id"}, false);
    std::optional<TemplateId> id = group_.settings.launch_template;
    if (chosen != nullptr && chosen->key == "active_configuration") {
      if (const Configuration* named = input::find_configuration(context_, group_, *chosen)) {
        patch_.set(&Settings::active_configuration, named->id);
      }
      patch_.set(&Settings::launch_template, std::nullopt);
      return;
    }
    if (chosen != nullptr) {
      id = input::read_template_id(context_, *chosen);
      patch_.set(&Settings::launch_template, id);
      patch_.set(&Settings::template_version, TemplateVersion{});
    }
    if (!id && chosen == nullptr) return;
    if (const Node* version = node_.get("launch_template_version")) {
      patch_.set(&Settings::template_version,
                 input::read_template_version(context_, *version, id, kVersionWords));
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
  input::check_sizes(context, node, settings);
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

GroupSpec read_group(Context& context, const Node& node) {
  GroupSpec group{.name = node.key,
                  .containers = node.value<std::string>("group_type") == "ECI",
                  .enabled = node.value<bool>("enabled")};
  for (const Node& configuration : node.items("configurations")) {
    group.configurations.push_back(
        read_whole_configuration(context, configuration, group.containers));
  }
  Settings settings{.subnets = input::all_zones(context.scenario.cloud)};
  if (!group.configurations.empty()) settings.active_configuration = group.configurations[0].id;
  read_settings(context, node, group).apply_to(settings);
  group.settings = std::move(settings);
  check_settings(context, node, group);

  for (const Node& process : node.items("suspended_processes"))
    group.suspended[process.as<std::size_t>()] = true;
  input::read_instances(context, node, group);
  read_policies(context, node, group);
  return group;
}

}  // namespace fleetsim::alibaba
