#include "sim/import/translation/groups.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/import/inventory/address.h"
#include "sim/input/document/json_text.h"

namespace fleetsim::import {

using input::Node;

namespace {

/// Replaces each name that is empty or shared with the resource's address, numbered if need be.
std::vector<std::string> told_apart(std::vector<std::string> names,
                                    std::span<const Resource* const> resources) {
  std::map<std::string, int> uses;
  for (const std::string& name : names) ++uses[name];
  std::vector<std::size_t> unnamed;
  std::set<std::string> taken;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (names[index].empty() || uses[names[index]] > 1) {
      unnamed.push_back(index);
    } else {
      taken.insert(names[index]);
    }
  }
  for (const std::size_t index : unnamed) {
    const Resource& resource = *resources[index];
    const std::string label = label_of_address(
        resource.scope, resource.is_from_api() ? resource.id : resource.name, resource.key);
    names[index] = label;
    for (int number = 2; !taken.insert(names[index]).second; ++number)
      names[index] = fmt::format("{}-{}", label, number);
  }
  return names;
}

std::string own_name(const Resource& group, const ResourceSchema& schema) {
  for (const std::string_view field : schema.name_arguments) {
    std::string name = text_at(group.values, field);
    // A service may use the id as the name of a group that was given none.
    if (!name.empty() && (schema.are_names_ids || name != group.id)) return name;
  }
  return {};
}

}  // namespace

std::vector<std::string> names_for(std::span<const Resource* const> resources) {
  std::vector<std::string> names;
  for (const Resource* resource : resources) {
    names.push_back(resource->is_from_api() ? resource->name
                                            : label_of_address("", resource->name, resource->key));
  }
  return told_apart(std::move(names), resources);
}

std::vector<std::string> own_names_for(std::span<const Resource* const> resources,
                                       const input::Names& arguments) {
  std::vector<std::string> names;
  for (const Resource* resource : resources) {
    std::string& name = names.emplace_back();
    for (const std::string_view argument : arguments) {
      if (name.empty()) name = text_at(resource->values, argument);
    }
  }
  return told_apart(std::move(names), resources);
}

void gather_groups(Translation& translation) {
  std::vector<const Resource*> owners = translation.all(kGroupKind);
  std::ranges::copy(translation.all(kNodePoolKind), std::back_inserter(owners));
  // A group that both a tool and the API describe is translated from the tool's file. The response
  // only supplies what that lacks, through `GroupDraft::live`.
  std::erase_if(owners, [&](const Resource* group) {
    const Resource* first = translation.find(group->kind, Node::of(group->id));
    if (first == nullptr || first == group) return false;
    if (!group->is_from_api()) {
      translation.draft.skip(*group, first->file + " has a group of that id or address",
                             "give one plan or state of each set of resources");
    }
    return true;
  });
  std::vector<std::string> names;
  for (const Resource* owner : owners) {
    const auto agreed = translation.names.find(owner->address);
    names.push_back(agreed != translation.names.end() ? agreed->second
                                                      : own_name(*owner, translation.schema));
  }
  names = told_apart(std::move(names), owners);

  std::map<std::string, std::size_t> by_id;
  for (std::size_t index = 0; index < owners.size(); ++index) {
    const Resource& owner = *owners[index];
    const bool is_node_pool = owner.kind == kNodePoolKind;
    translation.names[owner.address] = names[index];
    translation.groups.push_back(
        {&owner, names[index],
         input::path_to(is_node_pool ? "node_pools" : "groups", names[index])});
    translation.groups.back().live = translation.live(owner);
    if (!is_node_pool) by_id.insert({{owner.id, index}, {owner.former_id, index}});
  }
  by_id.erase("");

  std::set<std::string> strays;
  for (const Resource& member : translation.resources) {
    if (!member.kind.is_group_member) continue;
    const auto owner = by_id.find(translation.translator.group_id_of(translation, member));
    const Resource* first = translation.find(member.kind, Node::of(member.id));
    if (owner == by_id.end()) {
      // The API's copy of a resource, or a second file's, needs no warning of its own.
      if (first != nullptr && first != &member) continue;
      if (member.kind == kInstanceKind && !strays.insert(member.file).second) continue;
      translation.draft.skip(member, "its scaling group is not in these files",
                             fmt::format("give the group's own state or {} response too",
                                         translation.terms.groups_call));
    } else if (first == nullptr || first == &member) {
      translation.groups[owner->second].members.push_back(&member);
    }
  }
}

void ensure_size_limits(Draft& draft, GroupDraft& group) {
  constexpr double kGuessedHeadroom = 2;
  const auto size = [&](std::string_view name) { return number_at(group.node, name); };
  const auto require = [&](const char* name, double standard) {
    if (group.node.find(name) != nullptr) return;
    group.node.put(name, Node::of(standard));
    draft.guess(*group.resource, group.path_of(name),
                fmt::format("`{}` is taken to be {}", name, standard), "NUMBER");
  };
  require("min_size", std::min(1.0, size("max_size").value_or(1)));
  require("max_size", kGuessedHeadroom * std::max({1.0, size("desired_capacity").value_or(0),
                                                   size("min_size").value_or(0)}));
}

Node merge_instances(std::vector<Node> entries) {
  Node merged = Node::list();
  std::map<std::string, std::size_t> positions;
  for (Node& entry : entries) {
    const auto [position, is_new] =
        positions.emplace(input::to_json(entry), merged.children.size());
    if (is_new) merged.children.push_back(std::move(entry));
    Node& kept = merged.children[position->second];
    kept.put("count", Node::of(number_at(kept, "count").value_or(0) + 1));
  }
  return merged;
}

}  // namespace fleetsim::import
