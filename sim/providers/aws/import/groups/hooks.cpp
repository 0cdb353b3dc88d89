// A group's lifecycle hooks, whether they are resources of their own or written inline.

#include <fmt/core.h>

#include <algorithm>

#include "sim/import/translation/groups.h"
#include "sim/providers/aws/import/activities.h"
#include "sim/providers/aws/import/files/resource_types.h"
#include "sim/providers/aws/import/groups/groups.h"
#include "sim/providers/aws/scenario/fields/fields.h"

namespace fleetsim::aws {

using import::Resource;
using import::text_at;
using input::Node;

namespace {

/// No file says when the automation behind a hook is done. Left at that, a launch hook that
/// abandons on time-out would abandon every launch.
void assume_completion(import::Draft& draft, const Resource& hook, bool is_timed, Node& node,
                       const std::string& path) {
  const std::string field = input::path_to(path, "completes_after");
  const bool is_launch = text_at(node, "lifecycle_transition").ends_with("LAUNCHING");
  if (is_launch && is_timed) {
    node.put("completes_after", Node::of("0s"));
    draft.remark(field, "The boot time from the group's activities includes this wait");
  } else if (is_launch && text_at(node, "default_result") != "CONTINUE") {
    const std::optional<double> timeout = import::number_at(node, "heartbeat_timeout");
    const Duration wait = timeout ? std::min(kMinute, from_seconds(*timeout / 2)) : kMinute;
    node.put("completes_after", Node::of(duration_literal(wait)));
    draft.guess(hook, field,
                fmt::format("the launch hook is taken to be completed after {}; if nothing "
                            "completes it, every launch is abandoned",
                            format_duration(wait)),
                "TIME");
  } else {
    draft.remark(path, "It waits until it times out, unless `completes_after` says otherwise");
  }
}

void add_imported_hook(import::Translation& translation, import::GroupDraft& group,
                       const Resource& hook, const std::string& name) {
  const std::string path = input::path_to(group.path_of("lifecycle_hooks"), name);
  Node node = translation.draft.arguments(
      hook, import::record_under(group_record(), "lifecycle_hooks"), path);
  if (node.find("lifecycle_transition") == nullptr) {
    translation.draft.skip(hook, fmt::format("the `lifecycle_transition` of {} is not known", name),
                           fmt::format("describe it under `{}` in a --with file", path));
    return;
  }
  assume_completion(translation.draft, hook, has_timed_launches(translation, group), node, path);
  translation.report_guessed_link(hook, kGroupLink, path, "null");
  import::section(group.node, "lifecycle_hooks").put(name, std::move(node));
}

}  // namespace

void translate_hooks(import::Translation& translation, import::GroupDraft& group) {
  const std::vector<const Resource*> hooks = group.members_of(import::kHookKind);
  std::vector<std::string> names = import::own_names_for(hooks, {"name"});
  for (std::size_t index = 0; index < hooks.size(); ++index)
    add_imported_hook(translation, group, *hooks[index], names[index]);

  for (const Node& values : entries_in(group.resource->values, "initial_lifecycle_hook")) {
    std::string name = text_at(values, "name");
    if (name.empty()) name = fmt::format("hook-{}", names.size() + 1);
    // An inline hook is only sent on create, so another description of it is newer.
    if (std::ranges::count(names, name) > 0) continue;
    add_imported_hook(translation, group, import::part_of(*group.resource, values), name);
    names.push_back(std::move(name));
  }
}

}  // namespace fleetsim::aws
