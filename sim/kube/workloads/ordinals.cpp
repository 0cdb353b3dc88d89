#include "sim/kube/workloads/ordinals.h"

#include <algorithm>

namespace fleetsim::kube {

void Ordinals::count_waiting(int ordinal, int change) {
  const Replica& replica = replicas_[index_of(ordinal)];
  if (ordinal < wanted_ && replica.zone && replica.pod == 0) waiting_in_[*replica.zone] += change;
}

void Ordinals::create_pod(int ordinal) {
  if (workload_->starts_in_order && !not_running_.empty()) ordinal = *not_running_.begin();
  const Replica& replica = replicas_[index_of(ordinal)];
  if (ordinal < wanted_ && replica.pod == 0 && !replica.is_stopping) pending_.insert(ordinal);
}

std::vector<std::uint64_t> Ordinals::resize(int replicas) {
  replicas_.resize(std::max(replicas_.size(), index_of(replicas)));
  while (wanted_ < replicas) {
    const int ordinal = wanted_++;
    not_running_.insert(ordinal);
    count_waiting(ordinal, 1);
    create_pod(ordinal);
  }
  std::vector<std::uint64_t> surplus;
  while (wanted_ > replicas) {
    count_waiting(wanted_ - 1, -1);
    pending_.erase(--wanted_);
    not_running_.erase(wanted_);
    if (const std::uint64_t pod = replicas_[index_of(wanted_)].pod; pod != 0)
      surplus.push_back(pod);
  }
  return surplus;
}

void Ordinals::bind(int ordinal, std::uint64_t pod, ZoneId zone) {
  count_waiting(ordinal, -1);
  pending_.erase(ordinal);
  Replica& replica = replicas_[index_of(ordinal)];
  replica.pod = pod;
  if (workload_->has_zonal_volume) replica.zone = zone;
}

void Ordinals::set_running(int ordinal, bool is_running) {
  if (ordinal >= wanted_) return;
  if (is_running) {
    not_running_.erase(ordinal);
    create_pod(ordinal);
  } else {
    not_running_.insert(ordinal);
  }
}

void Ordinals::unbind(int ordinal) {
  replicas_[index_of(ordinal)].pod = 0;
  replicas_[index_of(ordinal)].is_stopping = true;
  count_waiting(ordinal, 1);
}

void Ordinals::release(int ordinal) {
  replicas_[index_of(ordinal)].is_stopping = false;
  create_pod(ordinal);
}

bool Ordinals::awaits_old_pod() const {
  return !workload_->starts_in_order ||
         (!not_running_.empty() && replicas_[index_of(*not_running_.begin())].is_stopping);
}

}  // namespace fleetsim::kube
