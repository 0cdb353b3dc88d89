#include "sim/input/kube/read_placement.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "sim/input/kube/quantities.h"

namespace fleetsim::input {
namespace {

Toleration read_toleration(const Context& context, const Node& node) {
  Toleration toleration{.key = node.value<std::string>("key"),
                        .effect = node.maybe<TaintEffect>("effect")};
  if (node.value<std::string>("operator") == "Equal") {
    context.require(node, "key");
    toleration.value = read_label_value(context, node.get("value"));
  }
  if (toleration.key.empty() || toleration.key == kNotReadyTaint)
    toleration.stay_time = node.maybe<Duration>("toleration_seconds").value_or(kNever);
  return toleration;
}

LabelRequirement read_requirement(const Context& context, const Node& node) {
  using enum LabelRequirement::Operator;
  LabelRequirement read{node.value<std::string>("key"),
                        node.value<LabelRequirement::Operator>("operator")};
  for (const Node& value : node.items("values"))
    read.values.push_back(read_label_value(context, &value));
  const std::string_view test = name_of(read.test);
  if (is_any_of(read.test, kGt, kLt)) {
    if (read.values.size() != 1 || !integer_in(read.values[0]))
      context.conflict(node, node, fmt::format("`{}` needs one integer", test),
                       R"(write it as in "values": ["4"])");
  } else if (is_any_of(read.test, kIn, kNotIn) == read.values.empty()) {
    context.conflict(
        node, node,
        fmt::format("`{}` {} `values`", test, read.values.empty() ? "needs" : "takes no"),
        read.values.empty() ? "list the label's values" : "remove them, or use `In` or `NotIn`");
  }
  return read;
}

/// Reads the rules of one workload at a time.
class TopologyReader {
 public:
  TopologyReader(const Context& context, std::span<const Node> workloads) : context_(context) {
    for (const Node& workload : workloads) {
      ids_.emplace(workload.key, static_cast<WorkloadId>(names_.size()));
      names_.emplace_back(workload.key);
    }
  }

  SpreadConstraint spread(const Node& node, WorkloadId own) const {
    SpreadConstraint read{
        .key = node.value<std::string>("topology_key"),
        .workloads = counted(node, own),
        .max_skew = node.value<int>("max_skew"),
        .is_hard = node.value<std::string>("when_unsatisfiable") == "DoNotSchedule",
        .min_domains = node.maybe<int>("min_domains").value_or(1),
        .honors_affinity = node.value<std::string>("node_affinity_policy") == "Honor",
        .honors_taints = node.value<std::string>("node_taints_policy") == "Honor"};
    if (const Node* domains = node.get("min_domains"); domains != nullptr && !read.is_hard) {
      context_.conflict(node, *domains, "Kubernetes allows `min_domains` only with DoNotSchedule",
                        "remove it, or change `when_unsatisfiable`");
    }
    return read;
  }

  AntiAffinity anti_affinity(const Node& node, WorkloadId own) const {
    return {node.value<std::string>("topology_key"), counted(node, own), node.value<int>("weight")};
  }

 private:
  std::vector<WorkloadId> counted(const Node& rule, WorkloadId own) const {
    if (rule.get("workloads") == nullptr) return {own};
    std::vector<WorkloadId> found;
    for (const Node& name : rule.items("workloads")) {
      if (const auto known = ids_.find(name.text); known != ids_.end()) {
        found.push_back(known->second);
      } else {
        context_.position_of(name, names_, "workload");
      }
    }
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
  }

  const Context& context_;
  Names names_;
  std::map<std::string_view, WorkloadId> ids_;
};

}  // namespace

PodSpec read_pod_spec(const Context& context, const Node& node) {
  PodSpec pod{.name = node.key,
              .requests = read_requests(context, node) +
                          Resources{.gpus = node.value<int>("gpu"), .pods = 1}};
  for (const Node& label : node.items("node_selector"))
    pod.node_selector[label.key] = read_label_value(context, &label);
  for (const Node& term : node.items("node_affinity")) {
    std::vector<LabelRequirement>& all = pod.node_affinity.emplace_back();
    for (const Node& requirement : term.items("match_expressions"))
      all.push_back(read_requirement(context, requirement));
  }
  for (const Node& toleration : node.items("tolerations"))
    pod.tolerations.push_back(read_toleration(context, toleration));
  return pod;
}

void read_topology_rules(Context& context, std::span<const Node> workloads) {
  const TopologyReader reader(context, workloads);
  for (const WorkloadId id : context.scenario.cluster.workloads.ids()) {
    Workload& workload = context.scenario.cluster.workloads[id];
    const Node& node = workloads[index_of(id)];
    std::set<std::pair<std::string, bool>> seen;
    for (const Node& rule : node.items("topology_spread")) {
      const SpreadConstraint& spread =
          workload.topology_spread.emplace_back(reader.spread(rule, id));
      if (seen.emplace(spread.key, spread.is_hard).second) continue;
      context.error(
          rule, "Kubernetes allows one constraint for each `topology_key` and `when_unsatisfiable`",
          "remove one of the two");
    }
    for (const Node& rule : node.items("pod_anti_affinity"))
      workload.anti_affinity.push_back(reader.anti_affinity(rule, id));
  }
}

}  // namespace fleetsim::input
