#include "tests/property/invariants/aws_rules.h"

namespace fleetsim {
namespace {

/// It tells old from new by the order of launching, and not by the controller's label.
class AwsRefreshDoesItsJob final : public Invariant {
 public:
  explicit AwsRefreshDoesItsJob(const Scene& watched)
      : Invariant(watched), accounts_(watched.scenario.groups.size()) {}

  void on_event(const Event& event) override {
    const auto* change = std::get_if<RefreshChanged>(&event.body);
    if (change == nullptr) return;
    using enum RefreshStatus;
    const fleet::Group& group = scene.group(change->group);
    Account& account = accounts_[change->group];
    const RefreshStatus before = std::exchange(account.status, change->status);
    if (before == change->status) return;
    if (change->status == kPending) account.at_start = group.fleet.launch_count();
    if (change->status == kRollbackInProgress) account.at_rollback = group.fleet.launch_count();
    if (change->status == kRollbackSuccessful)
      insist_none_left(group, account.at_start, account.at_rollback);
    if (before != kInProgress || !is_any_of(change->status, kBaking, kSuccessful)) return;

    const RefreshRequest& request = request_of_refresh(scene, group.id);
    const bool is_partial = !request.checkpoints.empty() && request.checkpoints.back() < 100;
    if (!is_partial && !request.skip_matching) insist_none_left(group, 0, account.at_start);
  }

 private:
  struct Account {
    RefreshStatus status = RefreshStatus::kSuccessful;
    // How many members there had been by then.
    int at_start = 0;
    int at_rollback = 0;
  };

  void insist_none_left(const fleet::Group& group, int after, int until) const {
    const bool is_rollback = accounts_[group.id].status == RefreshStatus::kRollbackSuccessful;
    const aws::RefreshOptions& options = options_of_refresh(scene, group.id);
    for (const fleet::MemberId id : group.fleet.oldest_first()) {
      const fleet::Member& member = group.fleet[id];
      const bool is_ignored = member.state == State::kStandby
                                  ? options.on_standby == aws::OnStandby::kIgnore
                                  : (member.state == State::kProtected || member.busy) &&
                                        options.on_protected == aws::OnProtected::kIgnore;
      const bool stays = is_committed(member.state) || is_warmed(member.state) ||
                         member.exit == fleet::Exit::kWarmPool;
      // An instance that was attached meanwhile is not of the refresh's making.
      const bool is_due = after < member.ordinal && member.ordinal <= until &&
                          !(is_rollback && group.fleet.cohort_of(id).attached);
      insist(!is_due || !stays || is_ignored, "a refresh is done, but has left an instance {}",
             name_of(member.state));
    }
  }

  Table<GroupId, Account> accounts_;
};

}  // namespace

std::unique_ptr<Invariant> aws_refresh_does_its_job(const Scene& scene) {
  return std::make_unique<AwsRefreshDoesItsJob>(scene);
}

}  // namespace fleetsim
