// Node pools, and the cluster's and the autoscaler's settings.

#include <fmt/core.h>

#include <algorithm>

#include "sim/import/translation/subnets.h"
#include "sim/providers/alibaba/import/groups/groups.h"
#include "sim/providers/alibaba/import/groups/launch_settings.h"
#include "sim/providers/alibaba/scenario/fields.h"

namespace fleetsim::alibaba {

using import::erase_values;
using import::is_zero;
using import::Resource;
using import::text_at;
using import::Translation;
using import::value_at;
using input::Node;

namespace {

/// A state holds every block and every choice, in use or not.
void drop_unused_pool_fields(const Resource& resource, Node& node) {
  for (const char* block : {"scaling_config", "management"}) {
    if (is_zero(value_at(value_at(node, block), "enable"))) erase_values(node, {block});
  }
  for (const char* block : {"kubelet_configuration", "rolling_policy", "auto_mode"}) {
    Node* given = node.find(block);
    if (given == nullptr) continue;
    std::erase_if(given->children,
                  [](const Node& child) { return is_zero(child) || import::is_unset(child); });
    if (given->children.empty()) erase_values(node, {block});
  }
  if (Node* patterns = node.find("instance_patterns")) {
    for (Node& pattern : patterns->children) std::erase_if(pattern.children, is_zero);
    erase_values(node, {"instance_types"});
  }
  if (text_at(node, "instance_charge_type") != "PrePaid")
    erase_values(node, {"instance_charge_type", "period", "auto_renew", "auto_renew_period"});
  if (text_at(node, "multi_az_policy") != "COST_OPTIMIZED" && !resource.is_new()) {
    erase_values(node, {"on_demand_base_capacity", "on_demand_percentage_above_base_capacity",
                        "spot_instance_pools", "compensate_with_on_demand"});
  }
  if (text_at(node, "spot_strategy") != "SpotWithPriceLimit" && !resource.is_new())
    erase_values(node, {"spot_price_limit"});
  std::erase_if(node.children, [](const Node& field) {
    return import::is_among(field.text, {"NoSpot", "PRIORITY", "release"}) ||
           (is_zero(field) &&
            import::is_among(field.key, {"spot_instance_pools", "spot_instance_remedy",
                                         "unschedulable", "update_nodes"}));
  });
}

void settle_pool_size(import::Draft& draft, import::GroupDraft& pool) {
  const Resource& resource = *pool.resource;
  Node& node = pool.node;
  const Node& wanted = value_at(resource.values, "desired_size");
  const std::span<const Node> machines = import::entries_at(resource.values, "instances");
  const std::optional<double> running = import::number_at(resource.values, "node_count");
  const bool autoscales =
      node.find("scaling_config") != nullptr || node.find("auto_mode") != nullptr;
  std::optional<double> size = import::number_in(wanted);
  // A state may hold a `desired_size` of 0 for a pool that is sized in another way.
  const bool is_stored_zero =
      size == 0 && !resource.is_new() && !resource.is_written("desired_size");
  if (running && (!size || is_stored_zero || autoscales)) size = running;
  if (!size && !machines.empty()) size = machines.size();
  if (autoscales && size <= import::number_at(node, "scaling_config.min_size").value_or(0)) return;
  if (size) {
    node.put("desired_size", Node::of(*size));
  } else if (!wanted.text.empty() && wanted.is_text()) {
    node.put("desired_size", Node::of(wanted.text));  // The reader says what is wrong with it.
  }
  if (!autoscales) return;
  if (!running || resource.is_written("desired_size")) {
    draft.warn(WarningCode::kSizeWithAutoscaling, resource, pool.path_of("desired_size"),
               "the autoscaler sets this pool's size, so `desired_size` is only where it starts",
               "remove it");
    return;
  }
  draft.remark(pool.path_of("desired_size"),
               "The nodes that it has now, which the autoscaler starts from");
  draft.root().put("allow", input::list_of({Node::of(name_of(WarningCode::kSizeWithAutoscaling))}));
}

/// The scenario has one cluster, so the first resource of a kind stands for all.
const Resource* only_one(Translation& translation, import::ResourceKind kind) {
  const std::vector<const Resource*> found = translation.all(kind);
  for (std::size_t index = 1; index < found.size(); ++index) {
    translation.draft.skip(*found[index], "a scenario has one cluster, which all its pools share",
                           "import each cluster from a state of its own");
  }
  return found.empty() ? nullptr : found[0];
}

/// `priorities` lists pools by id, with commas between.
Node pool_priorities(Translation& translation, const Resource& autoscaler) {
  Node priorities = Node::object();
  for (const Node& level : value_at(autoscaler.values, "priorities").children) {
    Node names = Node::list();
    for (const std::string_view id : input::split(level.text, ',')) {
      const auto pool =
          std::ranges::find_if(translation.groups, [&](const import::GroupDraft& each) {
            return each.resource->id.ends_with(fmt::format(":{}", input::trim(id))) ||
                   text_at(each.resource->values, "scaling_group_id") == input::trim(id);
          });
      if (level.is_text() && !input::trim(id).empty() && pool != translation.groups.end()) {
        names.children.push_back(Node::of(pool->name));
      } else {
        translation.draft.guess(autoscaler, input::path_to("autoscaler.priorities", level.key),
                                "a pool of this priority is not known, and is left out",
                                R"(["POOL"])");
      }
    }
    if (!names.children.empty()) priorities.put(level.key, std::move(names));
  }
  return priorities;
}

void translate_autoscaler(Translation& translation, const Resource& resource) {
  Node node =
      translation.draft.arguments(resource, autoscaler_record(), "autoscaler", {"priorities"});
  if (text_at(node, "expander") == "priority")
    node.put("priorities", pool_priorities(translation, resource));
  if (!node.children.empty()) translation.draft.root().put("autoscaler", std::move(node));
}

void translate_managed_cluster(Translation& translation, const Resource& whole) {
  Resource resource{.origin = whole.origin, .file = whole.file, .address = whole.address};
  resource.values =
      input::object_of({{"node_cidr_mask", value_at(whole.values, "node_cidr_mask")},
                        {"maintenance_window", value_at(whole.values, "maintenance_window")}});
  Node node = translation.draft.arguments(resource, cluster_record(), "cluster");
  if (text_at(node, "maintenance_window.maintenance_time").empty() ||
      is_zero(value_at(node, "maintenance_window.enable"))) {
    erase_values(node, {"maintenance_window"});
  }
  // Of a version such as "1.30.1-aliyun.1", only "1.30" is kept.
  const std::string version = text_at(whole.values, "version");
  if (!version.empty())
    node.put("kubernetes_version", Node::of(version.substr(0, version.find('.', 2))));
  if (!import::entries_at(whole.values, "pod_vswitch_ids").empty()) {
    translation.draft.guess(whole, "cluster.network",
                            "Terway's limit on pods needs each type's `enis` and `ips_per_eni`, so "
                            "Flannel's is used",
                            "NETWORK");
  }
  if (!node.children.empty()) translation.draft.root().put("cluster", std::move(node));
}

}  // namespace

void translate_node_pool(Translation& translation, import::GroupDraft& pool) {
  const Resource& resource = *pool.resource;
  import::Draft& draft = translation.draft;
  pool.node = draft.arguments(resource, node_pool_record(), pool.path,
                              {"vswitch_ids", "instances", "desired_size", "node_count",
                               "containerd_config", "node_pool_id", "scaling_group_id", "vpc_id"});
  draft.remark(pool.path, resource.address);
  drop_unused_pool_fields(resource, pool.node);
  if (text_at(pool.node, "type") == "lingjun") {
    if (translation.zones.empty()) import::add_zone(translation, "zone-1");
    return;
  }
  settle_pool_size(draft, pool);
  if (import::is_withheld(value_at(resource.values, "desired_size"))) {
    draft.guess(resource, pool.path_of("desired_size"),
                fmt::format("`desired_size` is left out, since {}",
                            import::why_missing(value_at(resource.values, "desired_size"))),
                "NUMBER");
  }
  translate_vswitches(translation, pool);
  if (pool.node.find("auto_mode") == nullptr)
    ensure_types(translation, resource, pool.node, pool.path);
  translation.note_types(resource, pool.node);
  pool.image = text_at(pool.node, "image_id");
}

void translate_cluster(Translation& translation) {
  const bool has_pools = !translation.all(import::kNodePoolKind).empty();
  for (const auto& [kind, translate] : {std::pair{kClusterKind, &translate_managed_cluster},
                                        {kAutoscalerKind, &translate_autoscaler}}) {
    const Resource* resource = only_one(translation, kind);
    if (resource != nullptr && has_pools) translate(translation, *resource);
    if (resource != nullptr && !has_pools)
      translation.draft.skip(*resource, "there is no node pool here", "give the pools' state too");
  }
}

}  // namespace fleetsim::alibaba
