// A node pool is read as a scaling group with one configuration, and what ACK adds to it.
#include <fmt/core.h>

#include <cmath>

#include "sim/engine/random.h"
#include "sim/input/document/json_text.h"
#include "sim/input/document/literals.h"
#include "sim/input/kube/quantities.h"
#include "sim/providers/alibaba/ack/pool_settings.h"
#include "sim/providers/alibaba/market.h"
#include "sim/providers/alibaba/scenario/readers.h"
#include "sim/providers/alibaba/settings.h"

namespace fleetsim::alibaba {

using input::Context;
using input::Node;

namespace {

void mark_read(const Node& node) {
  node.was_read = true;
  for (const Node& child : node.children) mark_read(child);
}

/// A hash that does not depend on the order or the spelling of the keys. It is 0 for an empty
/// block.
std::uint64_t revision_of(const Node& block) {
  if (block.is_null() || (block.is_text() && block.text.empty())) return 0;
  if (!block.is_list() && !block.is_object())
    return RandomKey().of(block.is_text() ? block.text : input::to_json(block)).bits();
  std::uint64_t sum = 0;
  for (const Node& child : block.children) {
    const std::uint64_t part = revision_of(child);
    sum += part == 0 || block.is_list() ? part
                                        : RandomKey().of(input::fold(child.key)).of(part).bits();
  }
  return sum;
}

std::optional<int> unless_zero(const Node& node, std::string_view name) {
  const std::optional<int> value = node.maybe<int>(name);
  return value == 0 ? std::nullopt : value;
}

std::optional<int> read_desired_size(const Context& context, const Node& node) {
  const Node* size = node.get("desired_size");
  if (size == nullptr || (size->is_text() && input::trim(size->text).empty())) return std::nullopt;
  const double count =
      size->is_number() ? size->number : input::parse_number(size->text).value_or(-1);
  if (count >= 0 && count <= kGroupSizeMax && std::trunc(count) == count)
    return static_cast<int>(count);
  context.error(*size, fmt::format("`{}` is no number of nodes", size->path),
                fmt::format(R"(give 0 to {}, as in 3 or "3")", kGroupSizeMax));
  return 0;
}

std::optional<SizeRange> read_scaling_config(const Context& context, const Node& block) {
  const SizeRange range{block.value<int>("min_size"), block.value<int>("max_size")};
  if (!block.value<bool>("enable")) return std::nullopt;
  if (range.min > range.max) {
    context.conflict(block, block,
                     fmt::format("`min_size` is {}, above `max_size`, {}", range.min, range.max),
                     "lower the one or raise the other");
    return SizeRange{range.min, range.min};
  }
  constexpr int kServiceMinSizeMax = 1000;
  if (range.min > kServiceMinSizeMax) {
    context.warn(WarningCode::kServiceLimit, block,
                 fmt::format("the service allows a `min_size` of up to {}", kServiceMinSizeMax),
                 "it is simulated, but lower it before you deploy it");
  }
  if (range.max == 0) {
    context.warn(WarningCode::kAutoscalingToZero, block,
                 "this EMPTIES THE POOL: writing `scaling_config` turns autoscaling on, and its "
                 "`max_size` is 0",
                 R"(give `max_size`, or add "enable": false)");
  }
  return range;
}

Kubelet read_kubelet(const Context& context, const Node& block) {
  const auto reservation = [&](std::string_view name) {
    const Node* given = block.get(name);
    if (given == nullptr) return Kubelet::Reservation();
    return Kubelet::Reservation{
        input::read_amount(context, *given, "cpu", input::Unit::kMillicores),
        input::read_amount(context, *given, "memory", input::Unit::kBytes)};
  };
  const Node* eviction = block.get("eviction_hard");
  return {reservation("kube_reserved"), reservation("system_reserved"),
          eviction != nullptr
              ? input::read_amount(context, *eviction, "memory.available", input::Unit::kBytes)
              : std::nullopt,
          block.maybe<int>("max_pods"), revision_of(block)};
}

Management read_management(const Context& context, const Node& block) {
  const auto reboots = [&](std::string_view policy, bool standard) {
    const Node* given = block.get(policy);
    return given != nullptr ? given->maybe<bool>("restart_node").value_or(standard) : standard;
  };
  Management management{.auto_repair = block.value<bool>("auto_repair"),
                        .repair_reboots = reboots("auto_repair_policy", true),
                        .auto_upgrade = block.value<bool>("auto_upgrade"),
                        .auto_fix = block.value<bool>("auto_vul_fix"),
                        .fix_reboots = reboots("auto_vul_fix_policy", false),
                        .max_unavailable = unless_zero(block, "max_unavailable").value_or(1)};
  const std::optional<int> surge = unless_zero(block, "surge");
  const std::optional<int> percentage = unless_zero(block, "surge_percentage");
  if (surge && percentage) context.one_of(block, {"surge", "surge_percentage"}, false);
  management.surge = {1.0 * surge.value_or(percentage.value_or(0)), !surge};
  return block.value<bool>("enable") ? management : Management();
}

RollingPolicy read_rolling(const Context& context, const Node& block, GroupSpec& group) {
  RollingPolicy rolling{unless_zero(block, "max_parallelism"),
                        block.value<PausePolicy>("pause_policy")};
  if (rolling.pause == PausePolicy::kNotPause)
    rolling.batch_interval = block.value<int>("batch_interval") * kMinute;
  if (rolling.batch_interval > Duration{} && rolling.batch_interval < 5 * kMinute) {
    context.warn(WarningCode::kServiceLimit, present(block.get("batch_interval")),
                 "the service allows 5 to 120 minutes",
                 "it is simulated, but raise it before you deploy it");
  }
  for (const Node& name : block.items("node_names")) {
    if (const auto id = input::read_instance_name(context, name, group, false))
      rolling.nodes.push_back(*id);
  }
  return rolling;
}

void read_labels_and_taints(const Context& context, const Node& node,
                            Patch<NodePoolSettings>& patch) {
  if (const Node* given = node.get("labels")) {
    Labels labels;
    const bool is_one_block = given->find("key") != nullptr &&
                              given->children.size() == (given->find("value") != nullptr ? 2U : 1U);
    for (const Node& label : is_one_block ? std::span(given, 1) : std::span(given->children)) {
      const bool is_block = is_one_block || given->is_list();
      labels[is_block ? label.value<std::string>("key") : label.key] =
          input::read_label_value(context, is_block ? label.get("value") : &label);
    }
    set_on_nodes(patch, &NodeTemplate::labels, labels);
  }
  if (const Node* given = node.get("taints")) {
    std::vector<Taint> taints;
    for (const Node& taint : given->children)
      taints.push_back({taint.value<std::string>("key"),
                        input::read_label_value(context, taint.get("value")),
                        taint.value<TaintEffect>("effect")});
    set_on_nodes(patch, &NodeTemplate::taints, taints);
  }
  if (const auto cordoned = node.maybe<bool>("unschedulable"))
    set_on_nodes(patch, &NodeTemplate::unschedulable, *cordoned);
  if (const auto reaches = node.maybe<bool>("update_nodes"))
    set_own(patch, &OwnPoolSettings::update_nodes, *reaches);
}

Patch<NodePoolSettings> read_pool_settings(Context& context, const Node& node, GroupSpec& group,
                                           bool is_fixed) {
  Patch<NodePoolSettings> patch;
  if (const Node* block = is_fixed ? nullptr : node.get("scaling_config"))
    patch.set(&NodePoolSettings::autoscaling, read_scaling_config(context, *block));
  if (const Node* block = node.get("kubelet_configuration"))
    set_on_nodes(patch, &NodeTemplate::kubelet, read_kubelet(context, *block));
  if (const Node* block = node.get("containerd_config")) {
    mark_read(*block);
    set_own(patch, &OwnPoolSettings::containerd_revision, revision_of(*block));
  }
  read_labels_and_taints(context, node, patch);
  if (const Node* block = node.get("daemon_sets"))
    set_on_nodes(
        patch, &NodeTemplate::daemon_sets,
        block->is_null() ? std::nullopt : std::optional(input::read_daemon_sets(context, *block)));
  if (const Node* block = node.get("management"))
    set_own(patch, &OwnPoolSettings::management, read_management(context, *block));
  if (const Node* block = node.get("rolling_policy"))
    set_own(patch, &OwnPoolSettings::rolling, read_rolling(context, *block, group));
  if (const Node* block = node.get("upgrade_policy")) {
    UpgradePolicy upgrade{block->value<bool>("use_replace")};
    if (const Node* image = block->get("image_id")) upgrade.image = context.image(image->text);
    if (const Node* version = block->get("kubernetes_version"))
      upgrade.minor_version = input::read_minor_version(context, *version);
    set_own(patch, &OwnPoolSettings::upgrade,
            block->is_null() ? std::nullopt : std::optional(upgrade));
  }
  return patch;
}

void read_patterns_as_types(Context& context, const Node& patterns, Patch<Configuration>& patch) {
  mark_read(patterns);
  Node configuration = Node::object();
  for (Node& pattern : configuration.put("instance_pattern_info", patterns).children) {
    // A state file writes 0 for a limit that is not set.
    std::erase_if(pattern.children,
                  [](const Node& field) { return field.is_number() && field.number == 0; });
    for (Node& field : pattern.children) {
      const auto name = std::ranges::find(kPatternNames, field.key,
                                          &std::pair<std::string_view, std::string_view>::first);
      if (name != kPatternNames.end()) field.key = name->second;
    }
  }
  Configuration read;
  read_configuration(context, configuration, false).apply_to(read);
  patch.set(&Configuration::types, read.types);
}

std::optional<int> read_months(const Context& context, const Node& node, std::string_view name) {
  constexpr std::array kSold{1, 2, 3, 6, 12};
  const std::optional<int> months = unless_zero(node, name);
  if (months && std::ranges::count(kSold, *months) == 0) {
    context.warn(WarningCode::kServiceLimit, present(node.get(name)),
                 "the service sells terms of 1, 2, 3, 6 and 12 months",
                 "it is simulated, but change it before you deploy it");
  }
  return months;
}

Patch<Configuration> read_pool_configuration(Context& context, const Node& node) {
  Patch<Configuration> patch = read_configuration(context, node, false);
  const Node* types = context.one_of(node, {"instance_types", "instance_patterns"}, false);
  if (types != nullptr && types->key == "instance_patterns")
    read_patterns_as_types(context, *types, patch);
  const std::optional<std::string> charge = node.maybe<std::string>("instance_charge_type");
  const std::optional<int> months = read_months(context, node, "period");
  const std::optional<int> renewal = read_months(context, node, "auto_renew_period");
  // An update keeps the terms that it does not mention.
  patch.edit([=, renews = node.maybe<bool>("auto_renew")](Configuration& configuration) {
    std::optional<SubscriptionTerms>& terms = configuration.subscription;
    if (charge)
      terms =
          *charge == "PrePaid" ? std::optional(terms.value_or(SubscriptionTerms())) : std::nullopt;
    if (!terms) return;
    terms->months = months.value_or(terms->months);
    const bool is_renewed = renews.value_or(terms->renewal_months > 0);
    terms->renewal_months = is_renewed ? renewal.value_or(std::max(1, terms->renewal_months)) : 0;
  });
  return patch;
}

void check_charge(const Context& context, const Node& node, const Configuration& configuration,
                  const NodePoolSettings& pool) {
  if (!configuration.subscription) return;
  const Node* charge = node.find("instance_charge_type");
  const Node& place = charge != nullptr ? *charge : node;
  if (configuration.is_spot())
    context.error(place, "a PrePaid pool cannot buy spot",
                  "remove `spot_strategy`, or make it PostPaid");
  if (pool.autoscaling && (charge != nullptr || node.find("scaling_config") != nullptr)) {
    context.warn(
        WarningCode::kPrepaidAutoscaled, place,
        "every node that the autoscaler adds is paid for its whole term, even once it is removed",
        "autoscale a PostPaid pool beside this one");
  }
}

void apply_auto_mode(Context& context, const Node& node, Configuration& configuration,
                     NodePoolSettings& pool) {
  const Node* mode = node.get("auto_mode");
  if (mode == nullptr || !mode->value<bool>("enabled")) return;
  if (node.find("scaling_config") == nullptr) pool.autoscaling = SizeRange{0, 50};
  context.warn(
      WarningCode::kNotModelled, *mode,
      "ACK does not say how auto mode chooses; it is simulated as an ordinary autoscaled pool",
      "give `instance_types` and `scaling_config` to be sure");
  if (!configuration.types.empty()) return;
  Node patterns{.kind = Node::Kind::kList, .children = {Node::object()}, .span = mode->place()};
  for (const auto& [name, value] : {std::pair{"min_cpu_cores", 4.0},
                                    {"max_cpu_cores", 16.0},
                                    {"min_memory_size", 8.0},
                                    {"max_memory_size", 32.0}}) {
    patterns.children[0].put(name, Node::of(value));
  }
  Patch<Configuration> patch;
  read_patterns_as_types(context, patterns, patch);
  patch.apply_to(configuration);
}

int read_first_size(Context& context, const Node& node, GroupSpec& group,
                    const NodePoolSettings& pool) {
  std::optional<int> size = read_desired_size(context, node);
  const std::span<const Node> listed =
      node.find("instances") != nullptr ? node.items("instances") : std::span<const Node>();
  if (std::ranges::any_of(listed, &Node::is_text)) {
    if (size || pool.autoscaling || !std::ranges::all_of(listed, &Node::is_text)) {
      context.error(present(node.get("instances")),
                    "a list of existing machines sets the pool's size",
                    "list only ids, and remove `desired_size` and `scaling_config`");
    }
    return static_cast<int>(listed.size());
  }
  if (size && pool.autoscaling) {
    context.warn(WarningCode::kSizeWithAutoscaling, present(node.get("desired_size")),
                 "the autoscaler sets this pool's size, so `desired_size` is only where it starts",
                 "remove it, or describe the nodes at time 0 in `instances`");
  }
  input::read_instances(context, node, group);
  if (!size && group.instances)
    size = std::ranges::count_if(*group.instances, [](const InitialInstance& each) {
      return each.state != State::kStopped;
    });
  if (!size && !pool.autoscaling) {
    context.warn(
        WarningCode::kNoConfiguration, node,
        fmt::format("{} has no `desired_size` and is not autoscaled, so it starts empty", node.key),
        "give a size; 0 says that you mean it");
  }
  return size.value_or(0);
}

/// The machines are there whatever the stock, and nothing replaces them, so the group is disabled.
void read_lingjun(Context& context, const Node& node, GroupSpec& group) {
  const Node none = Node::object();
  const Node* given = node.get("machines");
  const Node& machines = given != nullptr ? *given : none;
  if (given == nullptr) {
    context.warn(
        WarningCode::kNoConfiguration, node,
        fmt::format("a Lingjun pool does not say what it holds, so {} is empty", node.key),
        R"(add "machines": {"count": 2, "vcpu": 192, "memory_gib": 2048, "gpu": 8, "price": 30})");
  }
  const input::CatalogType facts{.vcpus = machines.maybe<double>("vcpu").value_or(1),
                                 .memory_gib = machines.value<double>("memory_gib"),
                                 .price = machines.maybe<double>("price"),
                                 .gpus = machines.value<int>("gpu")};
  const Node* zone = machines.get("zone");
  const SubnetId subnet = Context::whole_zone(
      (zone != nullptr ? context.zone(*zone) : std::nullopt).value_or(ZoneId{}));
  Configuration& configuration = group.configurations[0];
  configuration.types = {{context.use_type("lingjun." + node.key, facts)}};
  const int count = machines.value<int>("count");
  group.enabled = false;
  group.settings.subnets = {subnet};
  group.settings.desired = count;
  group.settings.min_size = group.settings.max_size = count;
  group.instances.emplace(index_of(count), InitialInstance{.subnet = subnet,
                                                           .configuration = configuration.id,
                                                           .type = configuration.types[0],
                                                           .market = Market::kSubscription});
}

}  // namespace

GroupSpec read_node_pool(Context& context, const Node& node) {
  GroupSpec group{.name = node.key,
                  .configurations = {{.id = context.configuration_name(node.key),
                                      .spot_protection = kDefaultSpotProtection}}};
  GroupSettings& settings = group.settings;
  Configuration& configuration = group.configurations[0];
  settings.active_configuration = configuration.id;
  set_own(settings, &OwnSettings::removal_policies, std::vector{RemovalPolicy::kNewestInstance});
  set_own(settings, &OwnSettings::price_mode, PriceMode::kPerVcpu);
  NodePoolSettings pool{.size_limit = kPoolSizeMax,
                        .has_fixed_machines = node.value<std::string>("type") == "lingjun"};
  read_pool_settings(context, node, group, is_lingjun(pool)).apply_to(pool);
  if (is_lingjun(pool)) {
    read_lingjun(context, node, group);
  } else {
    for (const ZoneId zone : context.scenario.cloud.zones.ids())
      settings.subnets.push_back(Context::whole_zone(zone));
    read_settings(context, node, group).apply_to(settings);
    read_pool_configuration(context, node).apply_to(configuration);
    apply_auto_mode(context, node, configuration, pool);
    if (configuration.types.empty() && node.find("instance_patterns") == nullptr)
      context.require(node, "instance_types");
    check_charge(context, node, configuration, pool);
    const int size = read_first_size(context, node, group, pool);
    const SizeRange bounds = pool.bounds_for(size);
    settings.min_size = bounds.min;
    settings.max_size = bounds.max;
    settings.desired = std::clamp(size, bounds.min, bounds.max);
    for (InitialInstance& instance :
         group.instances ? std::span(*group.instances) : std::span<InitialInstance>()) {
      if (!configuration.subscription) break;
      if (instance.market == Market::kSpot)
        context.error(present(node.get("instances")), "a PrePaid pool has no spot nodes",
                      "remove `market`");
      instance.market = Market::kSubscription;
    }
  }
  group.node_pool = std::move(pool);
  return group;
}

GroupChange read_pool_update(Context& context, const Node& node, GroupSpec& group) {
  NodePoolSettings pool = present(group.node_pool);
  GroupChange change{.node_pool = read_pool_settings(context, node, group, is_lingjun(pool)),
                     .is_pool_update = true};
  change.node_pool.apply_to(pool);
  Patch<Configuration> patch;
  if (!is_lingjun(pool)) {
    change.settings = read_settings(context, node, group);
    patch = read_pool_configuration(context, node);
    if (const std::optional<int> size = read_desired_size(context, node))
      change.settings.set(&GroupSettings::desired, size);
  }
  const std::optional<UpgradePolicy>& upgrade = own_settings(pool).upgrade;
  if (node.find("upgrade_policy") != nullptr && upgrade && upgrade->image)
    patch.set(&Configuration::image, *upgrade->image);
  Configuration changed = group.configurations[0];
  patch.apply_to(changed);
  check_charge(context, node, changed, pool);
  change.configurations.emplace_back(changed.id, std::move(patch));
  return change;
}

}  // namespace fleetsim::alibaba
