#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "sim/import/draft/draft.h"
#include "sim/import/options.h"
#include "sim/import/translator.h"

namespace fleetsim::import {

/// A scaling group or a node pool, with the resources that belong to it.
struct GroupDraft {
  const Resource* resource = nullptr;
  std::string name;
  std::string path;
  input::Node node = input::Node::object();
  std::vector<const Resource*> members;
  /// The scenario's names of its launch configurations, by id.
  std::map<std::string, std::string> configuration_names;
  /// The image that it launches, which is empty if that is not known.
  std::string image;
  /// The group as the API reports it, which may be `resource` itself; null without that response.
  const Resource* live = nullptr;
  /// The version of a launch template that it launches, as `TemplateUse::configuration` names it.
  std::string template_version;
  bool launches_spot = false;
  /// Whether the plan changes what it launches from.
  bool is_launch_edited = false;

  std::vector<const Resource*> members_of(ResourceKind kind) const;
  std::string path_of(std::string_view field) const { return input::path_to(path, field); }
};

/// One inventory on its way to a scenario. Translating only restates what the files say; how the
/// service behaves is left to the model.
struct Translation {
  Translation(const Translator& chosen, const Inventory& inventory, const Inventory& running_now,
              const ImportOptions& given);

  std::vector<const Resource*> all(ResourceKind kind) const;
  /// The resource that a link names, or null if the files do not hold it.
  const Resource* find(ResourceKind kind, const input::Node& link) const;
  /// What the API reports of the resource; null if there is no such response, or it is yet to be
  /// made.
  const Resource* live(const Resource& resource) const;
  /// Warns if the reference in `argument` was a guess.
  void report_guessed_link(const Resource& resource, std::string_view argument,
                           const std::string& path, std::string_view example);
  /// Returns the id, or a stand-in such as `PREFIX-1` if it is sensitive or not known yet.
  std::string printable_id(const input::Node& link, std::string_view prefix);
  /// Adds to `types` every instance type that is named anywhere within `node`.
  void note_types(const Resource& resource, const input::Node& node);

  const Translator& translator;
  const ResourceSchema& schema;
  const ImportTerms& terms;
  const std::vector<Resource>& resources;
  /// What runs before any plan is applied. It is the same for both sides of a plan.
  const Inventory& running;
  const ImportOptions& options;
  Draft draft;
  std::vector<GroupDraft> groups;
  /// The groups' names by address. Both sides of a plan share them, so a rename changes nothing.
  std::map<std::string, std::string> names;
  /// The group that each refresh is for, by address. A group whose own update starts a refresh is
  /// listed under its own address.
  std::map<std::string, std::string> refreshed_groups;
  /// On the earlier side of a plan, the groups whose refresh the plan starts.
  std::set<std::string> groups_to_be_refreshed;
  /// By a launch template's id, its resource and each of its versions that the API reports.
  std::map<std::string, std::vector<const Resource*>> template_descriptions;
  /// How many addresses of each subnet, by its id, the instances at time 0 hold.
  std::map<std::string, double> addresses_in_use;
  /// The zones and the subnets that the draft has declared.
  std::set<std::string> zones;
  std::set<std::string> subnets;
  /// The instance types in use, each with a resource that names it.
  std::map<std::string, const Resource*> types;
  /// Parts of resources that have to last as long as `types` may point to them.
  std::deque<Resource> parts;

 private:
  std::map<std::pair<ResourceKind, std::string>, const Resource*> by_id_;
  std::map<std::pair<ResourceKind, std::string>, const Resource*> live_by_id_;
  std::map<std::string, std::size_t> stand_ins_;
};

}  // namespace fleetsim::import
