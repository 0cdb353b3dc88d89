#include "sim/import/translation/translation.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/import/terraform/configuration.h"

namespace fleetsim {
namespace {

/// Gives every name that is empty or shared its fallback, and then a number if need be.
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

std::string own_name(const Resource& group) {
  for (const char* field : {"scaling_group_name", "node_pool_name", "name"}) {
    std::string name = text_at(group.values, field);
    // The service names a group after its id unless it is told otherwise.
    if (!name.empty() && name != group.id) return name;
  }
  return {};
}

bool belongs_to_a_group(ResourceKind kind) {
  using enum ResourceKind;
  return kind == kConfiguration || kind == kContainerConfiguration || kind == kInstance ||
         (kind >= kRule && kind <= kSuspension);
}

/// A task that runs a rule belongs to the rule's group.
const Node& group_link(const Translation& translation, const Resource& member) {
  const Resource* rule =
      translation.find(ResourceKind::kRule, value_at(member.values, "scheduled_action"));
  return value_at((rule != nullptr ? *rule : member).values, "scaling_group_id");
}

}  // namespace

std::vector<const Resource*> GroupDraft::members_of(ResourceKind kind) const {
  std::vector<const Resource*> found = members;
  std::erase_if(found, [kind](const Resource* member) { return member->kind != kind; });
  return found;
}

Translation::Translation(const Inventory& inventory, const ImportOptions& given)
    : resources(inventory.resources), options(given) {
  for (const Resource& resource : resources) {
    by_id_.emplace(std::pair{resource.kind, resource.id}, &resource);
    if (resource.kind == ResourceKind::kTemplate)
      template_sources[resource.id].push_back(&resource);
    if (resource.is_from_api())
      live_by_id_.emplace(std::pair{resource.kind, resource.id}, &resource);
    if (!resource.former_id.empty())
      by_id_.emplace(std::pair{resource.kind, resource.former_id}, &resource);
  }
}

std::vector<const Resource*> Translation::all(ResourceKind kind) const {
  std::vector<const Resource*> found;
  for (const Resource& resource : resources) {
    if (resource.kind == kind) found.push_back(&resource);
  }
  return found;
}

const Resource* Translation::find(ResourceKind kind, const Node& link) const {
  std::string id = id_in(link);
  // A rule is named by its ARI, which ends in its id.
  if (id.starts_with("ari:")) id.erase(0, id.rfind('/') + 1);
  const auto found = by_id_.find({kind, id});
  return found != by_id_.end() && !id.empty() ? found->second : nullptr;
}

const Resource* Translation::live(const Resource& resource) const {
  if (resource.is_from_api()) return &resource;
  const auto found = live_by_id_.find({resource.kind, resource.id});
  return found != live_by_id_.end() && !resource.is_new() ? found->second : nullptr;
}

void Translation::report_guessed_link(const Resource& resource, std::string_view argument,
                                      const std::string& path, std::string_view example) {
  const auto found = resource.guessed_links.find(argument);
  if (found != resource.guessed_links.end()) draft.guess(resource, path, found->second, example);
}

std::string Translation::printable_id(const Node& link, std::string_view prefix) {
  if (link.is_text()) return link.text;
  const std::string key = id_in(link).empty() ? fmt::format(" {}", stand_ins_.size()) : id_in(link);
  return fmt::format("{}-{}", prefix, stand_ins_.emplace(key, stand_ins_.size() + 1).first->second);
}

std::vector<std::string> names_for(std::span<const Resource* const> resources) {
  std::vector<std::string> names;
  for (const Resource* resource : resources) {
    names.push_back(resource->is_from_api() ? resource->name
                                            : label_of_address("", resource->name, resource->key));
  }
  return told_apart(std::move(names), resources);
}

void gather_groups(Translation& translation) {
  std::vector<const Resource*> owners = translation.all(ResourceKind::kGroup);
  std::ranges::copy(translation.all(ResourceKind::kPool), std::back_inserter(owners));
  // Terraform's word on a group outranks the API's, which is there for what it lacks.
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
    names.push_back(agreed != translation.names.end() ? agreed->second : own_name(*owner));
  }
  names = told_apart(std::move(names), owners);

  std::map<std::string, std::size_t> by_id;
  for (std::size_t index = 0; index < owners.size(); ++index) {
    const Resource& owner = *owners[index];
    const bool is_pool = owner.kind == ResourceKind::kPool;
    translation.names[owner.address] = names[index];
    translation.groups.push_back(
        {&owner, names[index], path_to(is_pool ? "node_pools" : "groups", names[index])});
    translation.groups.back().live = translation.live(owner);
    if (!is_pool) by_id.insert({{owner.id, index}, {owner.former_id, index}});
  }
  by_id.erase("");

  std::set<std::string> strays;
  for (const Resource& member : translation.resources) {
    if (!belongs_to_a_group(member.kind)) continue;
    const auto owner = by_id.find(id_in(group_link(translation, member)));
    const Resource* first = translation.find(member.kind, Node::of(member.id));
    if (owner == by_id.end()) {
      // The API's copy of a resource, or a second file's, needs no warning of its own.
      if (first != nullptr && first != &member) continue;
      if (member.kind == ResourceKind::kInstance && !strays.insert(member.file).second) continue;
      translation.draft.skip(member, "its scaling group is not in these files",
                             "give the group's own state or DescribeScalingGroups response too");
    } else if (first == nullptr || first == &member) {
      translation.groups[owner->second].members.push_back(&member);
    }
  }
}

}  // namespace fleetsim
