#include <set>

#include "tests/property/invariants/aws_rules.h"

namespace fleetsim {
namespace {

/// No step in which a replacement is launched raises the group above the ceiling of its open
/// refresh or, without one, of its maintenance policy.
class AwsReplacementsKeepTheirCeiling final : public Invariant {
 public:
  explicit AwsReplacementsKeepTheirCeiling(const Scene& watched)
      : Invariant(watched), accounts_(watched.scenario.groups.size()) {}

  void on_event(const Event& event) override {
    if (const auto* refresh = std::get_if<RefreshChanged>(&event.body)) {
      std::optional<AwsPercentages>& percentages = accounts_[refresh->group].refresh;
      if (refresh->status == RefreshStatus::kPending)
        percentages = percentages_of_refresh(scene, refresh->group);
      if (!is_open(refresh->status)) percentages.reset();
    } else if (const auto* change = std::get_if<InstanceChanged>(&event.body)) {
      on_instance(*change);
    }
  }

  /// Old instances start to leave in the step that launches the new, so this waits for its end.
  void after_step() override {
    for (const GroupId id : accounts_.ids()) {
      const Step step = std::exchange(accounts_[id].step, {});
      if (!step.ceiling || step.added <= 0) continue;
      const fleet::Group& group = scene.group(id);
      const int count = committed_on_aws(group) - step.added_by_others;
      // AWS-GRP-3: the group, the old instance and its replacement may each be too heavy.
      const int overshoot = std::max(step.heaviest, group.largest_weight()) - 1;
      // AWS-HLT-5: with no room above the floor, a heavy instance moves although it passes the
      // ceiling, and its replacements may be too heavy as well.
      const bool has_no_room = step.reasons.contains(Reason::kRebalance) &&
                               group.fleet.tally().in_service < group.capacity();
      const int highest = *step.ceiling + (has_no_room ? overshoot : 0);
      // Protected instances may have held it above the ceiling already. A wave and a batch that
      // start in the same step may each overshoot.
      const int waves = static_cast<int>(step.reasons.size());
      const int allowed = std::max(std::max(highest, count - step.added) + waves * overshoot,
                                   group.capacity() + 3 * overshoot + int{overshoot > 0});
      insist(count <= allowed, "replacements took the group to {}, above {}", count, allowed);
    }
  }

 private:
  struct Step {
    /// Set if a replacement was launched under one.
    std::optional<int> ceiling;
    int added = 0;
    int added_by_others = 0;
    int heaviest = 1;
    std::set<Reason> reasons;
  };
  struct Account {
    std::optional<AwsPercentages> refresh;
    Step step;
  };

  void on_instance(const InstanceChanged& change) {
    const Profile& labels = scene.profile(change.profile);
    const fleet::Group& group = scene.group(labels.group);
    Account& account = accounts_[labels.group];
    Step& step = account.step;
    step.heaviest = std::max(step.heaviest, labels.weight);
    if (is_departure(change)) step.added -= labels.weight;
    if (!is_arrival(change) || change.to != State::kPending || change.reason == Reason::kInitial)
      return;

    // Scaling and capacity rebalancing have bounds of their own.
    if (is_any_of(change.reason, Reason::kScaleOut, Reason::kAttach, Reason::kRemedy)) {
      step.added_by_others += labels.weight;
      return;
    }
    step.added += labels.weight;
    step.reasons.insert(change.reason);
    const auto& policy = aws::own_settings(group.settings()).maintenance;
    if (account.refresh) {
      step.ceiling = account.refresh->ceiling(group);
    } else if (policy) {
      step.ceiling = AwsPercentages{policy->min_healthy, policy->max_healthy}.ceiling(group);
    }
  }

  Table<GroupId, Account> accounts_;
};

}  // namespace

std::unique_ptr<Invariant> aws_replacements_keep_their_ceiling(const Scene& scene) {
  return std::make_unique<AwsReplacementsKeepTheirCeiling>(scene);
}

}  // namespace fleetsim
