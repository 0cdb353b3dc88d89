#pragma once

#include <map>

#include "sim/kube/incidents.h"

namespace fleetsim::alibaba {

/// What a managed pool does about a node that is not Ready (POOL-22): it restarts the node's
/// components and, if that does not help, drains and reboots it.
class AutoRepair final : public kube::NodeRepairs {
 public:
  AutoRepair(kube::ClusterState& cluster, kube::Wakeups& wakeups)
      : cluster_(cluster), wakeups_(wakeups) {}

  bool advance(const kube::Incident& incident) override;
  EventId close(const kube::Incident& incident) override;

 private:
  enum class Stage : std::uint8_t {
    kNotBegun,
    kRestarting,
    kDraining,
    kRebooting,
    kFixed,
    kFailed
  };
  struct Repair {
    bool holds_lock() const { return !is_any_of(stage, Stage::kNotBegun, Stage::kFailed); }

    kube::Incident incident;
    Stage stage;
    /// When the stage ends. A drain may end sooner.
    Time due;
    EventId last_event;
  };

  /// Moves on by one stage. False if it cannot now.
  bool take_step(Repair& repair);
  bool begin(Repair& repair);
  bool reboot_once_drained(Repair& repair);
  void give_up(Repair& repair);
  void enter(Repair& repair, Stage stage, Duration length) const;
  void record(Repair& repair, ClusterEvent::Kind kind);
  /// A failed repair stops all others in its pool, until that node is Ready or gone.
  bool is_halted(GroupId pool) const;

  kube::ClusterState& cluster_;
  kube::Wakeups& wakeups_;
  /// By `Incident::number`.
  std::map<std::uint64_t, Repair> repairs_;
};

}  // namespace fleetsim::alibaba
