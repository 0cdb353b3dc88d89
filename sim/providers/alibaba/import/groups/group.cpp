// A scaling group's own arguments, as the provider sends them (docs/model/terraform.md).

#include <fmt/core.h>

#include <algorithm>

#include "sim/import/translation/groups.h"
#include "sim/providers/alibaba/import/groups/groups.h"
#include "sim/providers/alibaba/scenario/fields.h"

namespace fleetsim::alibaba {

using import::erase_values;
using import::is_zero;
using import::Resource;
using import::text_at;
using input::Node;

namespace {

constexpr const char* kBaseField = "on_demand_base_capacity";
constexpr const char* kPercentageField = "on_demand_percentage_above_base_capacity";

class GroupTranslator {
 public:
  GroupTranslator(import::Translation& translation, import::GroupDraft& group)
      : translation_(translation),
        draft_(translation.draft),
        group_(group),
        resource_(*group.resource),
        node_(group.node) {}

  void translate() {
    node_ = draft_.arguments(
        resource_, group_record(), group_.path,
        {"vswitch_ids", "vswitch_id", "launch_template_id", "launch_template_version",
         "protected_instances", "alb_server_group", "alb_server_groups", "loadbalancer_ids",
         "LoadBalancerConfigs", "VServerGroups"});
    if (resource_.address != group_.name) draft_.remark(group_.path, resource_.address);
    import::ensure_size_limits(draft_, group_);
    settle_desired_capacity();
    tidy();
    translate_vswitches(translation_, group_);
    translate_configurations_and_template(translation_, group_);
    settle_mix();
    translate_balancers(translation_, group_);
    warn_of_system_suspension();
    warn_of_deletion();
    for (const Resource* suspension : group_.members_of(kSuspensionKind)) suspend(*suspension);
    translate_instances(translation_, group_);
    translate_policies(translation_, group_);
    translate_refreshes(translation_, group_);
  }

 private:
  std::optional<double> number(std::string_view name) const {
    return import::number_at(node_, name);
  }

  /// The provider stores 0 for a group without a desired capacity. Only the API tells them apart.
  void settle_desired_capacity() {
    const bool is_off = is_zero(import::value_at(resource_.values, "enable_desired_capacity"));
    if (!is_off && number("desired_capacity") != 0) return;
    if (import::number_at(resource_.former_values(), "desired_capacity") > 0 && !is_off) return;
    const bool has_floor = number("min_size") > 0;
    const Resource* live = group_.live;
    if (live != nullptr && !has_floor && import::number_at(live->values, "desired_capacity") &&
        !is_zero(import::value_at(live->values, "enable_desired_capacity"))) {
      return;
    }
    erase_values(node_, {"desired_capacity"});
    if (live != nullptr) return;
    if (resource_.is_new()) {
      draft_.warn(
          WarningCode::kProviderSends, resource_, group_.path,
          "the provider does not send `desired_capacity = 0` on create, so the group has no "
          "desired capacity and replaces no lost instance above `min_size` (TF-3)",
          "create it with 1 or more, and lower it in a later apply");
    } else if (!has_floor) {
      draft_.guess(resource_, group_.path_of("desired_capacity"),
                   "a stored `desired_capacity` of 0 is taken to mean that there is none", "0");
    }
  }

  /// Drops what the service reports whether or not it applies.
  void tidy() {
    if (number("max_instance_lifetime") == 0) erase_values(node_, {"max_instance_lifetime"});
    if (number("spot_instance_pools") == 0) erase_values(node_, {"spot_instance_pools"});
    if (resource_.is_written("health_check_type") && !resource_.is_written("health_check_types") &&
        node_.find("health_check_type") != nullptr) {
      erase_values(node_, {"health_check_types"});
    }
    if (node_.find("health_check_types") != nullptr || text_at(node_, "health_check_type") == "ECS")
      erase_values(node_, {"health_check_type"});
    if (text_at(node_, "spot_allocation_strategy") == "priority" &&
        node_.find("allocation_strategy") == nullptr) {
      erase_values(node_, {"spot_allocation_strategy"});
    }
  }

  void drop_unless_written(const input::Names& names) {
    for (const std::string_view name : names) {
      if (!resource_.is_new() && !resource_.is_written(name)) erase_values(node_, {name});
    }
  }

  bool has_spot() const {
    const auto is_spot = [](const Node& settings) {
      return settings.find("spot_strategy") != nullptr;
    };
    const Node* templates = draft_.root().find("launch_templates");
    const Node* launch_template =
        templates != nullptr ? templates->find(text_at(node_, "launch_template_id")) : nullptr;
    return std::ranges::any_of(node_.items("configurations"), is_spot) ||
           (launch_template != nullptr &&
            std::ranges::any_of(launch_template->items("versions"), is_spot));
  }

  /// Of two forms of one setting the written one holds. Failing that, a stored 0 stands for unset.
  void keep_one_form(const std::string& plain, const std::string& nested) {
    const Node* first = node_.find(plain);
    const Node* second = node_.find(nested);
    if (first == nullptr || second == nullptr) return;
    const bool is_stored = resource_.origin == Resource::Origin::kExisting;
    if (first->number == second->number) {
      erase_values(node_, {nested});
    } else if (resource_.is_written(plain) != resource_.is_written(nested)) {
      erase_values(node_, {resource_.is_written(plain) ? nested : plain});
    } else if (is_stored && !resource_.is_written(plain) && (is_zero(*first) || is_zero(*second))) {
      erase_values(node_, {is_zero(*second) ? nested : plain});
    }
  }

  void settle_mix() {
    const std::string policy = text_at(node_, "multi_az_policy");
    const bool has_mix = policy == "COMPOSABLE" || policy == "COST_OPTIMIZED";
    for (const std::string name : {kBaseField, kPercentageField, "compensate_with_on_demand"}) {
      const std::string nested = "capacity_options_" + name;
      keep_one_form(name, nested);
      if (!has_mix) drop_unless_written({name, nested});
    }
    if (!has_mix) {
      drop_unless_written({"spot_instance_pools", "capacity_options_price_comparison_mode"});
      return;
    }
    if (resource_.is_from_api() || (policy != "COMPOSABLE" && !has_spot())) return;
    const auto is_given = [&](const std::string& name) {
      return node_.find(name) != nullptr || node_.find("capacity_options_" + name) != nullptr;
    };
    if (!is_given(kBaseField)) node_.put(kBaseField, Node::of(0.0));
    if (is_given(kPercentageField)) return;
    node_.put(kPercentageField, Node::of(0.0));
    if (policy != "COMPOSABLE" || !has_spot()) return;
    draft_.warn(WarningCode::kProviderSends, resource_, group_.path_of(kPercentageField),
                fmt::format("the provider sends an omitted `{}` as 0, not as the API's 100, so "
                            "all above the base is spot (TF-1)",
                            kPercentageField),
                "write the percentage that you mean");
  }

  void suspend(const Resource& suspension) {
    const std::string process = text_at(suspension.values, "process");
    const auto is_same = [&](const Node& other) { return import::same_name(other.text, process); };
    if (process.empty()) {
      draft_.skip(suspension, "its `process` is not known", "set `suspended_processes` instead");
    } else if (std::ranges::none_of(node_.items("suspended_processes"), is_same)) {
      import::append_to(node_, "suspended_processes", Node::of(process));
      translation_.report_guessed_link(suspension, "scaling_group_id",
                                       group_.path_of("suspended_processes"), "null");
    }
  }

  void warn_of_system_suspension() {
    if (group_.live == nullptr || !import::is_true_at(group_.live->values, "SystemSuspended"))
      return;
    draft_.warn(WarningCode::kNotModelled, *group_.live, group_.path,
                "the service has stopped scaling it after days of failed launches "
                "(`SystemSuspended`); it is simulated as if it scaled again",
                "fix what makes its launches fail, and modify the group to resume it");
  }

  void warn_of_deletion() {
    if (group_.live == nullptr ||
        !import::is_word_at(group_.live->values, "LifecycleState", "Deleting"))
      return;
    draft_.warn(WarningCode::kNotModelled, *group_.live, group_.path,
                "it is being deleted, and is simulated as if it were not",
                "export the groups again once it is gone");
  }

  import::Translation& translation_;
  import::Draft& draft_;
  import::GroupDraft& group_;
  const Resource& resource_;
  Node& node_;
};

}  // namespace

void translate_group(import::Translation& translation, import::GroupDraft& group) {
  GroupTranslator(translation, group).translate();
}

}  // namespace fleetsim::alibaba
