#include "sim/import/translation/samples.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/input/document/literals.h"

namespace fleetsim::import {

using input::Node;

namespace {

struct SampleSum {
  double sum = 0;
  double count = 0;
};

struct GroupSamples {
  const Resource* first = nullptr;
  std::map<double, SampleSum> by_time;
  bool is_by_instance = true;
};

class SampleOwners {
 public:
  explicit SampleOwners(const Translation& translation) : translation_(translation) {
    for (const GroupDraft& group : translation.groups) {
      by_id_[group.resource->id] = group.name;
      for (const Resource* instance : group.members_of(kInstanceKind))
        by_id_[instance->id] = group.name;
    }
    by_id_.erase("");
  }

  std::string group_of(const MetricSample& sample) const {
    if (!translation_.options.group.empty()) return translation_.options.group;
    for (const std::string* id : {&sample.group_id, &sample.instance_id}) {
      const auto found = by_id_.find(*id);
      if (found != by_id_.end()) return found->second;
    }
    if (translation_.groups.size() == 1) return translation_.groups[0].name;
    reject_file(sample.resource->file, "nothing says which group these samples are of",
                fmt::format("give the group's {} response too, or run `fleetsim import FILE "
                            "--group NAME` and use the output",
                            translation_.terms.instances_call));
  }

 private:
  const Translation& translation_;
  std::map<std::string, std::string> by_id_;
};

Node& node_of_group(Translation& translation, const std::string& name) {
  const auto found = std::ranges::find(translation.groups, name, &GroupDraft::name);
  if (found != translation.groups.end()) return found->node;
  if (translation.groups.empty()) return section(section(translation.draft.root(), "groups"), name);
  throw input::InputError(fmt::format("--group: there is no group `{}`", name),
                          input::suggest(name, input::names_of(translation.groups)));
}

void add_series(Translation& translation, const std::string& name, const GroupSamples& samples) {
  Node& group = node_of_group(translation, name);
  const std::string& metric = translation.options.metric_name;
  const bool is_load = metric.empty() || input::fold(metric).find("cpu") != std::string::npos;
  const double size = std::max({1.0, number_at(group, "desired_capacity").value_or(0),
                                number_at(group, "min_size").value_or(0)});
  Node steps = Node::list();
  for (const auto& [time, point] : samples.by_time) {
    // Percentages summed over the instances are the work done, whatever the size was then.
    double value = point.sum / point.count;
    if (is_load) value = samples.is_by_instance ? point.sum : value * size;
    const Duration at = from_seconds((time - samples.by_time.begin()->first) / 1000);
    steps.children.push_back(
        input::list_of({Node::of(duration_literal(at)), Node::of(std::round(value * 1e4) / 1e4)}));
  }
  if (!is_load) {
    section(group, "metrics").put(metric, std::move(steps));
    return;
  }
  group.put("load",
            input::object_of({{"per_instance", Node::of(100.0)}, {"demand", std::move(steps)}}));
  const std::string path = input::path_to(input::path_to("groups", name), "load");
  translation.draft.remark(path, "CPU percent, summed over the instances");
  if (metric.empty()) {
    translation.draft.warn(WarningCode::kImportGuess, *samples.first, path,
                           fmt::format("the samples are taken to be the CPU use of {}", name),
                           "name the metric with `fleetsim import --metric-name NAME`");
  }
  if (!samples.is_by_instance) {
    translation.draft.warn(
        WarningCode::kImportGuess, *samples.first, path,
        fmt::format("the group is taken to have had {} instances throughout", size),
        "export the CPU of each instance instead");
  }
}

}  // namespace

void add_samples(Translation& translation, std::span<const MetricSample> samples) {
  const SampleOwners owners(translation);
  std::map<std::string, GroupSamples> by_group;
  for (const MetricSample& sample : samples) {
    GroupSamples& group = by_group[owners.group_of(sample)];
    group.first = group.first != nullptr ? group.first : sample.resource;
    group.is_by_instance = group.is_by_instance && !sample.instance_id.empty();
    group.by_time[sample.time].sum += sample.value;
    ++group.by_time[sample.time].count;
  }
  for (const auto& [name, group] : by_group) add_series(translation, name, group);
}

}  // namespace fleetsim::import
