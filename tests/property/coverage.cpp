#include "tests/property/coverage.h"

#include <fmt/core.h>

#include "tests/property/ledger.h"

namespace fleetsim {
namespace {

constexpr auto kPolicyKinds = words("alarm", "rule", "task", "dropped task");
constexpr auto kLaunchKinds = words("spot", "weighted", "container", "restart", "balanced only",
                                    "behind a balancer", "from a template");

}  // namespace

void Coverage::note(const Scenario& scenario, const Event& event, const Profiles& profiles) {
  const auto saw = [&](std::string_view kind, auto value) {
    this_run_.emplace(kind, name_of(value));
  };
  const Overloaded visitor{[&](const ActionTaken& action) {
                             if (pending_ != nullptr) note_action(*pending_);
                             pending_ = &scenario.timeline[action.entry];
                           },
                           [&](const ActionRefused&) { pending_ = nullptr; },
                           [&](const InstanceChanged& change) {
                             if (change.reason == Reason::kInitial) return;
                             const Profile& labels = profiles[change.profile];
                             saw("state", change.to);
                             saw("reason", change.reason);
                             if (is_arrival(change))
                               note_launch(scenario.groups[labels.group], labels, change);
                           },
                           [&](const SpotNoticed& notice) { saw("notice", notice.why); },
                           [&](const LaunchFailed& failure) { saw("failure", failure.failure); },
                           [&](const ActivityChanged& change) {
                             saw("activity", change.status);
                             saw("failure", change.failure);
                           },
                           [&](const RefreshChanged& change) { saw("refresh", change.status); },
                           [&](const PolicyFired& fired) {
                             this_run_.emplace("policy", kPolicyKinds.at(index_of(fired.kind)));
                           },
                           [&](const GaveUp&) { this_run_.emplace("service", "gave up"); },
                           [&](const ClusterEvent& happening) {
                             saw("cluster", happening.kind);
                             saw("why", happening.why);
                           },
                           [](const auto&) {}};
  std::visit(visitor, event.body);
}

void Coverage::note_action(const TimelineEntry& entry) {
  this_run_.emplace("action", name_of(entry.verb));
  if (entry.when) this_run_.emplace("timing", "when");
  if (entry.every) this_run_.emplace("timing", "every");
}

void Coverage::note_launch(const GroupSpec& group, const Profile& labels,
                           const InstanceChanged& change) {
  const GroupSettings& settings = group.settings;
  this_run_.emplace("zone policy", name_of(settings.policy));
  const std::array<bool, kLaunchKinds.size()> kinds{labels.market == Market::kSpot,
                                                    labels.weight > 1,
                                                    group.containers,
                                                    change.from == State::kStopped,
                                                    settings.is_balanced_only(),
                                                    settings.has_load_balancer(),
                                                    settings.launch_template.has_value()};
  for (std::size_t index = 0; index < kinds.size(); ++index) {
    if (kinds[index]) this_run_.emplace("launch", kLaunchKinds[index]);
  }
}

void Coverage::end_run() {
  pending_ = nullptr;
  for (const Feature& feature : std::exchange(this_run_, {})) ++runs_[feature];
}

std::vector<std::string> Coverage::rarer_than(int runs) const {
  // The first is not counted, and only a catalogue can cause the second.
  const std::set<Feature> excused{{"reason", "initial"}, {"failure", "not_sold"}};
  std::vector<std::string> rare;
  const auto want = [&](std::string_view kind, const auto& all) {
    for (const std::string_view name : all) {
      const auto found = runs_.find({kind, name});
      const int count = found == runs_.end() ? 0 : found->second;
      if (count < runs && !excused.contains({kind, name})) {
        rare.push_back(fmt::format("{} {}: {}", kind, name, count));
      }
    }
  };
  want("action", names(Verb{}));
  want("timing", words("when", "every"));
  want("state", names(State{}));
  want("reason", names(Reason{}));
  want("notice", names(ReclaimCause{}));
  want("failure", names(Failure{}));
  want("activity", names(ActivityStatus{}));
  want("refresh", names(RefreshStatus{}));
  want("policy", kPolicyKinds);
  want("zone policy", names(ZonePolicy{}));
  want("launch", kLaunchKinds);
  want("cluster", names(ClusterEvent::Kind{}));
  want("why", names(Why{}));
  want("service", words("gave up"));
  return rare;
}

}  // namespace fleetsim
