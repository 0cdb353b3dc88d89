// A group's own arguments, as the provider sends them (docs/model/aws-terraform.md).

#include <fmt/core.h>

#include <algorithm>

#include "sim/import/translation/groups.h"
#include "sim/providers/aws/import/groups/groups.h"
#include "sim/providers/aws/scenario/fields/fields.h"

namespace fleetsim::aws {

using import::erase_values;
using import::number_at;
using import::Resource;
using import::Translation;
using import::value_at;
using input::Node;

namespace {

class GroupTranslator {
 public:
  GroupTranslator(Translation& translation, import::GroupDraft& group)
      : translation_(translation),
        draft_(translation.draft),
        group_(group),
        resource_(*group.resource),
        node_(group.node) {}

  /// `earlier` translates what runs before the plan; null if there is no plan, or it is that side.
  void translate(AlarmIndex& all_alarms, Translation* earlier) {
    copy_arguments();
    import::ensure_size_limits(draft_, group_);
    settle_desired_capacity();
    settle_health();
    settle_warm_pool();
    tidy();

    translate_subnets(translation_, group_);
    const ImportedSource source = translate_launch_source(translation_, resource_, group_.path);
    node_.put(source.field.key, source.field);
    group_.image = source.image();
    translate_target_groups(translation_, group_);

    WatchedMetrics metrics(draft_, resource_);
    GroupAlarms alarms(translation_, group_, all_alarms, metrics,
                       translate_policies(translation_, group_, metrics));
    translate_schedules(translation_, group_);
    translate_hooks(translation_, group_);
    translate_refreshes(translation_, group_, alarms);
    alarms.finish();
    warn_of_size_reset();

    std::optional<FormerLaunches> former;
    if (earlier != nullptr && may_change(source))
      former = FormerLaunches{translate_former_source(translation_, *earlier, resource_), earlier};
    translate_instances(translation_, group_, source, former ? &*former : nullptr);
  }

 private:
  void copy_arguments() {
    node_ = draft_.arguments(
        resource_, group_record(), group_.path,
        {"availability_zones", "vpc_zone_identifier", "vpc_zone_identifiers", "launch_template",
         "mixed_instances_policy", "launch_configuration", "target_group_arns", "load_balancers",
         "traffic_source", "traffic_sources", "initial_lifecycle_hook", "initial_lifecycle_hooks"});
    if (resource_.address != group_.name) draft_.remark(group_.path, resource_.address);
  }

  bool may_change(const ImportedSource& source) const {
    if (resource_.is_new()) return false;
    return resource_.is_edited("launch_template") ||
           resource_.is_edited("mixed_instances_policy") ||
           resource_.is_edited("launch_configuration") ||
           (source.resource != nullptr &&
            (source.resource->is_new() || source.resource->former != nullptr));
  }

  /// A size that the plan leaves alone is whatever scaling has made it, within the new limits.
  void settle_desired_capacity() {
    if (resource_.is_new() || resource_.is_edited("desired_capacity")) return;
    std::optional<double> size =
        group_.live != nullptr ? number_at(group_.live->values, "desired_capacity") : std::nullopt;
    if (!size) size = number_at(node_, "desired_capacity");
    if (!size) return;
    const double least = number_at(node_, "min_size").value_or(0);
    const double most = number_at(node_, "max_size").value_or(*size);
    node_.put("desired_capacity", Node::of(std::min(std::max(*size, least), most)));
  }

  void settle_health() {
    constexpr double kProviderGracePeriod = 300;
    if (!resource_.is_from_api() &&
        import::is_unset(value_at(resource_.values, "health_check_grace_period")))
      node_.put("health_check_grace_period", Node::of(kProviderGracePeriod));
    const std::string type = import::text_at(resource_.values, "health_check_type");
    if (type == "EC2") {
      erase_values(node_, {"health_check_type"});
    } else if (!type.empty()) {
      node_.put("health_check_type", Node::of(type));
    }
  }

  void settle_warm_pool() {
    const std::vector<const Resource*> pools = group_.members_of(kWarmPoolKind);
    // The group's own description, or a plan's, outranks this one.
    if (pools.empty() || node_.find("warm_pool") != nullptr || resource_.is_edited("warm_pool"))
      return;
    Node copy = draft_.arguments(*pools[0], group_record(), group_.path);
    node_.put("warm_pool", import::section(copy, "warm_pool"));
  }

  /// Drops what a state holds for a setting that the group does not have.
  void tidy() {
    const auto is_zero_in = [](const Node& values, std::string_view name) {
      return number_at(values, name) == 0;
    };
    constexpr const char* kWarmup = "default_instance_warmup";
    const bool is_warmup_known =
        resource_.is_edited(kWarmup) ||
        (group_.live != nullptr && is_zero_in(group_.live->values, kWarmup));
    if (is_zero_in(node_, kWarmup) && !is_warmup_known) erase_values(node_, {kWarmup});
    if (is_zero_in(node_, "max_instance_lifetime")) erase_values(node_, {"max_instance_lifetime"});
    if (number_at(node_, "instance_maintenance_policy.min_healthy_percentage").value_or(-1) < 0 ||
        !number_at(node_, "instance_maintenance_policy.max_healthy_percentage"))
      erase_values(node_, {"instance_maintenance_policy"});
    drop_empty_blocks(node_);
  }

  /// A plan does not show `ignore_changes`. It only leaves the size as it is.
  void warn_of_size_reset() {
    const std::optional<double> size = number_at(resource_.values, "desired_capacity");
    const std::optional<double> former = number_at(resource_.former_values(), "desired_capacity");
    const bool scales = node_.find("policies") != nullptr || node_.find("schedules") != nullptr;
    if (!size || !former || resource_.is_ignored("desired_capacity")) return;
    std::string message;
    if (resource_.is_new() && scales) {
      message = fmt::format(
          "unless `ignore_changes` lists it, every apply puts `desired_capacity` "
          "back to {} after scaling has moved it",
          *size);
    } else if (*size < *former || (*size > *former && scales)) {
      message = fmt::format(
          "the apply takes `desired_capacity` from {} to {}, and every later one "
          "puts it back there",
          *former, *size);
    } else {
      return;
    }
    draft_.warn(
        WarningCode::kProviderSends, resource_, group_.path_of("desired_capacity"),
        message + " (AWS-TF-6)",
        "to leave the size to scaling, remove the argument or list it under `ignore_changes`");
  }

  Translation& translation_;
  import::Draft& draft_;
  import::GroupDraft& group_;
  const Resource& resource_;
  Node& node_;
};

}  // namespace

void translate_groups(Translation& translation) {
  std::optional<Translation> earlier;
  if (&translation.running.resources != &translation.resources)
    earlier.emplace(translation.translator, translation.running, translation.running,
                    translation.options);
  count_subnet_addresses(translation);
  AlarmIndex alarms(translation);
  for (import::GroupDraft& group : translation.groups)
    GroupTranslator(translation, group).translate(alarms, earlier ? &*earlier : nullptr);
  alarms.report_unused(translation.draft);
  report_stray_attributes(translation);
  translate_calendar(translation);
}

std::span<const Node> entries_in(const Node& values, std::string_view singular) {
  const std::span<const Node> entries = import::entries_at(values, singular);
  return entries.empty() ? import::entries_at(values, fmt::format("{}s", singular)) : entries;
}

void drop_empty_blocks(Node& node) {
  for (Node& child : node.children) drop_empty_blocks(child);
  if (!node.is_object()) return;
  // These mean something even when all within them is at its default.
  std::erase_if(node.children, [](const Node& child) {
    return import::is_unset(child) &&
           !(child.is_object() &&
             import::is_among(child.key, {"instance_refresh", "preferences", "warm_pool",
                                          "vcpu_count", "memory_mib"}));
  });
}

}  // namespace fleetsim::aws
