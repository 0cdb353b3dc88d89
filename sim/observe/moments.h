#pragma once

#include <array>
#include <vector>

#include "sim/model/journal.h"

namespace fleetsim {

/// An event worth telling, with the others like it that followed.
struct Moment {
  Event event;
  Time until{};
  int times = 1;  // Distinct instants.
  std::int64_t instances = 0;
};

/// Picks a run's key moments. Alike events merge until the next action or change of refresh
/// status, so a thousand identical retries are one moment.
class Moments final : public Observer {
 public:
  static constexpr std::size_t kKeptMax = 40;

  void on_event(const Event& event, const Profiles& profiles) override;
  const std::vector<Moment>& moments() const { return moments_; }
  /// Whether later moments were left out.
  bool is_cut_short() const { return cut_short_; }

 private:
  /// A moment that later events of its kind can join.
  struct Open {
    std::uint64_t key;
    std::size_t moment;
  };

  void note(const ActionTaken&, const Event& event, const Profiles&) { turn_page(event); }
  void note(const FaultEnded&, const Event& event, const Profiles&) { turn_page(event); }
  void note(const GaveUp&, const Event& event, const Profiles&) { turn_page(event); }
  void note(const ActionRefused&, const Event& event, const Profiles&) { tell(event); }
  void note(const SizeSet&, const Event&, const Profiles&) {}
  void note(const InstanceChanged& change, const Event& event, const Profiles& profiles);
  void note(const SpotNoticed& notice, const Event& event, const Profiles& profiles);
  void note(const SpotReclaimed& reclaim, const Event& event, const Profiles& profiles);
  void note(const LaunchFailed& failed, const Event& event, const Profiles& profiles);
  void note(const ActivityChanged& activity, const Event& event, const Profiles&);
  void note(const RefreshChanged& change, const Event& event, const Profiles&);
  void note(const PolicyFired& fired, const Event& event, const Profiles&);
  void note(const ClusterEvent& happening, const Event& event, const Profiles&);

  void tell(const Event& event, int instances = 0);
  void turn_page(const Event& event);
  void merge(const Event& event, std::uint64_t key, int instances);
  void open(const Event& event, std::uint64_t key, int instances);

  std::vector<Moment> moments_;
  std::array<std::vector<Open>, std::variant_size_v<EventBody>> open_;
  std::vector<RefreshStatus> refresh_status_;
  Time last_action_ = kNever;
  bool cut_short_ = false;
};

}  // namespace fleetsim
