#include "sim/study/drill/workloads/workload_candidates.h"

#include <fmt/format.h>

#include <cmath>

#include "sim/input/document/document.h"
#include "sim/model/kube/node_labels.h"
#include "sim/study/drill/workloads/workload_findings.h"

namespace fleetsim::study {
namespace {

/// Changes to one workload, each as a setting and as an edit of its manifests.
class WorkloadEditor {
 public:
  WorkloadEditor(const Workload& workload, const ClusterSpec& cluster)
      : workload_(workload), cluster_(cluster) {}

  WorkloadCandidate set(std::string_view path, const auto& value) const {
    const WorkloadField& field = workload_field(path);
    WorkloadCandidate candidate{setting(path, value)};
    const char* own_kind = workload_.is_stateful_set ? "StatefulSet" : "Deployment";
    candidate.edits.push_back({.workload = workload_.name,
                               .kind = field.kind.empty() ? own_kind : field.kind,
                               .field = std::string(field.manifest_path),
                               .value = fmt::to_string(value),
                               .near = {std::string(field.path)}});
    return candidate;
  }

  WorkloadCandidate restore(const WorkloadField& field, const std::string& value) const {
    WorkloadCandidate candidate = set(field.path, value);
    candidate.edits[0].is_new = field.path.ends_with("available") && !workload_.has_budget();
    // Only a number is spelt alike in a manifest.
    if (field.path == "priority" || value.find_first_not_of("0123456789%") != std::string::npos)
      candidate.edits[0].value.clear();
    return candidate;
  }

  /// The HPA's minimum, if it has one.
  WorkloadCandidate resize(int replicas) const {
    if (!workload_.hpa) return set("replicas", replicas);
    const WorkloadCandidate floor = set("hpa.min_replicas", replicas);
    return replicas > workload_.hpa->max_replicas
               ? floor.and_then(set("hpa.max_replicas", replicas))
               : floor;
  }

  WorkloadCandidate budget(const std::string& max_unavailable) const {
    WorkloadCandidate candidate = set("max_unavailable", max_unavailable);
    candidate.edits[0].is_new = !workload_.has_budget();
    return candidate;
  }

  /// Lets one pod go. A single replica gets a second instead, where that makes sense.
  WorkloadCandidate unblock(int replicas) const {
    const bool grows = replicas == 1 && !workload_.has_zonal_volume;
    WorkloadCandidate grown = grows ? resize(2) : WorkloadCandidate{};
    if (grows && !workload_.allows_no_eviction(2)) return grown;
    return grown.and_then(allow_one_eviction(grows ? 2 : replicas));
  }

  /// A `minAvailable` that suits the peak would block every drain once there are fewer replicas.
  WorkloadCandidate allow_one_eviction(int replicas) const {
    if (!workload_.min_available) return budget("1");
    if (!workload_.hpa && workload_.replicas->steps.size() == 1)
      return set("min_available", replicas - 1);
    WorkloadCandidate candidate = budget("1");
    candidate += setting("min_available", "null");
    candidate.caveat = "Remove its `minAvailable`";
    return candidate;
  }

  /// A required spread honours taints, or the nodes of a lost zone would keep its pods pending.
  WorkloadCandidate spread_over_zones(WorkloadId id, bool is_hard) const {
    std::vector<SpreadConstraint> rules = workload_.topology_spread;
    // The scheduler drops its defaults for a pod that has a constraint of its own.
    if (has_default_spread(workload_)) rules.clear();
    const auto index =
        index_of(std::ranges::find(rules, kZoneLabel, &SpreadConstraint::key) - rules.begin());
    const bool is_new = index == rules.size();
    if (is_new) rules.emplace_back();
    rules[index] = {
        .key = kZoneLabel, .workloads = {id}, .is_hard = is_hard, .honors_taints = is_hard};
    WorkloadCandidate candidate = set("topology_spread", spread_json(rules, workload_, cluster_));
    candidate.edits[0].is_new = is_new;
    if (!is_new) candidate.edits[0].field += fmt::format("[{}]", index);
    candidate.edits[0].value = fmt::format(
        "{{topologyKey: {}, maxSkew: 1, whenUnsatisfiable: {}, labelSelector: <its own pods>}}",
        kZoneLabel, is_hard ? "DoNotSchedule, nodeTaintsPolicy: Honor" : "ScheduleAnyway");
    if (workload_.has_zonal_volume)
      candidate.caveat = "Volumes that exist stay in their zones, and have to be moved by hand";
    return candidate;
  }

  /// Sets one field of each required spread.
  WorkloadCandidate ease_spread(std::string_view path, std::string_view manifest_field,
                                std::string_view value) const {
    WorkloadCandidate all;
    for (std::size_t index = 0; index < workload_.topology_spread.size(); ++index) {
      const SpreadConstraint& rule = workload_.topology_spread[index];
      if (!rule.is_hard) continue;
      WorkloadCandidate one = set_in_list("topology_spread", index, path, value);
      one.edits[0].field += fmt::format("[{}].{}", index, manifest_field);
      // Kubernetes allows `minDomains` only in a requirement, and it keeps a lost zone counting.
      if (rule.min_domains > 1) {
        one += setting(fmt::format("topology_spread.{}.min_domains", index), "null");
        one.caveat = "Remove its `minDomains` too";
      }
      all = all.and_then(one);
    }
    return all;
  }

  WorkloadCandidate prefer_anti_affinity() const {
    WorkloadCandidate all;
    for (std::size_t index = 0; index < workload_.anti_affinity.size(); ++index) {
      if (!workload_.anti_affinity[index].is_hard()) continue;
      WorkloadCandidate one = set_in_list("pod_anti_affinity", index, "weight", "100");
      one.edits[0].field += ".preferredDuringSchedulingIgnoredDuringExecution";
      one.edits[0].value = "[{weight: 100, podAffinityTerm: <the required term>}]";
      one.caveat = "Remove the required term";
      all = all.and_then(one);
    }
    return all;
  }

  WorkloadCandidate outrank_equals() const {
    constexpr int kStep = 1000;
    // Above a billion, priorities are reserved for the system's own pods.
    constexpr int kUsersHighest = 1'000'000'000;
    if (workload_.priority > kUsersHighest - kStep) return {};
    WorkloadCandidate candidate = set("priority", workload_.priority + kStep);
    candidate.edits[0].value =
        fmt::format("<a PriorityClass of value {}>", candidate.edits[0].value);
    return candidate;
  }

 private:
  FixCandidate setting(std::string_view path, const auto& value) const {
    return FixCandidate::of(fmt::format("{}.{}", input::path_to("workloads", workload_.name), path),
                            value);
  }

  WorkloadCandidate set_in_list(std::string_view list, std::size_t index, std::string_view path,
                                std::string_view value) const {
    WorkloadCandidate candidate = set(list, value);
    candidate.edits[0].near = {fmt::format("{}[{}].{}", list, index, path),
                               fmt::format("{}[{}]", list, index)};
    candidate.settings = setting(fmt::format("{}.{}.{}", list, index, path), value).settings;
    return candidate;
  }

  const Workload& workload_;
  const ClusterSpec& cluster_;
};

class WorkloadCandidateList {
 public:
  WorkloadCandidateList(const WorkloadPair& workload, const WorkloadSide& side)
      : pair_(workload),
        side_(side),
        spec_(workload.spec()),
        cluster_(workload.later().input().calm->cluster),
        id_(present(workload.later().find_workload(spec_.name))),
        edit_(spec_, cluster_),
        replicas_(static_cast<int>(side.target)) {}

  WorkloadCandidates make(const DrillFinding& finding) && {
    if (finding.is_worse) undo_plan();
    if (finding.fault == DrillFault::kSingleReplica) {
      add_second_replica();
      return std::move(all_);
    }
    if (side_.blocks_upgrade()) unblock_drains();
    let_pods_land();
    const bool dips = side_.lowest_share() < 0.5 || finding.breaks_expectation || finding.is_worse;
    if (dips) limit_dip();
    if (dips || side_.fault == DrillFault::kNone) add_pods();
    return std::move(all_);
  }

 private:
  static void add(std::vector<WorkloadCandidate>& list, WorkloadCandidate candidate) {
    if (!candidate.empty()) list.push_back(std::move(candidate));
  }

  void undo_plan() {
    WorkloadCandidate together;
    for (const WorkloadField* field : pair_.changes()) {
      const WorkloadCandidate undo = edit_.restore(
          *field, field->value(*pair_.old_spec(), pair_.earlier()->input().calm->cluster));
      add(all_.undos, undo);
      together = together.and_then(undo);
    }
    if (all_.undos.size() > 1) add(all_.undos, together);
    if (all_.undos.empty() || !pair_.old_spec()->hpa || spec_.hpa) return;
    // Its fields may stand in the manifest as they did, so naming each would not help.
    std::erase_if(together.edits, [](const ManifestEdit& edit) {
      return edit.field == "spec.replicas" || edit.kind == kHpaKind;
    });
    together.edits.push_back({.workload = spec_.name, .kind = kHpaKind, .field = "spec"});
    together.caveat = "The HPA is gone, or a warning says why it no longer scales the workload";
    all_.undos = {together};
  }

  /// Two pods help only if they are apart, and if a drain waits for the first to be back.
  void add_second_replica() {
    if (spec_.has_zonal_volume) return;
    WorkloadCandidate two = spec_.allows_no_eviction(1) ? edit_.unblock(1) : edit_.resize(2);
    if (!spec_.has_budget()) two = two.and_then(edit_.budget("1"));
    if (is_spread_over_zones(spec_, cluster_)) {
      add(all_.rules, two);
    } else {
      add(all_.rules, two.and_then(edit_.spread_over_zones(id_, false)));
    }
    add(all_.rules, two.and_then(edit_.spread_over_zones(id_, true)));
  }

  /// The upgrade finishes only once no budget is in its way, so they are loosened together.
  void unblock_drains() {
    if (side_.blocks_drain == ClusterReason::kGracePeriod) shorten_grace_period();
    if (!spec_.allows_no_eviction(replicas_)) return;
    WorkloadCandidate all;
    for (const WorkloadId id : cluster_.workloads.ids()) {
      const auto replicas =
          static_cast<int>(pair_.later().sides(id, DrillFault::kNone, pair_.strike())[0].target);
      if (cluster_.workloads[id].allows_no_eviction(replicas)) {
        all = all.and_then(WorkloadEditor(cluster_.workloads[id], cluster_).unblock(replicas));
      }
    }
    add(all_.rules, all);
  }

  void shorten_grace_period() {
    for (const Duration grace : {10 * kMinute, 30 * kSecond}) {
      if (spec_.grace_period > grace)
        add(all_.rules, edit_.set("termination_grace_period_seconds", grace / kSecond));
    }
  }

  /// Eases whatever keeps its pods pending.
  void let_pods_land() {
    using enum ClusterReason;
    const ClusterReason cause = side_.wait.cause();
    if (cause == kTopologySpread) {
      add(all_.rules,
          edit_.ease_spread("when_unsatisfiable", "whenUnsatisfiable", "ScheduleAnyway"));
      add(all_.rules, edit_.ease_spread("node_taints_policy", "nodeTaintsPolicy", "Honor"));
    }
    if (cause == kAntiAffinity) add(all_.rules, edit_.prefer_anti_affinity());
    if (cause == kGracePeriod) shorten_grace_period();
    if (cause == kEarlierPod) {
      WorkloadCandidate parallel = edit_.set("pod_management_policy", "Parallel");
      parallel.caveat = "The StatefulSet has to be created again to change that field";
      add(all_.rules, parallel);
    }
    if (is_any_of(cause, kNoRoom, kAtMaxSize, kBackingOff) && side_.fault != DrillFault::kNone)
      add(all_.growth, edit_.outrank_equals());
  }

  void limit_dip() {
    if (side_.fault == DrillFault::kZoneLoss) {
      if (!is_spread_over_zones(spec_, cluster_))
        add(all_.rules, edit_.spread_over_zones(id_, false));
      add(all_.rules, edit_.spread_over_zones(id_, true));
    }
    if (side_.fault != DrillFault::kUpgrade || side_.blocks_upgrade()) return;
    if (spec_.min_available) {
      add(all_.rules, edit_.allow_one_eviction(replicas_));
      return;
    }
    // One pod at a time would make the drains of a large workload slow.
    if (replicas_ > 4) add(all_.rules, edit_.budget("25%"));
    add(all_.rules, edit_.budget("1"));
  }

  void add_pods() {
    // A replica with a volume holds data, and only its application knows how to add one.
    if (spec_.has_zonal_volume || (side_.fault == DrillFault::kNone && side_.lowest_share() < 1))
      return;
    if (spec_.hpa && replicas_ >= spec_.hpa->max_replicas) {
      for (const int factor : {2, 4})
        add(all_.growth, edit_.set("hpa.max_replicas", factor * replicas_));
    }
    if (spec_.hpa && replicas_ > spec_.hpa->min_replicas)
      add(all_.growth,
          edit_.set("hpa.target_cpu_utilization", std::floor(spec_.hpa->target / 1.5)));
    if (!spec_.hpa && spec_.replicas->steps.size() > 1) return;
    for (const double factor : {1.25, 1.5, 2.0})
      add(all_.growth, edit_.resize(static_cast<int>(std::ceil(factor * replicas_))));
  }

  const WorkloadPair& pair_;
  const WorkloadSide& side_;
  const Workload& spec_;
  const ClusterSpec& cluster_;
  WorkloadId id_;
  WorkloadEditor edit_;
  int replicas_;
  WorkloadCandidates all_;
};

}  // namespace

WorkloadCandidate WorkloadCandidate::and_then(const WorkloadCandidate& more) const {
  WorkloadCandidate both = *this;
  both.settings = merge_settings({*this, more});
  for (const ManifestEdit& edit : more.edits) {
    std::erase_if(both.edits, [&](const ManifestEdit& old) {
      return old.workload == edit.workload && old.field == edit.field;
    });
    both.edits.push_back(edit);
  }
  if (caveat.find(more.caveat) == std::string::npos)
    both.caveat += (caveat.empty() ? "" : ". ") + more.caveat;
  return both;
}

WorkloadCandidates workload_candidates(const WorkloadPair& workload, const DrillFinding& finding,
                                       const WorkloadSide& side) {
  return WorkloadCandidateList(workload, side).make(finding);
}

}  // namespace fleetsim::study
