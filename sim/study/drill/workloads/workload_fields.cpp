#include "sim/study/drill/workloads/workload_fields.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fleetsim::study {
namespace {

constexpr const char* kNullValue = "null";

/// The entry that says whose pods a rule counts. It is empty for the workload's own.
std::string counted_json(std::span<const WorkloadId> counted, const Workload& own,
                         const ClusterSpec& cluster) {
  std::vector<std::string> names;
  for (const WorkloadId id : counted) names.push_back(cluster.workloads[id].name);
  if (names == std::vector{own.name}) return {};
  std::ranges::sort(names);
  return R"(,"workloads":)" + json_list(names);
}

std::string anti_affinity_json(const Workload& own, const ClusterSpec& cluster) {
  std::vector<std::string> rules;
  for (const AntiAffinity& rule : own.anti_affinity) {
    rules.push_back(fmt::format(R"({{"topology_key":{:?}{}{}}})", rule.key,
                                counted_json(rule.workloads, own, cluster),
                                rule.is_hard() ? "" : fmt::format(R"(,"weight":{})", rule.weight)));
  }
  return fmt::format("[{}]", fmt::join(rules, ","));
}

/// A series has no short spelling, and an HPA's starting size changes nothing that lasts.
std::string replicas_text(const Workload& own, const ClusterSpec&) {
  if (own.hpa || own.replicas->steps.size() != 1) return kNullValue;
  return fmt::to_string(own.replicas->steps[0].value);
}

std::string selector_json(const Workload& own, const ClusterSpec&) {
  std::vector<std::string> labels;
  for (const auto& [key, value] : own.node_selector)
    labels.push_back(fmt::format("{:?}:{:?}", key, value));
  return fmt::format("{{{}}}", fmt::join(labels, ","));
}

std::string affinity_json(const Workload& own, const ClusterSpec&) {
  std::vector<std::string> terms;
  for (const std::vector<LabelRequirement>& term : own.node_affinity) {
    std::vector<std::string> expressions;
    for (const LabelRequirement& each : term) {
      expressions.push_back(fmt::format(R"({{"key":{:?},"operator":"{}","values":{}}})", each.key,
                                        name_of(each.test), json_list(each.values)));
    }
    terms.push_back(fmt::format(R"({{"match_expressions":[{}]}})", fmt::join(expressions, ",")));
  }
  return fmt::format("[{}]", fmt::join(terms, ","));
}

std::string tolerations_json(const Workload& own, const ClusterSpec&) {
  std::vector<std::string> entries;
  for (const Toleration& each : own.tolerations) {
    std::string entry =
        each.value ? fmt::format(R"("value":{:?})", *each.value) : R"("operator":"Exists")";
    if (!each.key.empty()) entry += fmt::format(R"(,"key":{:?})", each.key);
    if (each.effect) entry += fmt::format(R"(,"effect":"{}")", name_of(*each.effect));
    if (each.stay_time != kNever)
      entry += fmt::format(R"(,"toleration_seconds":{})", each.stay_time / kSecond);
    entries.push_back("{" + entry + "}");
  }
  return fmt::format("[{}]", fmt::join(entries, ","));
}

std::string hpa_rules_json(const HpaRules& rules) {
  std::vector<std::string> policies;
  for (const HpaPolicy& each : rules.policies) {
    policies.push_back(fmt::format(R"({{"type":"{}","value":{},"period_seconds":{}}})",
                                   name_of(each.type), each.value, each.period / kSecond));
  }
  return fmt::format(
      R"({{"stabilization_window_seconds":{},"select_policy":"{}","tolerance":{},"policies":[{}]}})",
      rules.stabilization_window / kSecond, name_of(rules.select), rules.tolerance,
      fmt::join(policies, ","));
}

std::string behavior_json(const Workload& own, const ClusterSpec&) {
  if (!own.hpa || !own.hpa->has_behavior) return kNullValue;
  return fmt::format(R"({{"scale_up":{},"scale_down":{}}})", hpa_rules_json(own.hpa->up),
                     hpa_rules_json(own.hpa->down));
}

template <auto Member>
std::string hpa_text(const Workload& own, const ClusterSpec&) {
  return own.hpa ? fmt::to_string((*own.hpa).*Member) : kNullValue;
}

template <auto Member>
std::string budget_text(const Workload& own, const ClusterSpec&) {
  const std::optional<Amount>& amount = own.*Member;
  return amount ? amount->text() : kNullValue;
}

constexpr std::string_view kBudgetKind = "PodDisruptionBudget";

constexpr auto kWorkloadFields = std::to_array<WorkloadField>({
    {"replicas", "", "spec.replicas", replicas_text},
    {"hpa.min_replicas", kHpaKind, "spec.minReplicas", hpa_text<&HpaSpec::min_replicas>},
    {"hpa.max_replicas", kHpaKind, "spec.maxReplicas", hpa_text<&HpaSpec::max_replicas>},
    {"hpa.target_cpu_utilization", kHpaKind, "spec.metrics[].resource.target.averageUtilization",
     hpa_text<&HpaSpec::target>},
    {"hpa.behavior", kHpaKind, "spec.behavior", behavior_json},
    {"topology_spread", "", "spec.template.spec.topologySpreadConstraints",
     [](const Workload& own, const ClusterSpec& cluster) {
       return spread_json(own.topology_spread, own, cluster);
     }},
    {"pod_anti_affinity", "", "spec.template.spec.affinity.podAntiAffinity", anti_affinity_json},
    {"max_unavailable", kBudgetKind, "spec.maxUnavailable",
     budget_text<&Workload::max_unavailable>},
    {"min_available", kBudgetKind, "spec.minAvailable", budget_text<&Workload::min_available>},
    {"node_selector", "", "spec.template.spec.nodeSelector", selector_json},
    {"node_affinity", "", "spec.template.spec.affinity.nodeAffinity", affinity_json},
    {"tolerations", "", "spec.template.spec.tolerations", tolerations_json},
    {"cpu", "", "spec.template.spec.containers[].resources.requests.cpu",
     [](const Workload& own, const ClusterSpec&) {
       return fmt::format("{}m", own.requests.millicores);
     }},
    {"memory", "", "spec.template.spec.containers[].resources.requests.memory",
     [](const Workload& own, const ClusterSpec&) {
       return fmt::format("{}Mi", static_cast<double>(own.requests.bytes) / (1024 * 1024));
     }},
    {"priority", "", "spec.template.spec.priorityClassName",
     [](const Workload& own, const ClusterSpec&) { return fmt::to_string(own.priority); }},
    {"pod_management_policy", "", "spec.podManagementPolicy",
     [](const Workload& own, const ClusterSpec&) -> std::string {
       if (!own.is_stateful_set) return kNullValue;
       return own.starts_in_order ? "OrderedReady" : "Parallel";
     }},
    {"termination_grace_period_seconds", "", "spec.template.spec.terminationGracePeriodSeconds",
     [](const Workload& own, const ClusterSpec&) {
       return fmt::to_string(own.grace_period / kSecond);
     }},
    {"startup_time", "", "spec.template.spec.containers[].readinessProbe.initialDelaySeconds",
     [](const Workload& own, const ClusterSpec&) {
       return fmt::format("{}s", to_seconds(own.startup_time));
     }},
});

}  // namespace

const WorkloadField& workload_field(std::string_view path) {
  const auto* found = std::ranges::find(kWorkloadFields, path, &WorkloadField::path);
  check(found != kWorkloadFields.end(), "a fix sets a field that has no name in a manifest");
  return *found;
}

std::vector<const WorkloadField*> changed_fields(const Workload& before, const ClusterSpec& earlier,
                                                 const Workload& after, const ClusterSpec& later) {
  std::vector<const WorkloadField*> changed;
  for (const WorkloadField& field : kWorkloadFields) {
    if (field.value(before, earlier) != field.value(after, later)) changed.push_back(&field);
  }
  return changed;
}

std::string spread_json(std::span<const SpreadConstraint> rules, const Workload& own,
                        const ClusterSpec& cluster) {
  std::vector<std::string> entries;
  for (const SpreadConstraint& rule : rules) {
    std::string entry = fmt::format(R"({{"topology_key":{:?}{})", rule.key,
                                    counted_json(rule.workloads, own, cluster));
    if (rule.max_skew != 1) entry += fmt::format(R"(,"max_skew":{})", rule.max_skew);
    if (!rule.is_hard) entry += R"(,"when_unsatisfiable":"ScheduleAnyway")";
    if (rule.min_domains != 1) entry += fmt::format(R"(,"min_domains":{})", rule.min_domains);
    if (!rule.honors_affinity) entry += R"(,"node_affinity_policy":"Ignore")";
    if (rule.honors_taints) entry += R"(,"node_taints_policy":"Honor")";
    entries.push_back(entry + "}");
  }
  return fmt::format("[{}]", fmt::join(entries, ","));
}

bool has_default_spread(const Workload& workload) {
  return workload.topology_spread.size() == 2 &&
         std::ranges::all_of(workload.topology_spread, &SpreadConstraint::is_default);
}

bool is_spread_over_zones(const Workload& workload, const ClusterSpec& cluster) {
  const auto parts_own_pods = [&](const auto& rule) {
    // The older label for a zone ends in the same way.
    return rule.key.ends_with("/zone") && std::ranges::any_of(rule.workloads, [&](WorkloadId id) {
             return cluster.workloads[id].name == workload.name;
           });
  };
  return (!has_default_spread(workload) &&
          std::ranges::any_of(workload.topology_spread, parts_own_pods)) ||
         std::ranges::any_of(workload.anti_affinity, parts_own_pods);
}

}  // namespace fleetsim::study
