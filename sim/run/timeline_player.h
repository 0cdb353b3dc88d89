#pragma once

#include <memory>
#include <vector>

#include "sim/fleet/controller.h"
#include "sim/kube/cluster.h"
#include "sim/run/outcome.h"

namespace fleetsim {

/// Plays the timeline: faults go to the cloud, requests to a group.
class TimelinePlayer {
 public:
  TimelinePlayer(World& world, Cloud& cloud, GroupControllers& groups, Metrics& metrics,
                 std::optional<ZoneId> each_zone);

  /// Looks at the `when` conditions after an instant's events. True if one has come true.
  bool poll() { return !triggers_.empty() && poll_triggers(); }
  /// The first moment up to `limit` at which a condition may come true by drifting.
  Time next_turn(Time limit) const;

  /// Requests to a node pool go there instead of to its group.
  void connect(Cluster& cluster) { cluster_ = &cluster; }

  const std::vector<RefusedAction>& refusals() const { return refusals_; }

 private:
  struct Trigger {
    EntryId entry;
    std::unique_ptr<Watch> watch;
  };
  struct OpenFault {
    EventId began = kNoEvent;
    FaultEnded ending{};
  };
  enum class FaultId : std::uint64_t {};

  bool poll_triggers();
  void schedule(EntryId id, Time time);
  void repeat(EntryId id);
  RandomKey random_key_of(EntryId id) const;
  std::optional<ZoneId> zone_of(const TimelineEntry& entry, RandomKey random_key) const;
  void play(EntryId id);
  std::optional<Refusal> request(const ActionTaken& action, RandomKey random_key, EventId cause);
  void inflict(const ActionTaken& action, RandomKey random_key, EventId cause);
  void fail_instances(const TimelineEntry& entry, const CapacityPoolFilter& where,
                      RandomKey random_key, EventId cause);
  void warn_if_short(const TimelineEntry& entry, int asked, int hit, int shielded);
  void end_fault(FaultId id);

  World& world_;
  Cloud& cloud_;
  GroupControllers& groups_;
  Cluster* cluster_ = nullptr;
  std::optional<ZoneId> each_zone_;
  Table<EntryId, std::uint64_t> times_played_;
  std::vector<Trigger> triggers_;
  Slots<FaultId, OpenFault> faults_;
  std::vector<RefusedAction> refusals_;
};

}  // namespace fleetsim
