#include "sim/run/explain/citations/workload_citations.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace fleetsim::run {
namespace {

class WorkloadCiter {
 public:
  WorkloadCiter(const kube::ClusterState& cluster, WorkloadId id)
      : cluster_(cluster), id_(id), workload_(cluster.pods.spec(id)) {}

  Citations of(ClusterReason why) {
    using enum ClusterReason;
    if (why == kBudget) budget();
    if (why == kNoMatch) selectors();
    if (is_any_of(why, kTooLarge, kNoRoom)) requests();
    if (why == kOptedOut) add("safe_to_evict", "false");
    if (why == kTopologySpread) spread();
    if (why == kAntiAffinity) anti_affinity();
    if (why == kVolumeZone) add("zonal_volume", "true");
    if (why == kEarlierPod) add("pod_management_policy", "OrderedReady");
    if (why == kGracePeriod) grace_period();
    if (is_any_of(why, kExpendable, kPreempted)) add("priority", workload_.priority);
    if (why == kExpendable)
      cited_.push_back(fmt::format("autoscaler.expendable_pods_priority_cutoff={}",
                                   cluster_.spec().autoscaler.expendable_below));
    if (is_any_of(why, kCpuAboveTarget, kCpuBelowTarget))
      add("hpa.target_cpu_utilization", present(workload_.hpa).target);
    return std::move(cited_);
  }

 private:
  void add(std::string_view field, const auto& value) {
    cited_.push_back(workload_setting(workload_, field, fmt::to_string(value)));
  }
  void assume(Assumption id) { cited_.push_back(cite_assumption(cluster_.world, id)); }

  void budget() {
    if (workload_.max_unavailable) add("max_unavailable", workload_.max_unavailable->text());
    if (workload_.min_available) add("min_available", workload_.min_available->text());
  }

  void selectors() {
    for (const auto& [key, value] : workload_.node_selector)
      add("node_selector", fmt::format("{}:{}", key, value));
    for (const std::vector<LabelRequirement>& term : workload_.node_affinity) {
      std::vector<std::string> parts;
      for (const LabelRequirement& each : term)
        parts.push_back(fmt::format("{} {}{}{}", each.key, name_of(each.test),
                                    each.values.empty() ? "" : " ", fmt::join(each.values, "|")));
      add("node_affinity", fmt::join(parts, " and "));
    }
    cited_.push_back(fmt::format("workloads.{}.tolerations", workload_.name));
  }

  void requests() {
    add("cpu", fmt::format("{}m", workload_.requests.millicores));
    add("memory", fmt::format("{}Mi", workload_.requests.bytes / kMebibyte));
    if (workload_.requests.gpus > 0) add("gpu", workload_.requests.gpus);
  }

  void spread() {
    for (std::size_t index = 0; index < workload_.topology_spread.size(); ++index) {
      const SpreadConstraint& each = workload_.topology_spread[index];
      if (!each.is_hard) continue;
      add(fmt::format("topology_spread.{}", index),
          fmt::format(
              "{} max_skew {} DoNotSchedule{}", each.key, each.max_skew,
              each.min_domains > 1 ? fmt::format(" min_domains {}", each.min_domains) : ""));
    }
  }

  /// Another workload's term keeps these pods away as much as one of their own.
  void anti_affinity() {
    for (const WorkloadId owner : cluster_.pods.workloads()) {
      const Workload& other = cluster_.pods.spec(owner);
      for (std::size_t index = 0; index < other.anti_affinity.size(); ++index) {
        const AntiAffinity& term = other.anti_affinity[index];
        if (term.is_hard() && (owner == id_ || std::ranges::binary_search(term.workloads, id_)))
          cited_.push_back(workload_setting(
              other, fmt::format("pod_anti_affinity.{}.topology_key", index), term.key));
      }
    }
  }

  void grace_period() {
    if (workload_.grace_period == Duration{}) return;
    add("termination_grace_period_seconds", workload_.grace_period / kSecond);
    assume(Assumption::kGracePeriodUsed);
  }

  const kube::ClusterState& cluster_;
  WorkloadId id_;
  const Workload& workload_;
  Citations cited_;
};

}  // namespace

std::string workload_setting(const Workload& workload, std::string_view field,
                             std::string_view value) {
  return fmt::format("workloads.{}.{}={}", workload.name, field, value);
}

Citations cite_workload(const kube::ClusterState& cluster, WorkloadId id, ClusterReason why) {
  return WorkloadCiter(cluster, id).of(why);
}

}  // namespace fleetsim::run
