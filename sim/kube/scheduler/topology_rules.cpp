#include "sim/kube/scheduler/topology_rules.h"

#include <algorithm>

namespace fleetsim::kube {

TopologyRules::TopologyRules(const ClusterSpec& cluster)
    : cluster_(cluster), rules_(cluster.workloads.size()) {
  keys_.add(kHostnameLabel);
  for (const WorkloadId id : cluster.workloads.ids()) {
    const Workload& workload = cluster.workloads[id];
    has_constraints_ = has_constraints_ || workload.has_zonal_volume;
    for (const SpreadConstraint& spread : workload.topology_spread) add_spread(id, spread);
    for (const AntiAffinity& term : workload.anti_affinity) {
      add_anti_affinity(id, term, term.workloads);
      for (const WorkloadId other : term.workloads) add_anti_affinity(other, term, {id});
    }
  }
}

KeyId TopologyRules::key_for(const std::string& name) {
  const auto found = std::ranges::find(keys_, name);
  return found != keys_.end() ? static_cast<KeyId>(found - keys_.begin()) : keys_.add(name);
}

PodSetId TopologyRules::set_for(const std::vector<WorkloadId>& workloads, bool counts_stopping) {
  const auto [entry, is_new] = sets_.try_emplace({workloads, counts_stopping});
  if (!is_new) return entry->second;
  entry->second = needs_histogram_.add(0);
  for (const WorkloadId id : workloads)
    (counts_stopping ? rules_[id].counted_until_gone : rules_[id].counted_while_live)
        .push_back(entry->second);
  return entry->second;
}

void TopologyRules::add_spread(WorkloadId id, const SpreadConstraint& spread) {
  const SpreadRule rule{&spread, key_for(spread.key), set_for(spread.workloads, false),
                        std::ranges::binary_search(spread.workloads, id)};
  (spread.is_hard ? rules_[id].hard_spread : rules_[id].soft_spread).push_back(rule);
  if (!spread.is_hard) return;
  has_hard_spread_ = true;
  if (rule.key == KeyId::kHostname) needs_histogram_[rule.counted] = 1;
  note_hard_rule(id, rule.key, spread.workloads);
}

void TopologyRules::add_anti_affinity(WorkloadId id, const AntiAffinity& term,
                                      const std::vector<WorkloadId>& others) {
  const KeyId key = key_for(term.key);
  const PodSetId counted = set_for(others, true);
  std::vector<AntiAffinityRule>& rules =
      term.is_hard() ? rules_[id].hard_anti_affinity : rules_[id].soft_anti_affinity;
  const auto same = std::ranges::find_if(rules, [&](const AntiAffinityRule& rule) {
    return rule.key == key && rule.counted == counted;
  });
  (same != rules.end() ? *same : rules.emplace_back(AntiAffinityRule{key, counted})).weight +=
      term.weight;
  if (term.is_hard()) note_hard_rule(id, key, others);
}

void TopologyRules::note_hard_rule(WorkloadId id, KeyId key,
                                   const std::vector<WorkloadId>& counted) {
  has_constraints_ = true;
  WorkloadRules& rules = rules_[id];
  rules.needs_zone = rules.needs_zone || key != KeyId::kHostname;
  for (const WorkloadId other : counted) {
    if (cluster_.workloads[other].priority < cluster_.workloads[id].priority)
      rules.counts_lower_priority = true;
  }
}

}  // namespace fleetsim::kube
