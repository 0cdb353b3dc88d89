#include "tests/property/invariants/invariants.h"

namespace fleetsim {
namespace {

class SizesAreBounded final : public Invariant {
 public:
  using Invariant::Invariant;

  void on_event(const Event& event) override {
    if (const auto* sizes = std::get_if<SizeSet>(&event.body)) {
      const int desired = sizes->desired.value_or(sizes->min_size);
      insist(0 <= sizes->min_size && sizes->min_size <= desired && desired <= sizes->max_size,
             "the sizes are out of order: {}, {}, {}", sizes->min_size, desired, sizes->max_size);
    } else if (const auto* change = std::get_if<InstanceChanged>(&event.body)) {
      const Profile& labels = scene.profile(change->profile);
      const fleet::Group& group = scene.group(labels.group);
      if (is_arrival(*change)) check_arrival(group, labels, change->reason);
      if (is_departure(*change)) check_departure(group, change->reason);
    }
  }

 private:
  /// The last instance of a launch may overshoot by its weight, so this looks at the size before.
  static void check_arrival(const fleet::Group& group, const Profile& labels, Reason reason) {
    const int max_size = group.settings().max_size;
    if (reason == Reason::kScaleOut || reason == Reason::kAttach) {
      insist(group.fleet.committed_size() - labels.weight < max_size, "{} went above max_size {}",
             name_of(reason), max_size);
      insist(group.processes.is_enabled() && !group.processes.is_suspended(Process::kLaunch),
             "a group grew although it was told not to");
    } else if (reason == Reason::kRebalance || reason == Reason::kSpotReturn) {
      // A tenth more, rounded up; the last move may need several light instances for a heavy one.
      const int highest = max_size + std::max(1, (max_size + 9) / 10);
      const int slack = 2 * (group.largest_weight() - 1);
      insist(group.fleet.tally().total - labels.weight < highest + slack, "{} went above {}",
             name_of(reason), highest);
    }
  }

  static void check_departure(const fleet::Group& group, Reason reason) {
    if (reason == Reason::kScaleIn) {
      const int least = group.settings().desired.value_or(group.settings().min_size);
      insist(group.fleet.stable_size() >= least, "a scale-in went below {}", least);
      insist(group.processes.is_enabled() && !group.processes.is_suspended(Process::kTerminate),
             "a group shrank although it was told not to");
    } else if (reason == Reason::kHealth) {
      insist(!group.processes.is_suspended(Process::kHealthCheck),
             "a suspended health check removed one");
    }
  }
};

}  // namespace

std::unique_ptr<Invariant> sizes_are_bounded(const Scene& scene) {
  return std::make_unique<SizesAreBounded>(scene);
}

}  // namespace fleetsim
