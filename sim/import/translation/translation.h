#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "sim/import/draft/draft.h"
#include "sim/import/options.h"

namespace fleetsim {

/// A scaling group or a node pool, with the resources that belong to it.
struct GroupDraft {
  const Resource* resource = nullptr;
  std::string name;
  std::string path;
  Node node = Node::object();
  std::vector<const Resource*> members;
  /// By id.
  std::map<std::string, std::string> configuration_names;
  /// What it launches now; empty if that is not known.
  std::string image;
  /// The group as the API reports it, which may be `resource` itself; null without that response.
  const Resource* live = nullptr;
  /// The version of a launch template that it launches, as `TemplateUse::configuration` names it.
  std::string template_version;
  bool launches_spot = false;
  /// Whether the plan changes what it launches from.
  bool is_source_edited = false;

  std::vector<const Resource*> members_of(ResourceKind kind) const;
  std::string path_of(std::string_view field) const { return path_to(path, field); }
};

/// What the translators of one inventory share. They only translate: all behaviour is the model's.
struct Translation {
  Translation(const Inventory& inventory, const ImportOptions& given);

  std::vector<const Resource*> all(ResourceKind kind) const;
  /// By the id in a link; null if the files do not hold it.
  const Resource* find(ResourceKind kind, const Node& link) const;
  /// What the API reports of the resource; null if there is no such response, or it is yet to be
  /// made.
  const Resource* live(const Resource& resource) const;
  /// Warns if the reference in `argument` was a guess.
  void report_guessed_link(const Resource& resource, std::string_view argument,
                           const std::string& path, std::string_view example);
  /// A stand-in for an id that must not be printed or is not known, or else the id.
  std::string printable_id(const Node& link, std::string_view prefix);

  const std::vector<Resource>& resources;
  const ImportOptions& options;
  Draft draft;
  std::vector<GroupDraft> groups;
  /// The groups' names by address. Both sides of a plan share them, so a rename changes nothing.
  std::map<std::string, std::string> names;
  /// The group that each refresh is for, by address.
  std::map<std::string, std::string> refreshed_groups;
  /// On the earlier side of a plan, the groups whose refresh the plan starts.
  std::set<std::string> groups_to_be_refreshed;
  /// All that describes each launch template, by its id.
  std::map<std::string, std::vector<const Resource*>> template_sources;
  /// By the vSwitch's id.
  std::map<std::string, double> addresses_in_use;
  std::set<std::string> zones;
  std::set<std::string> vswitches;
  /// The types in use, each with a resource that names it.
  std::map<std::string, const Resource*> types;

 private:
  std::map<std::pair<ResourceKind, std::string>, const Resource*> by_id_;
  std::map<std::pair<ResourceKind, std::string>, const Resource*> live_by_id_;
  std::map<std::string, std::size_t> stand_ins_;
};

/// A name for each resource, unique among them: a short one where that is enough.
std::vector<std::string> names_for(std::span<const Resource* const> resources);

/// How many addresses of each vSwitch, by its id, the instances at time 0 hold.
std::map<std::string, double> count_addresses_in_use(const Inventory& inventory);

/// A version of a launch template.
struct TemplateUse {
  std::string name;
  /// As its user asks for it: a number, `Latest`, `Default` or nothing.
  std::string version;
  /// The number that this stands for.
  std::string number;
  /// Whether the plan makes or changes the template.
  bool is_edited = false;

  /// What the scenario's `instances` call it.
  std::string configuration() const { return name + ":" + number; }
};

// The translators, in the order in which they run.

/// Makes `groups`, and hands each its members.
void gather_groups(Translation& translation);
void translate_group(Translation& translation, GroupDraft& group);
void translate_pool(Translation& translation, GroupDraft& pool);
void translate_cluster(Translation& translation);
void translate_calendar(Translation& translation);
void translate_samples(Translation& translation);
void translate_market(Translation& translation);
void calibrate(Translation& translation);

// The parts of a group.

void translate_vswitches(Translation& translation, GroupDraft& group);
/// Makes a zone known although no vSwitch of the files lies in it.
void add_zone(Translation& translation, const std::string& zone);
void translate_sources(Translation& translation, GroupDraft& group);
void use_template(Translation& translation, GroupDraft& group);
/// Declares the launch template in `link`, and makes it hold `version`.
TemplateUse translate_template(Translation& translation, const Resource& user, const Node& link,
                               const Node& version, const Node& overrides);
void translate_balancers(Translation& translation, GroupDraft& group);
void translate_fleet(Translation& translation, GroupDraft& group);
void translate_policies(Translation& translation, GroupDraft& group);
void translate_refreshes(Translation& translation, const GroupDraft& group);

}  // namespace fleetsim
