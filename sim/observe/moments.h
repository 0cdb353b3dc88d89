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
  /// The kind of event, the group, and up to three details of 8, 24 and 8 bits.
  using Key = std::array<std::size_t, 5>;

  void tell(const Event& event, int instances = 0);
  void turn_page(const Event& event);
  void merge(const Event& event, const Key& key, int instances);

  std::vector<Moment> moments_;
  std::vector<std::pair<std::uint64_t, std::size_t>> open_;
  std::vector<RefreshStatus> refresh_status_;
  Time last_action_ = kNever;
  bool cut_short_ = false;
};

}  // namespace fleetsim
