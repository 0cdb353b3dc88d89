// The cluster and its autoscaler, as ACK's resources describe them.
#include <fmt/core.h>

#include <cmath>

#include "sim/input/document/literals.h"
#include "sim/input/kube/quantities.h"
#include "sim/input/kube/read_workloads.h"
#include "sim/providers/alibaba/ack/pool_settings.h"
#include "sim/providers/alibaba/scenario/readers.h"

namespace fleetsim::alibaba {

using input::Context;
using input::Node;

namespace {

std::optional<MaintenanceWindow> read_maintenance_window(const Context& context,
                                                         const Node& block) {
  MaintenanceWindow window;
  const bool is_on = block.value<bool>("enable");
  if (const Node* time =
          is_on ? context.require(block, "maintenance_time") : block.get("maintenance_time")) {
    const auto opening =
        input::parse_timestamp("1970-01-01T" + time->text.substr(time->text.find('T') + 1));
    if (!opening)
      context.error(*time, "this is no time of day", R"(write it as in "03:00:00+08:00")");
    window.first_opening = opening.value_or(Timestamp{});
  }
  if (const Node* length = block.get("duration")) {
    const std::optional<double> hours = input::parse_number(length->text);
    window.length = hours ? from_seconds(std::abs(*hours) * to_seconds(kHour))
                          : input::parse_duration(length->text).value_or(Duration{});
    if (window.length < kHour || window.length > kDay)
      context.error(*length, "a window lasts from 1 to 24 hours", R"(write it as in "3h")");
  }
  if (const Node* days = block.get("weekly_period")) {
    const input::Names weekdays{"Monday", "Tuesday",  "Wednesday", "Thursday",
                                "Friday", "Saturday", "Sunday"};
    for (const std::string_view day : input::split(days->text, ',')) {
      const auto found = std::ranges::find(weekdays, input::fold(day), input::fold);
      if (found == weekdays.end())
        context.error(*days, fmt::format("`{}` is no weekday", input::trim(day)),
                      input::suggest(input::trim(day), weekdays));
      if (found != weekdays.end()) window.weekdays[index_of(found - weekdays.begin())] = true;
    }
  }
  return is_on ? std::optional(window) : std::nullopt;
}

std::map<GroupId, int> read_priorities(const Context& context, const Node& node) {
  std::map<GroupId, int> priorities;
  for (const Node& level : node.items("priorities")) {
    const double number = input::parse_number(level.key).value_or(0);
    if (number < 1 || number > 100 || std::trunc(number) != number) {
      context.error(level, "a priority is a whole number from 1 to 100",
                    R"(write it as in {"50": ["spot"], "10": ["fallback"]})");
      continue;
    }
    for (const Node& names : level.children) {
      for (const std::string_view part : input::split(names.text, ',')) {
        Node name = names;
        name.text = input::trim(part);
        const auto pool = context.group(name, "node pool");
        if (pool) priorities[*pool] = std::max(priorities[*pool], static_cast<int>(number));
      }
    }
  }
  return priorities;
}

AutoscalerSpec read_autoscaler(const Context& context, const Node& node, const Node& root) {
  AutoscalerSpec spec{.batch_max = kUnlimited,
                      .scales_up_from_zero = node.value<bool>("scale_up_from_zero"),
                      .scales_down = node.value<bool>("scale_down_enabled"),
                      .threshold = node.value<double>("utilization_threshold"),
                      .gpu_threshold = node.value<double>("gpu_utilization_threshold"),
                      .wait_when_unneeded = node.value<Duration>("cool_down_duration"),
                      .wait_after_scale_up = node.value<Duration>("unneeded_duration"),
                      .spares_system_pods = node.value<bool>("skip_nodes_with_system_pods"),
                      .spares_local_storage = node.value<bool>("skip_nodes_with_local_storage"),
                      .min_replica_count = node.value<int>("min_replica_count"),
                      .grace_period_max = node.value<Duration>("max_graceful_termination_sec"),
                      .expendable_below = node.value<int>("expendable_pods_priority_cutoff")};
  if (node.value<std::string>("scaler_type") == "goatscaler") {
    spec.scan_interval = 2 * kSecond;
    spec.batch_max = 180;
    for (const Node& pool : root.items("node_pools")) {
      if (pool.value<std::string>("scaling_policy") != "recycle") continue;
      context.warn(WarningCode::kServiceLimit, present(pool.get("scaling_policy")),
                   "instant scaling cannot recycle nodes",
                   "it is simulated, but use `release` before you deploy it");
    }
    context.warn(WarningCode::kNotModelled, present(node.get("scaler_type")),
                 "instant scaling is approximated: its algorithm is not published",
                 "it is simulated as the cluster autoscaler, with a scan every 2s and the "
                 "least-waste expander");
  } else {
    spec.scan_interval = node.value<Duration>("scan_interval");
    spec.expander = node.value<Expander>("expander");
  }
  if (spec.expander == Expander::kPriority && context.require(node, "priorities") != nullptr)
    spec.priorities = read_priorities(context, node);
  if (spec.wait_when_unneeded != spec.wait_after_scale_up && !node.is_flawed) {
    context.warn(WarningCode::kAutoscalerWaitsDiffer, node,
                 "as ACK describes them, `cool_down_duration` is how long a node must be unneeded, "
                 "and `unneeded_duration` is the wait after a scale-up",
                 "that is the reverse of their names; check that you mean it, or make them equal");
  }
  return spec;
}

void read_cluster_settings(Context& context, const Node& cluster) {
  ClusterSpec& spec = context.scenario.cluster;
  if (const Node* version = cluster.get("kubernetes_version"))
    spec.minor_version = input::read_minor_version(context, *version);
  OwnClusterSettings own{.network = cluster.value<NetworkPlugin>("network")};
  if (own.network == NetworkPlugin::kFlannel)
    own.node_cidr_mask = cluster.value<int>("node_cidr_mask");
  if (const Node* daemon_sets = cluster.get("daemon_sets"))
    spec.daemon_sets = input::read_daemon_sets(context, *daemon_sets);
  if (const Node* window = cluster.get("maintenance_window"))
    own.window = read_maintenance_window(context, *window);
  spec.own = own;
}

}  // namespace

void read_cluster(Context& context, const Node& root) {
  if (!root.items("node_pools").empty()) {
    if (const Node* cluster = root.get("cluster")) read_cluster_settings(context, *cluster);
    if (const Node* autoscaler = root.get("autoscaler"))
      context.scenario.cluster.autoscaler = read_autoscaler(context, *autoscaler, root);
  }
  input::read_workloads(context, root);
}

}  // namespace fleetsim::alibaba
