#include "tests/property/invariants/aws_rules.h"

namespace fleetsim {
namespace {

/// Faults and scale-ins may take a group under the floor at any time. So each batch is held to
/// the floor, or to what served when it began if that was less, with others' doings given back.
class RefreshKeepsItsFloor final : public Invariant {
 public:
  explicit RefreshKeepsItsFloor(const Scene& watched)
      : Invariant(watched), accounts_(watched.scenario.groups.size()) {}

  void on_event(const Event& event) override {
    if (const auto* action = std::get_if<ActionTaken>(&event.body)) {
      requested_ = std::get_if<RefreshRequest>(&scene.scenario.timeline[action->entry].detail);
    } else if (const auto* refresh = std::get_if<RefreshChanged>(&event.body)) {
      on_refresh(*refresh);
    } else if (const auto* change = std::get_if<InstanceChanged>(&event.body)) {
      on_instance(*change);
    }
  }

  void after_step() override {
    for (const GroupId id : accounts_.ids()) {
      if (is_open(accounts_[id].status)) update(id);
    }
  }

 private:
  struct Account {
    RefreshStatus status = RefreshStatus::kSuccessful;
    int min_percent = 0;
    std::optional<AwsPercentages> on_aws;
    int serving_at_start = 0;
    int least_floor = 0;
    int serving = 0;
    int lost_to_others = 0;
  };

  /// The service cannot be blamed for counting a member that no check of its own shows to be bad.
  int serving_as_known(const fleet::Group& group) const {
    if (scene.is_aws()) return ready_on_aws(group);
    int capacity = 0;
    for (const fleet::MemberId id : group.fleet.oldest_first()) {
      const fleet::Member& member = group.fleet[id];
      const bool broken = member.health == fleet::Health::kBroken;
      const bool unnoticed =
          (broken ? group.settings().health_check != HealthCheck::kLoadBalancer
                  : group.settings().health_check == HealthCheck::kNone) ||
          scene.now() < member.joined + group.assume.peek(Assumption::kHealthGrace);
      const bool counts = member.health == fleet::Health::kHealthy || unnoticed ||
                          (broken && member.role == fleet::Role::kIncoming);
      if (is_serving(member.state) && counts) capacity += group.fleet.weight_of(id);
    }
    return capacity;
  }

  static int floor_of(const fleet::Group& group, const Account& account) {
    return account.on_aws ? account.on_aws->floor(group)
                          : (group.capacity() * account.min_percent + 99) / 100;
  }

  /// `own` is what the refresh has just taken out of service; negative for what it has put in.
  void update(GroupId id, int own = 0) {
    Account& account = accounts_[id];
    const int before = std::exchange(account.serving, serving_as_known(scene.group(id)));
    account.lost_to_others += std::max(0, before - account.serving - own);
    account.least_floor = std::min(account.least_floor, floor_of(scene.group(id), account));
  }

  void on_refresh(const RefreshChanged& change) {
    Account& account = accounts_[change.group];
    const bool starts = change.status == RefreshStatus::kPending;
    const bool batch_ended = std::exchange(account.status, change.status) == change.status;
    if (starts && scene.is_aws()) {
      account.on_aws = percentages_of_refresh(scene, change.group);
    } else if (starts) {
      account.min_percent = present(requested_).min_healthy_percent;
    }
    if (!starts && !batch_ended) return;
    account.serving = account.serving_at_start = serving_as_known(scene.group(change.group));
    account.least_floor = floor_of(scene.group(change.group), account);
    account.lost_to_others = 0;
  }

  void on_instance(const InstanceChanged& change) {
    const Profile& labels = scene.profile(change.profile);
    const Account& account = accounts_[labels.group];
    const bool is_own = is_departure(change) && change.reason == Reason::kRefresh;
    insist(!is_own || is_open(account.status), "a refresh that has ended removed an instance");
    if (!is_open(account.status)) return;
    // A replacement's arrival must not hide a loss without an event, as when a grace period ends.
    const bool joins = !scene.is_aws() && change.reason == Reason::kRefresh &&
                       is_starting(change.from) &&
                       (change.to == State::kInService || change.to == State::kUnhealthy);
    update(labels.group, (int{is_own} - int{joins}) * labels.weight);
    if (!is_own || !is_serving(change.from)) return;
    // AWS-REF-4: an instance that is heavier than the room goes all the same.
    const int floor = account.least_floor - (scene.is_aws() ? labels.weight - 1 : 0);
    insist(account.serving + account.lost_to_others >= std::min(floor, account.serving_at_start),
           "a refresh left {} in service under a floor of {}; the batch began with {}, and {} were "
           "lost otherwise",
           account.serving, floor, account.serving_at_start, account.lost_to_others);
  }

  Table<GroupId, Account> accounts_;
  const RefreshRequest* requested_ = nullptr;
};

}  // namespace

std::unique_ptr<Invariant> refresh_keeps_its_floor(const Scene& scene) {
  return std::make_unique<RefreshKeepsItsFloor>(scene);
}

}  // namespace fleetsim
