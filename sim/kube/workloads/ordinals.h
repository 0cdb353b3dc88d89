#pragma once

#include <optional>
#include <set>
#include <vector>

#include "sim/model/kube/cluster_spec.h"

namespace fleetsim::kube {

/// The numbered replicas of a StatefulSet, or of any workload with volumes (POD-7, POD-9). Each has
/// one pod at a time, and may be held to a zone.
class Ordinals {
 public:
  Ordinals(const Workload& workload, std::size_t zones)
      : workload_(&workload), waiting_in_(zones) {}

  /// Returns the pods of the replicas that are no longer wanted. The caller must then stop them.
  std::vector<std::uint64_t> resize(int replicas);

  void bind(int ordinal, std::uint64_t pod, ZoneId zone);
  void set_running(int ordinal, bool is_running);
  /// Its pod has begun to stop, and no other takes its place until `release`.
  void unbind(int ordinal);
  void release(int ordinal);

  /// The replicas whose pods exist and have no node.
  const std::set<int>& pending() const { return pending_; }
  std::optional<ZoneId> zone_of(int ordinal) const { return replicas_[index_of(ordinal)].zone; }
  /// How many of those without a node have their volume in the zone.
  int waiting_in(ZoneId zone) const { return waiting_in_[zone]; }
  /// Whether the first replica that does not run is waiting for its old pod to stop.
  bool awaits_old_pod() const;

 private:
  struct Replica {
    /// It outlasts a scale-in, as the volume does.
    std::optional<ZoneId> zone;
    /// 0 while it has no pod on a node.
    std::uint64_t pod = 0;
    bool is_stopping = false;
  };

  void count_waiting(int ordinal, int change);
  /// Creates the pod of that replica or, if pods start in order, that of the first that does not
  /// run.
  void create_pod(int ordinal);

  const Workload* workload_;
  std::vector<Replica> replicas_;
  int wanted_ = 0;
  std::set<int> pending_;
  std::set<int> not_running_;
  Table<ZoneId, int> waiting_in_;
};

}  // namespace fleetsim::kube
