#include "sim/providers/aws/import/groups/watched_metrics.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/import/inventory/address.h"

namespace fleetsim::aws {

using import::Resource;
using import::text_at;
using import::value_at;
using input::Node;

namespace {

/// A Terraform alarm has a map of dimensions, and all else a list of pairs.
std::map<std::string, const Node*> dimensions_of(const Node& metric) {
  std::map<std::string, const Node*> dimensions;
  for (const char* spelling : {"dimensions", "metric_dimension", "metric_dimensions"}) {
    for (const Node& each : value_at(metric, spelling).children) {
      if (each.is_object()) {
        dimensions[import::id_in(value_at(each, "name"))] = &value_at(each, "value");
      } else {
        dimensions[each.key] = &each;
      }
    }
  }
  return dimensions;
}

/// A database, another group or one instance reports its CPU under the same name as this group
/// does. Returns nothing if the metric is of no such thing.
std::string other_cpu_owner(const Node& metric, const Resource& group) {
  if (text_at(metric, "metric_name") != "CPUUtilization") return {};
  std::string space = text_at(metric, "namespace");
  if (!space.empty() && space != "AWS/EC2") return space;
  const std::map<std::string, const Node*> dimensions = dimensions_of(metric);
  const auto named = dimensions.find("AutoScalingGroupName");
  if (named == dimensions.end()) return dimensions.contains("InstanceId") ? "one instance" : "";
  const std::string own = text_at(group.values, "name");
  const Node& watched = *named->second;
  return own.empty() || !watched.is_text() || watched.text == own ? "" : watched.text;
}

/// The metrics of a queue that a scenario works out from a group's `jobs`.
bool is_given_by_jobs(std::string_view name) {
  return import::is_among(
      name, {"ApproximateNumberOfMessagesVisible", "ApproximateNumberOfMessagesNotVisible",
             "ApproximateAgeOfOldestMessage"});
}

}  // namespace

void WatchedMetrics::add(const Resource& user, const Node& metric, Node& node,
                         const std::string& path) {
  const std::string name_path = input::path_to(path, "metric_name");
  if (const std::string owner = other_cpu_owner(metric, group_); !owner.empty()) {
    node.put("metric_name", Node::of(import::label_of_address("", owner, "CPUUtilization")));
    draft_.remark(name_path, fmt::format("The CPU of {}, and not of this group", owner));
  }

  Watcher watcher{user.address, {{"", import::id_in(value_at(metric, "namespace"))}}};
  for (const auto& [dimension, value] : dimensions_of(metric))
    watcher.identity[dimension] = import::id_in(*value);
  // Until its dimensions are known, nothing shows that a metric differs from another.
  if (import::is_unknown(value_at(metric, "dimensions"))) return;
  const std::string name = text_at(node, "metric_name");
  const bool is_of_queue = is_given_by_jobs(name);
  const Watcher& first =
      first_watchers_.try_emplace(is_of_queue ? "" : name, watcher).first->second;
  const auto may_be_same = [](const auto& one, const auto& other) {
    return one.first == other.first &&
           (one.second == other.second || one.second.empty() || other.second.empty());
  };
  if (std::ranges::equal(first.identity, watcher.identity, may_be_same)) return;
  draft_.guess(user, name_path,
               is_of_queue
                   ? fmt::format("it watches another queue than {} does, but a group has only one, "
                                 "so both are taken to watch that",
                                 first.address)
                   : fmt::format("its {} has another namespace or other dimensions than that of "
                                 "{}, but both are taken to be one series",
                                 name, first.address),
               "SERIES");
}

}  // namespace fleetsim::aws
