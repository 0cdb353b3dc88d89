// A group's load balancers. Only their number and their weights are simulated.

#include <algorithm>

#include "sim/providers/alibaba/import/groups/groups.h"

namespace fleetsim::alibaba {

using import::Draft;
using import::entries_at;
using import::GroupDraft;
using import::Resource;
using input::Node;

namespace {

Node server_group(Draft& draft, const Resource& owner, const Node& values,
                  const std::string& path) {
  const Node& weight = import::value_at(values, "weight");
  // The API's default is the model's, and a gateway load balancer has no weights.
  if (import::is_withheld(weight) || (import::is_unset(weight) && owner.is_from_api()) ||
      import::is_word_at(values, "type", "GWLB")) {
    return Node::object();
  }
  if (!import::is_unset(weight))
    return input::object_of({{"weight", import::number_or_itself(weight)}});
  draft.warn(WarningCode::kProviderSends, owner, path,
             "the provider sends an omitted `weight` as 0, which gets no traffic (TF-8)",
             "write a `weight` from 1 to 100");
  return input::object_of({{"weight", Node::of(0.0)}});
}

void add_server_group(Draft& draft, GroupDraft& group, const Resource& owner, const Node& values) {
  import::append_to(group.node, "server_groups",
                    server_group(draft, owner, values, group.path_of("server_groups")));
}

/// The server groups of classic load balancers, listed by balancer.
void add_vserver_groups(Draft& draft, GroupDraft& group, const Resource& owner) {
  for (const Node& balancer : entries_at(owner.values, "vserver_groups")) {
    for (const char* spelling : {"vserver_attributes", "VServerGroupAttributes"}) {
      for (const Node& entry : entries_at(balancer, spelling))
        add_server_group(draft, group, owner, entry);
    }
  }
}

void add_classic_balancers(import::Translation& translation, GroupDraft& group) {
  const Resource& resource = *group.resource;
  // The API lists a balancer again with its weight, which only a server group can hold here.
  std::set<std::string> weighted;
  for (const Node& entry : entries_at(resource.values, "LoadBalancerConfigs")) {
    add_server_group(translation.draft, group, resource, entry);
    weighted.insert(import::text_at(entry, "LoadBalancerId"));
  }
  // Their number is known even if their ids are not.
  for (const Node& id : entries_at(resource.values, "loadbalancer_ids")) {
    if (!weighted.contains(id.text))
      import::append_to(group.node, "loadbalancer_ids",
                        Node::of(translation.printable_id(id, "balancer")));
  }
}

}  // namespace

void translate_balancers(import::Translation& translation, GroupDraft& group) {
  Draft& draft = translation.draft;
  const Resource& resource = *group.resource;
  for (const char* spelling : {"alb_server_group", "alb_server_groups"}) {
    for (const Node& entry : entries_at(resource.values, spelling)) {
      import::append_to(group.node, "alb_server_group",
                        server_group(draft, resource, entry, group.path_of("alb_server_group")));
    }
  }
  add_vserver_groups(draft, group, resource);
  for (const Resource* attachment : group.members_of(kServerGroupKind)) {
    if (import::is_unset(import::value_at(attachment->values, "vserver_groups")))
      add_server_group(draft, group, *attachment, attachment->values);
    add_vserver_groups(draft, group, *attachment);
    translation.report_guessed_link(*attachment, "scaling_group_id", group.path_of("server_groups"),
                                    "null");
  }
  add_classic_balancers(translation, group);
}

}  // namespace fleetsim::alibaba
