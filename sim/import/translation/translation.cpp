#include "sim/import/translation/translation.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/import/inventory/address.h"

namespace fleetsim::import {

using input::Node;

std::vector<const Resource*> GroupDraft::members_of(ResourceKind kind) const {
  std::vector<const Resource*> found = members;
  std::erase_if(found, [kind](const Resource* member) { return member->kind != kind; });
  return found;
}

Translation::Translation(const Translator& chosen, const Inventory& inventory,
                         const Inventory& running_now, const ImportOptions& given)
    : translator(chosen),
      schema(chosen.schema()),
      terms(chosen.terms()),
      resources(inventory.resources),
      running(running_now),
      options(given),
      draft(schema) {
  for (const Resource& resource : resources) {
    by_id_.emplace(std::pair{resource.kind, resource.id}, &resource);
    if (resource.kind == kTemplateKind) template_descriptions[resource.id].push_back(&resource);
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
  const std::string id = schema.linked_id(id_in(link));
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
  if (link.is_text() && link.text.starts_with(kStandInPrefix))
    return label_of_address("", link.text.substr(kStandInPrefix.size()), "");
  if (link.is_text()) return link.text;
  const std::string key = id_in(link).empty() ? fmt::format(" {}", stand_ins_.size()) : id_in(link);
  return fmt::format("{}-{}", prefix, stand_ins_.emplace(key, stand_ins_.size() + 1).first->second);
}

void Translation::note_types(const Resource& resource, const Node& node) {
  for (const Node& child : node.children) {
    const bool names_type = child.key == "instance_type" || node.key == "instance_types";
    if (child.is_text() && names_type) types.emplace(child.text, &resource);
    note_types(resource, child);
  }
}

}  // namespace fleetsim::import
