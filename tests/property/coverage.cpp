#include "tests/property/coverage.h"

#include <fmt/core.h>

#include "sim/providers/alibaba/settings.h"
#include "sim/providers/aws/settings.h"

namespace fleetsim {
namespace {

constexpr auto kPolicyKinds = words("alarm", "rule", "task", "dropped task");
constexpr auto kLaunchKinds = words("spot", "weighted", "container", "restart", "balanced only",
                                    "behind a balancer", "from a template", "prepaid");
constexpr auto kRefreshedKinds = words("short group", "containers", "template", "weighted");
/// What else launches instances while a refresh is open, and so shares its ceiling.
constexpr auto kBesideRefresh =
    words("scale_out", "rebalance", "remedy", "spot_return", "lifetime", "attach");
constexpr std::array kWorkMetrics{Metric::kErrors, Metric::kRetries, Metric::kBacklog,
                                  Metric::kJobsWaiting, Metric::kJobsDone};

constexpr auto kAwsLaunchKinds =
    words("mixed", "by requirements", "from a launch configuration", "behind a target group",
          "under a maintenance policy", "during a zonal shift");

using Features = std::set<std::pair<std::string_view, std::string_view>>;

/// The first is not counted, and only a catalogue can cause the second.
Features never_seen(bool is_aws) {
  Features features{{"reason", "initial"}, {"failure", "not_sold"}};
  const auto add = [&](std::string_view kind, const auto& all) {
    for (const std::string_view name : all) features.emplace(kind, name);
  };
  if (is_aws) {
    add("action", words("rebalance", "suspend_refresh", "resume_refresh", "enable", "disable",
                        "update_node_pool", "offer_update", "node_not_ready"));
    add("state", words("Stopped"));
    add("reason", words("spot_return", "rollout", "repair"));
    add("failure", words("no_candidate"));
    add("refresh", words("Paused"));
    add("policy", words("dropped task"));
    add("launch", words("container", "behind a balancer", "prepaid"));
    add("refresh of", words("containers"));
    add("beside a refresh", words("rebalance", "spot_return", "lifetime"));
  } else {
    add("action", words("zonal_shift"));
    add("state", words("InService:Initial", "Warmed:Pending", "Warmed:Stopped", "Warmed:Running"));
    add("reason", words("warm_pool", "spot_share"));
    add("refresh", words("Baking"));
  }
  return features;
}

bool is_from_template(const fleet::Group& group, const Profile& labels) {
  return std::ranges::count(group.spec.configurations, labels.configuration, &Configuration::id) ==
         0;
}

}  // namespace

void Coverage::note(const Scene& scene, const Event& event) {
  is_aws_ = scene.is_aws();
  const auto saw = [&](std::string_view kind, auto value) {
    this_run_.emplace(kind, name_of(value));
  };
  const Overloaded visitor{[&](const ActionTaken& action) {
                             if (pending_ != nullptr) note_action(*pending_);
                             pending_ = &scene.scenario.timeline[action.entry];
                           },
                           [&](const ActionRefused&) { pending_ = nullptr; },
                           [&](const InstanceChanged& change) {
                             if (change.reason == Reason::kInitial) return;
                             const Profile& labels = scene.profile(change.profile);
                             saw("state", change.to);
                             saw("reason", change.reason);
                             if (is_arrival(change))
                               note_launch(scene.group(labels.group), labels, change);
                           },
                           [&](const SpotNoticed& notice) { saw("notice", notice.why); },
                           [&](const LaunchFailed& failure) { saw("failure", failure.failure); },
                           [&](const ActivityChanged& change) {
                             saw("activity", change.status);
                             saw("failure", change.failure);
                           },
                           [&](const RefreshChanged& change) {
                             saw("refresh", change.status);
                             is_refreshing_[change.group] = is_open(change.status);
                           },
                           [&](const PolicyFired& fired) {
                             this_run_.emplace("policy", kPolicyKinds.at(index_of(fired.kind)));
                           },
                           [&](const InstanceCrashed&) { this_run_.emplace("image", "crashed"); },
                           [&](const JobsInterrupted& loss) {
                             saw("interrupted under",
                                 present(scene.scenario.groups[loss.group].jobs).on_scale_in);
                           },
                           [&](const GaveUp&) { this_run_.emplace("service", "gave up"); },
                           [&](const ClusterEvent& happening) {
                             saw("cluster", happening.kind);
                             saw("why", happening.why);
                           },
                           [](const auto&) {}};
  std::visit(visitor, event.body);
}

void Coverage::note(const run::Outcome& outcome) {
  for (const Warning& warning : outcome.warnings)
    this_run_.emplace("warning", name_of(warning.code));
  for (const Metric metric : kWorkMetrics) {
    if (outcome.of(metric).max > 0) this_run_.emplace("metric", name_of(metric));
  }
}

void Coverage::note_action(const TimelineEntry& entry) {
  this_run_.emplace("action", name_of(entry.verb));
  if (entry.when) this_run_.emplace("timing", "when");
  if (entry.every) this_run_.emplace("timing", "every");
}

void Coverage::note_launch(const fleet::Group& group, const Profile& labels,
                           const InstanceChanged& change) {
  const GroupSettings& settings = group.settings();
  if (is_aws_) {
    note_aws_launch(group);
  } else {
    this_run_.emplace("zone policy", name_of(alibaba::own_settings(settings).policy));
  }
  const std::array<bool, kLaunchKinds.size()> kinds{
      labels.market == Market::kSpot,  labels.weight > 1,
      group.spec.containers,           is_stopped(change.from),
      settings.is_strictly_balanced(), settings.has_load_balancer(),
      is_from_template(group, labels), labels.market == Market::kSubscription};
  for (std::size_t index = 0; index < kinds.size(); ++index) {
    if (kinds[index]) this_run_.emplace("launch", kLaunchKinds[index]);
  }
  if (is_refreshing_[group.id] && !group.spec.node_pool)
    note_launch_in_refresh(group, labels, change.reason);
}

void Coverage::note_aws_launch(const fleet::Group& group) {
  const aws::OwnSettings& own = aws::own_settings(group.settings());
  this_run_.emplace("unit", name_of(own.unit));
  if (own.mix) this_run_.emplace("spot strategy", name_of(own.mix->spot_strategy));
  const std::array<bool, kAwsLaunchKinds.size()> kinds{own.mix.has_value(),
                                                       own.has_requirements,
                                                       group.launch_configuration().is_unversioned,
                                                       !own.target_groups.empty(),
                                                       own.maintenance.has_value(),
                                                       group.avoided_zones() != 0};
  for (std::size_t index = 0; index < kinds.size(); ++index) {
    if (kinds[index]) this_run_.emplace("launch", kAwsLaunchKinds[index]);
  }
}

void Coverage::note_launch_in_refresh(const fleet::Group& group, const Profile& labels,
                                      Reason reason) {
  this_run_.emplace("beside a refresh", name_of(reason));
  if (reason != Reason::kRefresh) return;
  const std::array<bool, kRefreshedKinds.size()> kinds{
      group.fleet.committed_size() < group.capacity(), group.spec.containers,
      is_from_template(group, labels), labels.weight > 1};
  for (std::size_t index = 0; index < kinds.size(); ++index) {
    if (kinds[index]) this_run_.emplace("refresh of", kRefreshedKinds[index]);
  }
}

void Coverage::end_run() {
  pending_ = nullptr;
  is_refreshing_.clear();
  for (const Feature& feature : std::exchange(this_run_, {})) ++runs_[feature];
}

std::vector<std::string> Coverage::rarer_than(int runs) const {
  const Features excused = never_seen(is_aws_);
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

  want("launch", kLaunchKinds);
  want("refresh of", kRefreshedKinds);
  want("beside a refresh", kBesideRefresh);
  if (is_aws_) {
    want("launch", kAwsLaunchKinds);
    want("unit", names(aws::CapacityUnit{}));
    want("spot strategy", names(aws::SpotAllocation{}));
    want("beside a refresh", words("health", "warm_pool"));
  } else {
    want("zone policy", names(alibaba::ZonePolicy{}));
    want("warning", words("term-expired"));
    want("cluster", names(ClusterEvent::Kind{}));
    want("why", names(ClusterReason{}));
  }
  want("service", words("gave up"));
  want("image", words("crashed"));
  want("interrupted under", names(JobsSpec::OnScaleIn{}));
  for (const Metric metric : kWorkMetrics) want("metric", std::array{name_of(metric)});
  return rare;
}

}  // namespace fleetsim
