#include "sim/kube/scheduler/topology_counts.h"

#include <algorithm>

#include "sim/base/check.h"

namespace fleetsim::kube {

void TopologyCounts::tally(Row& row, PodSetId set, int on_host, int change) {
  row.pods[set] += change * on_host;
  if (on_host == 0 || !rules_->needs_histogram(set)) return;
  std::vector<int>& histogram = row.histograms[set];
  if (histogram.size() <= index_of(on_host)) histogram.resize(index_of(on_host) + 1);
  histogram[0] += change;
  histogram[index_of(on_host)] += change;
}

void TopologyCounts::count_host(const Host& host, int change) {
  if (host.state == Host::State::kUnregistered) return;
  const std::size_t position = position_of(host.kind, host.state);
  if (position >= rows_.size())
    rows_.resize(position + 1, {.pods = Table<PodSetId, int>(rules_->set_count())});
  rows_[position].hosts += change;
  for (const auto& [set, count] : host.pods) tally(rows_[position], set, count, change);
}

void TopologyCounts::count_pods(Host& host, std::span<const PodSetId> sets, int change) {
  for (const PodSetId set : sets) {
    Row& row = rows_[position_of(host.kind, host.state)];
    int& count = host.pods[set];
    tally(row, set, count, -1);
    count += change;
    tally(row, set, count, 1);
  }
}

void TopologyCounts::count_pods(Host& host, WorkloadId workload, int change) {
  count_pods(host, rules_->of(workload).counted_while_live, change);
  count_pods(host, rules_->of(workload).counted_until_gone, change);
}

int TopologyCounts::fewest_on_a_host(KindId kind, Host::State state, PodSetId set) const {
  const Row& row = present(find(kind, state));
  const auto found = row.histograms.find(set);
  if (found == row.histograms.end() || found->second[0] < row.hosts) return 0;
  const std::vector<int>& histogram = found->second;
  const auto lowest =
      std::find_if(histogram.begin() + 1, histogram.end(), [](int hosts) { return hosts > 0; });
  return static_cast<int>(lowest - histogram.begin());
}

}  // namespace fleetsim::kube
