#pragma once

#include <memory>
#include <string>
#include <unordered_set>
#include <vector>

#include "sim/fleet/controller.h"
#include "sim/kube/cluster.h"
#include "sim/run/outcome.h"

namespace fleetsim::run {

/// Plays the timeline: faults go to the cloud, requests to a group. The timeline may grow during
/// the run, so this keeps the ids of entries and never their addresses.
class TimelinePlayer {
 public:
  TimelinePlayer(cloud::World& world, cloud::Cloud& cloud, fleet::GroupControllers& groups,
                 observe::Metrics& metrics, std::optional<ZoneId> each_zone);

  /// Schedules an entry that has been appended to the timeline, and whose `at` is now.
  void add(EntryId id);
  /// The place within an instant of the next entry to be appended.
  Turn next_turn() const { return {Phase::kTimeline, played_.size()}; }

  /// Looks at the `when` conditions after an instant's events. True if one has come true.
  bool poll() { return !triggers_.empty() && poll_triggers(); }
  /// The first moment up to `limit` at which a condition may come true with no event, as a cost
  /// does that rises past a threshold.
  Time next_crossing(Time limit) const { return triggers_.empty() ? limit : first_crossing(limit); }

  /// Requests to a node pool go there instead of to its group.
  void connect(kube::Cluster& cluster) { cluster_ = &cluster; }

  /// The first refusal of each entry that had one.
  const std::vector<RefusedAction>& refusals() const { return refusals_; }
  std::optional<Refusal> refusal_of(EntryId id) const { return played_[id].refusal; }

 private:
  struct Played {
    std::uint64_t times = 0;
    std::optional<Refusal> refusal;
  };
  /// An entry whose `when` has not come true yet.
  struct Trigger {
    EntryId entry;
    std::unique_ptr<observe::Watch> watch;
  };
  struct OpenFault {
    EventId began = kNoEvent;
    FaultEnded ending{};
  };
  enum class FaultId : std::uint64_t {};

  [[gnu::noinline]] bool poll_triggers();
  [[gnu::noinline]] Time first_crossing(Time limit) const;
  void schedule(EntryId id, Time time);
  void repeat(EntryId id);
  RandomKey random_key_of(EntryId id) const;
  std::optional<ZoneId> zone_of(const TimelineEntry& entry, RandomKey random_key) const;
  void play(EntryId id);
  void note_refusal(const TimelineEntry& entry, const Refusal& refusal);
  std::optional<Refusal> request(const ActionTaken& action, RandomKey random_key, EventId cause);
  void inflict(const ActionTaken& action, RandomKey random_key, EventId cause);
  void fail_instances(const TimelineEntry& entry, const CapacityPoolFilter& where,
                      RandomKey random_key, EventId cause);
  void warn_if_short(const TimelineEntry& entry, int asked, int hit, int shielded);
  void end_fault(FaultId id);

  cloud::World& world_;
  cloud::Cloud& cloud_;
  fleet::GroupControllers& groups_;
  kube::Cluster* cluster_ = nullptr;
  std::optional<ZoneId> each_zone_;
  Table<EntryId, Played> played_;
  std::vector<Trigger> triggers_;
  Slots<FaultId, OpenFault> faults_;
  std::vector<RefusedAction> refusals_;
  std::unordered_set<std::string> refused_paths_;
};

}  // namespace fleetsim::run
