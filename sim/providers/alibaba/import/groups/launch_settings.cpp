#include "sim/providers/alibaba/import/groups/launch_settings.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/document/literals.h"
#include "sim/providers/alibaba/scenario/fields.h"

namespace fleetsim::alibaba {

using import::Draft;
using import::erase_values;
using import::Resource;
using input::Node;
using input::path_to;

namespace {

constexpr const char* kGuessedType = "ecs.g7.large";

const input::Names& type_arguments() {
  static const input::Names names{"instance_type_override", "instance_types", "instance_type",
                                  "instance_pattern_info"};
  return names;
}

/// The service reports the types in several ways at once, and the scenario takes one.
void keep_one_list_of_types(const Resource& resource, Node& node) {
  const std::span<const Node> weights = import::entries_at(resource.values, "weighted_capacities");
  const std::span<const Node> types = node.items("instance_types");
  if (!weights.empty() && weights.size() == types.size()) {
    Node overrides = Node::list();
    for (std::size_t index = 0; index < types.size(); ++index) {
      overrides.children.push_back(input::object_of(
          {{"instance_type", types[index]},
           {"weighted_capacity", import::is_unset(weights[index])
                                     ? Node::of(1.0)
                                     : import::number_or_itself(weights[index])}}));
    }
    const auto is_plain = [](const Node& weight) {
      return import::is_unset(weight) || import::is_zero(weight) || import::number_in(weight) == 1;
    };
    if (!std::ranges::all_of(weights, is_plain))
      node.put("instance_type_override", std::move(overrides));
  }
  bool has_types = false;
  for (const std::string_view name : type_arguments()) {
    if (has_types) erase_values(node, {name});
    has_types = has_types || node.find(name) != nullptr;
  }
}

void settle_bids(Draft& draft, const Resource& resource, Node& node, const std::string& path) {
  Node* bids = node.find("spot_price_limit");
  if (bids == nullptr) return;
  if (import::is_zero(*bids) || (node.find("spot_strategy") == nullptr && bids->is_number())) {
    erase_values(node, {"spot_price_limit"});
    return;
  }
  if (resource.kind == import::kTemplateKind) return;
  const std::string place = path_to(path, "spot_price_limit");
  round_bid(draft, resource, bids, place);
  for (Node& entry : bids->children) round_bid(draft, resource, entry.find("price_limit"), place);
}

void settle_protection(Draft& draft, const Resource& resource, Node& node,
                       const std::string& path) {
  const double hours = import::number_at(node, "spot_duration").value_or(1);
  const bool is_spot = node.find("spot_strategy") != nullptr;
  // A launch template may ask for up to six hours.
  const bool is_too_long = hours > 1 && resource.kind == import::kTemplateKind;
  if (is_too_long || (hours == 0 && !is_spot)) erase_values(node, {"spot_duration"});
  if (is_too_long && is_spot) {
    draft.warn(WarningCode::kNotModelled, resource, path,
               fmt::format("a `spot_duration` of {} hours is simulated as 1", hours),
               "expect reclaims to come sooner here than on the service");
  }
}

}  // namespace

void settle_weights(Draft& draft, const Resource& resource, Node* overrides,
                    const std::string& path, bool provider_sends_zero) {
  const auto has_weight = [](const Node& entry) {
    return entry.find("weighted_capacity") != nullptr;
  };
  if (overrides == nullptr || std::ranges::all_of(overrides->children, has_weight)) return;
  const bool some_have = std::ranges::any_of(overrides->children, has_weight);
  for (Node& entry : overrides->children) {
    if (some_have && !has_weight(entry)) entry.put("weighted_capacity", Node::of(1.0));
  }
  if (provider_sends_zero && resource.is_new()) {
    draft.warn(WarningCode::kProviderSends, resource, path,
               "the provider sends an omitted `weighted_capacity` as 0, which the API does not "
               "allow; it is simulated as 1 (TF-8)",
               "write a weight for every type");
  } else if (some_have) {
    draft.guess(resource, path, "the types without a weight are taken to weigh 1", "[...]");
  }
}

void round_bid(Draft& draft, const Resource& resource, Node* bid, const std::string& path) {
  if (bid == nullptr || !bid->is_number() || resource.is_from_api()) return;
  const double sent = input::parse_number(fmt::format("{:.2f}", bid->number)).value_or(0);
  if (sent == bid->number) return;
  draft.warn(WarningCode::kProviderSends, resource, path,
             fmt::format("the provider rounds the price limit {} to {} (TF-7)", bid->number, sent),
             "write a limit with two decimals");
  bid->number = sent;
}

Node translate_launch_settings(import::Translation& translation, const Resource& resource,
                               const std::string& path, bool containers) {
  Draft& draft = translation.draft;
  input::Names handled{"active",
                       "enable",
                       "substitute",
                       "latest_version_number",
                       "default_version_number",
                       "update_default_version_number",
                       "version_description",
                       "template_tags",
                       "template_resource_group_id",
                       "network_type",
                       "vpc_id",
                       "launch_template_name",
                       "weighted_capacities"};
  if (!containers) handled.insert(handled.end(), {"cpu", "memory"});
  Node node = draft.arguments(resource, import::record_under(group_record(), "configurations"),
                              path, handled);
  settle_protection(draft, resource, node, path_to(path, "spot_duration"));
  if (import::number_at(node, "termination_grace_period_seconds") == 0)
    erase_values(node, {"termination_grace_period_seconds"});
  if (import::number_at(node, "memory") == 0) erase_values(node, {"memory"});
  if (Node* patterns = node.find("instance_pattern_info")) {
    for (Node& pattern : patterns->children) std::erase_if(pattern.children, import::is_zero);
  }
  keep_one_list_of_types(resource, node);
  settle_weights(draft, resource, node.find("instance_type_override"),
                 path_to(path, "instance_type_override"), true);
  settle_bids(draft, resource, node, path);
  return node;
}

void ensure_types(import::Translation& translation, const Resource& resource, Node& node,
                  const std::string& path) {
  const auto is_given = [&](std::string_view name) { return node.find(name) != nullptr; };
  if (std::ranges::any_of(type_arguments(), is_given) || is_given("instance_patterns")) return;
  node.put("instance_types", input::list_of({Node::of(kGuessedType)}));
  translation.draft.guess(resource, path_to(path, "instance_types"),
                          fmt::format("the instance type is taken to be {}", kGuessedType),
                          R"(["TYPE"])");
}

}  // namespace fleetsim::alibaba
