#pragma once

#include <array>
#include <vector>

#include "sim/model/journal.h"

namespace fleetsim::observe {

/// An event worth telling, with the others like it that followed.
struct Moment {
  Event event;
  Time until{};
  int times = 1;  // Distinct instants.
  std::int64_t instances = 0;
  /// For random spot reclaims: the instances that were launched in their place.
  std::int64_t replacements = 0;
  /// For a policy: whether it scaled out or in, and the furthest sizes that it set, if any.
  bool grows = false;
  std::optional<SizeSet> sizes;
  /// For an alarm: it failed a refresh that was watching it.
  bool stops_refresh = false;
};

/// Picks a run's key moments. Alike events merge until the next action, change of refresh status or
/// spike in demand, so a thousand identical retries are one moment. A group's random spot reclaims,
/// with the routine work of replacing them, are one moment for the whole run.
class Moments final : public Observer {
 public:
  static constexpr std::size_t kKeptMax = 40;

  explicit Moments(const ScenarioSpec& scenario);
  /// Of the routine events it needs only the start of an activity that a policy asked for.
  Interest interest() const;

  void on_event(const Event& event, const Profiles& profiles) override;
  /// Later events no longer merge into the moments so far.
  void start_afresh();

  const std::vector<Moment>& moments() const { return moments_; }
  /// Whether later moments were left out.
  bool is_cut_short() const { return cut_short_; }
  /// The instances that were wanted and did not launch, each once however often it was retried.
  std::int64_t failed_to_launch() const { return failed_to_launch_; }
  /// The instances that stopped serving or never began to, other than by a reclaim or a rollout.
  std::int64_t failed() const { return failed_; }

 private:
  /// A moment that later events of its kind can join.
  struct Open {
    std::uint64_t key;
    std::size_t moment;
  };
  struct GroupNotes {
    RefreshStatus refresh_status{};
    /// A change of settings has set its refresh off, so no request tells of the start.
    bool refreshes_on_update = false;
    /// Its alarms that have fired at the latest instant at which any did.
    std::vector<Event> alarms;
    std::optional<int> desired;
    std::optional<std::size_t> random_reclaims;
    /// In order. The old ones are dropped only when the list is full.
    std::vector<Time> random_notices;
    /// By purpose, the launches that the last activity left undone, which the next one retries.
    std::array<int, kCountOf<Reason>> to_retry{};
  };

  void note(const ActionTaken& action, const Event& event, const Profiles&);
  void note(const FaultEnded&, const Event& event, const Profiles&) { tell_afresh(event); }
  void note(const GaveUp&, const Event& event, const Profiles&) { tell_afresh(event); }
  void note(const ActionRefused&, const Event& event, const Profiles&) { tell(event); }
  void note(const PolicyFired& fired, const Event& event, const Profiles&);
  void note(const SizeSet& sizes, const Event& event, const Profiles&);
  void note(const InstanceChanged& change, const Event& event, const Profiles& profiles);
  void note(const SpotNoticed& notice, const Event& event, const Profiles& profiles);
  void note(const SpotReclaimed& reclaim, const Event& event, const Profiles& profiles);
  void note(const InstanceCrashed& crash, const Event& event, const Profiles& profiles);
  void note(const JobsInterrupted& jobs, const Event& event, const Profiles&);
  void note(const LaunchFailed& failed, const Event& event, const Profiles& profiles);
  void note(const ActivityChanged& activity, const Event& event, const Profiles&);
  void note(const RefreshChanged& change, const Event& event, const Profiles&);
  void note(const ClusterEvent& happening, const Event& event, const Profiles&);

  /// Tells a policy's request if `effect` is the first change that it made.
  void note_request(const Event& effect, bool grows, const std::optional<SizeSet>& sizes);
  /// Whether the activity did no more than make up for random spot reclaims.
  bool is_routine_replacement(const ActivityChanged& activity, const Event& event);
  /// These two return null once no more moments are kept.
  [[gnu::noinline]] Moment* tell(const Event& event, int instances = 0);
  [[gnu::noinline]] Moment* merge(const Event& event, std::uint64_t key, int instances);
  void tell_afresh(const Event& event);

  const ScenarioSpec& scenario_;
  std::vector<Moment> moments_;
  std::array<std::vector<Open>, std::variant_size_v<EventBody>> open_;
  Table<GroupId, GroupNotes> groups_;

  std::optional<Event> request_;
  Time last_action_ = kNever;
  EventId last_update_ = kNoEvent;
  bool cut_short_ = false;
  std::int64_t failed_to_launch_ = 0;
  std::int64_t failed_ = 0;
};

}  // namespace fleetsim::observe
