#include "tests/property/invariants.h"

namespace fleetsim {
namespace {

/// Each batch is held to the ceiling or, where that leaves no room, to one more than it found.
/// What others add meanwhile is not the refresh's doing.
class RefreshKeepsItsCeiling final : public Invariant {
 public:
  explicit RefreshKeepsItsCeiling(const Scene& watched)
      : Invariant(watched), accounts_(watched.scenario.groups.size()) {}

  void on_event(const Event& event) override {
    if (const auto* action = std::get_if<ActionTaken>(&event.body)) {
      requested_ = std::get_if<RefreshRequest>(&scene.scenario.timeline[action->entry].detail);
    } else if (const auto* refresh = std::get_if<RefreshChanged>(&event.body)) {
      Account& account = accounts_[refresh->group];
      const bool starts = refresh->status == RefreshStatus::kPending;
      const bool batch_ended = std::exchange(account.status, refresh->status) == refresh->status;
      if (starts) account.max_percent = present(requested_).max_healthy_percent;
      if (!starts && !batch_ended) return;
      account.allowed = scene.group(refresh->group).fleet.tally().committed + 1;
      account.greatest_capacity = 0;
      account.added_by_others = 0;
    } else if (const auto* change = std::get_if<InstanceChanged>(&event.body)) {
      const Profile& labels = scene.profile(change->profile);
      Account& account = accounts_[labels.group];
      account.weighted = account.weighted || labels.weight > 1;
      const bool returns = change->from == State::kRemovingWait && change->to != State::kRemoving;
      if (is_arrival(*change) && change->reason == Reason::kRefresh) {
        account.has_launched = true;
      } else if (is_arrival(*change) || returns) {
        ++account.added_by_others;
      }
    }
  }

  /// Old instances start to leave in the step that launches the new, so this waits for its end.
  void after_step() override {
    for (const GroupId id : accounts_.ids()) {
      Account& account = accounts_[id];
      const GroupState& group = scene.group(id);
      account.greatest_capacity = std::max(account.greatest_capacity, group.capacity());
      if (!std::exchange(account.has_launched, false) || account.weighted) continue;
      const int ceiling = account.greatest_capacity * account.max_percent / 100;
      const int own = group.fleet.tally().committed - account.added_by_others;
      insist(own <= std::max({ceiling, account.greatest_capacity + 1, account.allowed}),
             "a refresh took the group to {}, above a ceiling of {}", own, ceiling);
    }
  }

 private:
  struct Account {
    RefreshStatus status = RefreshStatus::kSuccessful;
    int max_percent = 0;
    int allowed = 0;
    int greatest_capacity = 0;
    int added_by_others = 0;
    bool weighted = false;
    bool has_launched = false;
  };

  Table<GroupId, Account> accounts_;
  const RefreshRequest* requested_ = nullptr;
};

}  // namespace

std::unique_ptr<Invariant> refresh_keeps_its_ceiling(const Scene& scene) {
  return std::make_unique<RefreshKeepsItsCeiling>(scene);
}

}  // namespace fleetsim
