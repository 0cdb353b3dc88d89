// The target groups and classic load balancers that a group is attached to.

#include <fmt/core.h>

#include <algorithm>

#include "sim/import/translation/groups.h"
#include "sim/providers/aws/import/files/resource_types.h"
#include "sim/providers/aws/import/groups/groups.h"
#include "sim/providers/aws/scenario/fields/fields.h"

namespace fleetsim::aws {

using import::entries_at;
using import::id_in;
using import::Resource;
using import::text_at;
using import::Translation;
using import::value_at;
using input::Node;

namespace {

constexpr const char* kCrossZoneField = "load_balancing_cross_zone_enabled";

/// The ARNs and names of what a group, or an attachment, sends traffic from.
std::vector<const Node*> balancer_links(const Resource& resource) {
  std::vector<const Node*> links;
  for (const char* name : {"target_group_arns", "lb_target_group_arn", "alb_target_group_arn",
                           "load_balancers", "elb"}) {
    for (const Node& link : entries_at(resource.values, name)) links.push_back(&link);
  }
  for (const Node& source : entries_in(resource.values, "traffic_source")) {
    if (source.is_object()) links.push_back(&value_at(source, "identifier"));
  }
  return links;
}

/// The output of `describe-target-group-attributes` does not say whose they are, unless its user
/// has added that. Returns null if it could be any of several.
const Resource* owner_of_attributes(const Translation& translation, const Resource& attributes) {
  const Node& arn = value_at(attributes.values, "arn");
  if (arn.is_text()) return translation.find(kTargetGroupKind, arn);
  const std::vector<const Resource*> all = translation.all(kTargetGroupKind);
  const bool is_alone =
      !all.empty() && translation.all(kTargetAttributesKind).size() == 1 &&
      std::ranges::all_of(all, [&](const Resource* each) { return each->id == all[0]->id; });
  return is_alone ? all[0] : nullptr;
}

bool mentions_id(const Node& value, const Resource& resource) {
  return id_in(value) == resource.id || std::ranges::any_of(value.children, [&](const Node& child) {
           return mentions_id(child, resource);
         });
}

/// The load balancer that sends to the target group; null if the files do not show it.
const Resource* balancer_of(const Translation& translation, const Resource& target) {
  for (const Resource* listener : translation.all(kListenerKind)) {
    if (mentions_id(listener->values, target))
      return translation.find(kBalancerKind, value_at(listener->values, "load_balancer_arn"));
  }
  return translation.find(kBalancerKind, import::block_at(target.values, "load_balancer_arns"));
}

/// The provider and the API write every count and percentage here as text, since it may be `off`.
void unquote_numbers(Node& node) {
  for (Node& child : node.children) unquote_numbers(child);
  if (const std::optional<double> number = import::number_in(node))
    node = Node{.kind = Node::Kind::kNumber, .number = *number, .key = node.key};
}

/// AWS-ELB-5: a target group follows its load balancer unless it says otherwise, and an application
/// load balancer always crosses zones.
std::optional<bool> cross_zone_of(const Translation& translation, const Resource& target,
                                  const Node& own) {
  if (import::is_zero(own)) return false;
  if (own.number != 0 || import::same_name(own.text, "true")) return true;
  const Resource* balancer = balancer_of(translation, target);
  if (balancer == nullptr ||
      !import::is_among(text_at(balancer->values, "load_balancer_type"), {"network", "gateway"}))
    return std::nullopt;
  return import::is_true_at(balancer->values, "enable_cross_zone_load_balancing");
}

Node translate_target_group(Translation& translation, const Resource& target,
                            const std::string& path) {
  Resource whole = import::part_of(target, target.values);
  for (const Resource* attributes : translation.all(kTargetAttributesKind)) {
    if (!target.is_from_api() || owner_of_attributes(translation, *attributes) != &target) continue;
    for (const Node& value : attributes->values.children) whole.values.put(value.key, value);
  }
  if (Node* health = import::find_argument(whole.values, "target_group_health"))
    unquote_numbers(*health);
  Node node = translation.draft.arguments(whole, target_group_record(), path, {kCrossZoneField});

  constexpr double kProviderThreshold = 3;
  Node* check = node.find("health_check");
  if (check != nullptr && check->is_object() && !target.is_from_api() &&
      check->find("unhealthy_threshold") == nullptr)
    check->put("unhealthy_threshold", Node::of(kProviderThreshold));
  if (const auto crosses =
          cross_zone_of(translation, target, value_at(whole.values, kCrossZoneField)))
    node.put(kCrossZoneField, Node::flag(*crosses));
  drop_empty_blocks(node);
  if (target.is_from_api() && whole.values.find("deregistration_delay") == nullptr) {
    translation.draft.warn(WarningCode::kImportGuess, target,
                           input::path_to(path, "deregistration_delay"),
                           "its attributes are not in these files, so it is taken to drain for 300 "
                           "s, with no slow start",
                           "give the output of `aws elbv2 describe-target-group-attributes` too");
  }
  return node;
}

/// A group's stored list still holds what an attachment that the plan deletes had put there.
std::set<std::string> detached_by_plan(const Translation& translation,
                                       const import::GroupDraft& group) {
  std::set<std::string> detached;
  if (&translation.running.resources == &translation.resources) return detached;
  for (const Resource& each : translation.running.resources) {
    if (each.kind != kAttachmentKind ||
        id_in(value_at(each.values, kGroupLink)) != group.resource->id)
      continue;
    for (const Node* link : balancer_links(each)) detached.insert(id_in(*link));
  }
  if (group.resource->is_written("target_group_arns")) {
    for (const Node& link : entries_at(group.resource->values, "target_group_arns"))
      detached.erase(id_in(link));
  }
  return detached;
}

/// An ARN ends in `targetgroup/NAME/ID`, and a classic load balancer has only a name.
std::string name_in_link(Translation& translation, const Node& link) {
  const std::vector<std::string_view> parts = input::split(link.text, '/');
  return link.is_text() && parts.size() == 3 ? std::string(parts[1])
                                             : translation.printable_id(link, "target-group");
}

}  // namespace

void translate_target_groups(Translation& translation, import::GroupDraft& group) {
  const std::string path = group.path_of("target_groups");
  std::vector<const Node*> links = balancer_links(*group.resource);
  const std::set<std::string> detached = detached_by_plan(translation, group);
  std::erase_if(links, [&](const Node* link) { return detached.contains(id_in(*link)); });
  std::vector<const Resource*> users = group.members_of(kAttachmentKind);
  for (const Resource* attachment : users)
    std::ranges::copy(balancer_links(*attachment), std::back_inserter(links));
  users.push_back(group.resource);
  for (const Resource* user : users) {
    for (const import::LinkArgument& link : translation.schema.links) {
      if (link.target == kTargetGroupKind || link.target == import::kGroupKind)
        translation.report_guessed_link(*user, link.argument, path, "{...}");
    }
  }

  std::vector<const Resource*> targets;
  std::vector<const Node*> absent;
  for (const Node* link : links) {
    const Resource* target = translation.find(kTargetGroupKind, *link);
    if (target == nullptr) {
      absent.push_back(link);
    } else if (std::ranges::count(targets, target) == 0) {
      targets.push_back(target);
    }
  }
  const std::vector<std::string> names = import::own_names_for(targets, {"name"});
  for (std::size_t index = 0; index < targets.size(); ++index) {
    import::section(group.node, "target_groups")
        .put(names[index], translate_target_group(translation, *targets[index],
                                                  input::path_to(path, names[index])));
  }
  for (const Node* link : absent) {
    const std::string name = name_in_link(translation, *link);
    Node& all = import::section(group.node, "target_groups");
    if (all.find(name) != nullptr) continue;
    all.put(name, Node::object());
    translation.draft.guess(*group.resource,
                            input::path_to(input::path_to(path, name), "deregistration_delay"),
                            fmt::format("{} is not among the target groups in these files, and is "
                                        "taken to be one with the defaults",
                                        name),
                            "SECONDS");
  }
}

void report_stray_attributes(Translation& translation) {
  for (const Resource* attributes : translation.all(kTargetAttributesKind)) {
    if (owner_of_attributes(translation, *attributes) != nullptr) continue;
    translation.draft.skip(
        *attributes, "nothing says which of the target groups in these files has them",
        R"(give the output of `aws elbv2 describe-target-groups` too, and add "TargetGroupArn" at the top of this file)");
  }
}

}  // namespace fleetsim::aws
