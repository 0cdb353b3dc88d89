// The instances that a group has now.

#include <fmt/core.h>

#include <algorithm>

#include "sim/import/translation/groups.h"
#include "sim/import/translation/subnets.h"
#include "sim/input/document/literals.h"
#include "sim/providers/alibaba/import/files/responses.h"
#include "sim/providers/alibaba/import/groups/groups.h"

namespace fleetsim::alibaba {

using import::number_at;
using import::Resource;
using import::text_at;
using import::value_at;
using input::Node;

namespace {

std::optional<Duration> joined_at(const Resource& instance) {
  const std::optional<Duration> exact = import::time_at(instance.values, "created_time");
  return exact ? exact : import::time_at(instance.values, "creation_time");
}

/// An instance that waits for a hook, as in `Removing:Wait`, is in the state before the colon.
bool is_in_state(const Resource& instance, std::string_view state) {
  return import::same_name(input::split(text_at(instance.values, "lifecycle_state"), ':')[0],
                           state);
}

std::string_view state_of(import::Draft& draft, const Resource& instance) {
  for (const std::string_view state : words("Pending", "Protected", "Standby", "Stopped")) {
    if (is_in_state(instance, state)) return state;
  }
  if (!is_in_state(instance, "InService") && !is_in_state(instance, "")) {
    draft.warn(WarningCode::kImportGuess, instance, "",
               fmt::format("its state {} is not known, and is taken to be InService",
                           text_at(instance.values, "lifecycle_state")),
               "export the instances again once it has settled");
  }
  return import::is_word_at(instance.values, "health_status", "Unhealthy") ? "Unhealthy"
                                                                           : "InService";
}

bool is_spot_instance(const Resource* instance) {
  const std::string strategy = text_at(instance->values, "spot_strategy");
  return !strategy.empty() && !import::same_name(strategy, "NoSpot");
}

double weight_of(const Resource& instance) {
  return std::max(1.0, number_at(instance.values, "weighted_capacity").value_or(1));
}

/// The response names no type, but a weight may tell it.
std::string type_by_weight(std::span<const Node> choices, const Resource& instance) {
  for (const Node& choice : choices) {
    if (number_at(choice, "weighted_capacity") == number_at(instance.values, "weighted_capacity"))
      return text_at(choice, "instance_type");
  }
  return {};
}

class InstanceTranslator {
 public:
  InstanceTranslator(import::Translation& translation, import::GroupDraft& group)
      : translation_(translation),
        draft_(translation.draft),
        group_(group),
        instances_(group.members_of(import::kInstanceKind)),
        path_(group.path_of("instances")) {}

  void translate() {
    if (instances_.empty() || group_.resource->is_edited("protected_instances")) {
      if (!import::entries_at(group_.resource->values, "protected_instances").empty())
        draft_.pass_over("protected_instances");
    }
    if (instances_.empty()) {
      warn_of_unlisted_fleet();
    } else if (group_.node.find("configurations") == nullptr &&
               group_.node.find("launch_template_id") == nullptr) {
      draft_.skip(*instances_[0], "its group has no configuration in these files",
                  "give the DescribeScalingConfigurations response too");
    } else {
      check_against_totals();
      settle_planned_market();
      list_instances();
    }
  }

 private:
  std::optional<double> live_number(std::string_view name) const {
    return group_.live != nullptr ? number_at(group_.live->values, name) : std::nullopt;
  }

  void warn_of_unlisted_fleet() {
    const std::optional<double> size = live_number("total_capacity");
    if (group_.node.find("desired_capacity") != nullptr ||
        size <= number_at(group_.node, "min_size")) {
      return;
    }
    draft_.warn(
        WarningCode::kImportGuess, *group_.resource, path_,
        fmt::format("it starts at `min_size`, although its capacity is now {}", present(size)),
        "give its DescribeScalingInstances response too");
  }

  void check_spot_capacity() {
    double listed = 0;
    for (const Resource* instance : instances_)
      listed += is_spot_instance(instance) ? weight_of(*instance) : 0;
    const std::optional<double> total = live_number("spot_capacity");
    if (total <= listed) return;
    draft_.warn(
        WarningCode::kImportGuess, *group_.resource, path_,
        fmt::format("its `SpotCapacity` is {}, but the listed instances have {}; the rest are "
                    "taken to be on-demand",
                    present(total), listed),
        "export the group and its instances again, at the same moment");
  }

  /// A list that `--pager` has cut short has no total of its own, but its group has.
  void check_against_totals() {
    constexpr std::size_t kDefaultPage = 10;
    auto listed = static_cast<double>(instances_.size());
    std::optional<double> total = live_number("total_instance_count");
    std::string_view unit = "instances";
    if (!total) {
      listed = 0;
      for (const Resource* instance : instances_) listed += weight_of(*instance);
      if (listed != static_cast<double>(instances_.size())) unit = "units of capacity";
      total = live_number("total_capacity");
    }
    // Without the API's totals, the desired capacity is compared instead. A group may be short of
    // it, so that is done only for a list that ends where a page would.
    if (!total && instances_.size() % kDefaultPage == 0)
      total = number_at(group_.resource->former_values(), "desired_capacity");
    if (total <= listed) {
      check_spot_capacity();
      return;
    }
    draft_.warn(WarningCode::kTruncatedPage, *group_.resource, path_,
                fmt::format("only {} of its {} {} are in {}", listed, present(total), unit,
                            instances_[0]->file),
                std::string(kNumberedPagesHelp));
  }

  /// Running instances keep their market until they are replaced, which would hide a move to spot.
  void settle_planned_market() {
    const Resource& resource = *group_.resource;
    const std::string policy = text_at(group_.node, "multi_az_policy");
    if (policy == "COST_OPTIMIZED" || policy == "COMPOSABLE") {
      const auto is_of_mix = [&](const std::string& name) {
        return resource.is_edited(name) &&
               input::fold(name).find("basecapacity") != std::string::npos;
      };
      if (std::ranges::any_of(resource.edited, is_of_mix) ||
          (group_.is_launch_edited &&
           group_.launches_spot != std::ranges::any_of(instances_, is_spot_instance))) {
        draft_.warn(
            WarningCode::kImportGuess, resource, path_,
            "the plan changes its share of spot, but the listed instances keep their markets",
            "leave the instances' file out to see the group once they have been replaced");
      }
      return;
    }
    takes_planned_market_ =
        group_.is_launch_edited && std::ranges::any_of(instances_, [&](const Resource* each) {
          return !is_attached(*each) && is_spot_instance(each) != group_.launches_spot;
        });
    if (!takes_planned_market_) return;
    draft_.warn(
        WarningCode::kImportGuess, resource, path_,
        fmt::format("it launches {0} after the plan, so the listed instances are taken to be "
                    "{0}, as they will be once they are replaced",
                    group_.launches_spot ? "spot" : "on-demand"),
        "give `instances` in a --with file to keep their markets");
  }

  static bool is_attached(const Resource& instance) {
    return import::is_word_at(instance.values, "creation_type", "Attached");
  }

  void name_configuration(const Resource& instance, Node& entry) {
    const std::string id = text_at(instance.values, "scaling_configuration_id");
    const Resource* known = translation_.find(kConfigurationKind, Node::of(id));
    const auto name = group_.configuration_names.find(known != nullptr ? known->id : id);
    if (name == group_.configuration_names.end()) {
      if (id.empty() || !lost_configurations_.insert(id).second) return;
      draft_.warn(
          WarningCode::kImportGuess, instance, path_,
          fmt::format("its configuration {} is not in these files, and is taken to equal the "
                      "active one",
                      id),
          "give the whole of `aliyun ess DescribeScalingConfigurations --pager NextToken=`");
      return;
    }
    if (group_.configuration_names.size() > 1 || !group_.template_version.empty())
      entry.put("configuration", Node::of(name->second));
    const Node& configuration = present(value_at(group_.node, "configurations").find(name->second));
    put_text(entry, "instance_type",
             type_by_weight(configuration.items("instance_type_override"), instance));
  }

  void name_template_version(const Resource& instance, Node& entry) {
    const Node& overrides = value_at(group_.node, "launch_template_override");
    const import::TemplateUse use = import::translate_template(
        translation_, template_rules(), instance, value_at(instance.values, "launch_template_id"),
        value_at(instance.values, "launch_template_version"), overrides);
    const std::string type = type_by_weight(overrides.children, instance);
    put_text(entry, "instance_type", type);
    if (use.configuration() == group_.template_version) return;
    // In the scenario, only the version that the group launches has the overrides' weights.
    if (weight_of(instance) > 1) {
      draft_.pass_over("older template versions of weighted instances");
    } else {
      entry.put("configuration", Node::of(use.configuration()));
    }
  }

  static void put_text(Node& entry, std::string_view name, std::string_view text) {
    if (!text.empty()) entry.put(name, Node::of(text));
  }

  Node describe(const Resource& instance, Duration newest) {
    const Node& values = instance.values;
    Node entry = input::object_of({{"zone", Node::of(text_at(values, "zone_id"))}});
    if (text_at(values, "launch_template_id").empty()) {
      name_configuration(instance, entry);
    } else {
      name_template_version(instance, entry);
    }
    // The API leaves `SpotStrategy` out for an on-demand instance, whatever its configuration.
    const bool is_spot = takes_planned_market_ && !is_attached(instance)
                             ? group_.launches_spot
                             : is_spot_instance(&instance);
    if (is_spot || group_.launches_spot || entry.find("configuration") != nullptr)
      put_text(entry, "market", is_spot ? "spot" : "on_demand");
    // The response does not say when it was made, so ages count from the newest instance. Rounding
    // them to hours lets more entries merge.
    if (const auto joined = joined_at(instance))
      put_text(entry, "age", duration_literal(round_down(newest - *joined, kHour) + kHour));
    if (const std::string_view state = state_of(draft_, instance); state != "InService")
      put_text(entry, "state", state);
    if (is_attached(instance)) entry.put("attached", Node::flag(true));
    if (is_attached(instance) && import::is_true_at(values, "entrusted"))
      draft_.pass_over("Entrusted");
    if (number_at(values, "load_balancer_weight") == 0)
      draft_.pass_over("instances with a LoadBalancerWeight of 0");
    return entry;
  }

  void list_instances() {
    Duration newest{};
    for (const Resource* instance : instances_)
      newest = std::max(newest, joined_at(*instance).value_or(newest));
    std::vector<Node> entries;
    for (const Resource* instance : instances_) {
      if (is_in_state(*instance, "Removing")) continue;
      if (text_at(instance->values, "zone_id").empty()) {
        draft_.skip(*instance, "it has no `ZoneId`", "export the instances again");
        continue;
      }
      import::add_zone(translation_, text_at(instance->values, "zone_id"));
      entries.push_back(describe(*instance, newest));
    }
    group_.node.put("instances", import::merge_instances(std::move(entries)));
    draft_.remark(path_,
                  "The API gives no instance types, so each has its configuration's first, or the "
                  "first of its weight. The newest is taken to be an hour old.");
  }

  import::Translation& translation_;
  import::Draft& draft_;
  import::GroupDraft& group_;
  std::vector<const Resource*> instances_;
  std::string path_;
  bool takes_planned_market_ = false;
  std::set<std::string> lost_configurations_;
};

}  // namespace

void translate_instances(import::Translation& translation, import::GroupDraft& group) {
  InstanceTranslator(translation, group).translate();
}

}  // namespace fleetsim::alibaba
