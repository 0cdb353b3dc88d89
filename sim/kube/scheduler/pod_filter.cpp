#include "sim/kube/scheduler/pod_filter.h"

#include <algorithm>

#include "sim/base/limits.h"

namespace fleetsim::kube {
namespace {

constexpr std::array kRegisteredStates{Host::State::kSchedulable, Host::State::kTainted};

int& entry_of(PerDomain& numbers, std::size_t domain) {
  if (domain >= numbers.size()) numbers.resize(domain + 1);
  return numbers[domain];
}

}  // namespace

bool has_every_key(const NodeKind& kind, std::span<const SpreadRule> rules) {
  return std::ranges::all_of(rules, [&](const SpreadRule& rule) {
    return rule.key == KeyId::kHostname || kind.domains[rule.key];
  });
}

DomainCounts count_domains(const Nodes& nodes, const TopologyCounts& counts, WorkloadId workload,
                           const SpreadRule& rule, std::span<const SpreadRule> peers) {
  const SpreadConstraint& spec = *rule.spec;
  DomainCounts found{.fewest = kUnlimited};
  PerDomain hosts_in;
  for (const KindId id : nodes.kinds().ids()) {
    const NodeKind& kind = nodes.kinds()[id];
    if (!has_every_key(kind, peers)) continue;
    // Even a domain that is not counted needs an entry, since a pod may be tried there.
    if (rule.key != KeyId::kHostname) entry_of(found.pods, present(kind.domains[rule.key]));
    const PodFit& fit = kind.offer.fits[workload];
    if ((spec.honors_affinity && !fit.is_selected) || (spec.honors_taints && !fit.is_tolerated))
      continue;
    for (const Host::State state : kRegisteredStates) {
      const int hosts = counts.hosts(id, state);
      if (hosts == 0 || (spec.honors_taints && state == Host::State::kTainted)) continue;
      if (rule.key == KeyId::kHostname) {
        found.domains += hosts;
        found.fewest = std::min(found.fewest, counts.fewest_on_a_host(id, state, rule.counted));
      } else {
        const std::size_t domain = present(kind.domains[rule.key]);
        entry_of(hosts_in, domain) += hosts;
        found.pods[domain] += counts.pods(id, state, rule.counted);
      }
    }
  }
  for (std::size_t domain = 0; domain < hosts_in.size(); ++domain) {
    if (hosts_in[domain] == 0) continue;
    ++found.domains;
    found.fewest = std::min(found.fewest, found.pods[domain]);
  }
  if (found.domains < spec.min_domains) found.fewest = 0;
  return found;
}

PerDomain count_domains(const Nodes& nodes, const TopologyCounts& counts,
                        const AntiAffinityRule& rule) {
  PerDomain pods;
  for (const KindId id : nodes.kinds().ids()) {
    const std::optional<std::size_t>& domain = nodes.kinds()[id].domains[rule.key];
    if (!domain) continue;
    for (const Host::State state : kRegisteredStates)
      entry_of(pods, *domain) += counts.pods(id, state, rule.counted);
  }
  return pods;
}

template <class Breaks>
void PodFilter::forbid(const Nodes& nodes, ClusterReason rule, Breaks breaks) {
  by_kind_.resize(nodes.kinds().size(), ClusterReason::kNone);
  for (const KindId id : nodes.kinds().ids()) {
    if (admits(id) && breaks(nodes.kinds()[id])) by_kind_[index_of(id)] = rule;
  }
}

PodFilter::PodFilter(const Nodes& nodes, const TopologyCounts& counts, const PendingPod& pod) {
  using enum ClusterReason;
  if (pod.zone)
    forbid(nodes, kVolumeZone, [&](const NodeKind& kind) { return kind.zone != pod.zone; });
  const WorkloadRules& rules = nodes.rules().of(pod.workload);
  for (const SpreadRule& rule : rules.hard_spread) {
    const DomainCounts found = count_domains(nodes, counts, pod.workload, rule, rules.hard_spread);
    const int most = found.fewest + rule.spec->max_skew - int{rule.counts_itself};
    if (rule.key == KeyId::kHostname) {
      host_limits_.push_back({rule.counted, most, kTopologySpread});
      continue;
    }
    forbid(nodes, kTopologySpread, [&](const NodeKind& kind) {
      return !has_every_key(kind, rules.hard_spread) ||
             found.pods[present(kind.domains[rule.key])] > most;
    });
  }
  for (const AntiAffinityRule& rule : rules.hard_anti_affinity) {
    if (rule.key == KeyId::kHostname) {
      host_limits_.push_back({rule.counted, 0, kAntiAffinity});
      continue;
    }
    const PerDomain pods = count_domains(nodes, counts, rule);
    forbid(nodes, kAntiAffinity, [&](const NodeKind& kind) {
      const std::optional<std::size_t>& domain = kind.domains[rule.key];
      return domain && pods[*domain] > 0;
    });
  }
}

}  // namespace fleetsim::kube
