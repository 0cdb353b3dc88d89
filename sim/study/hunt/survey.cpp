#include "sim/study/hunt/survey.h"

#include <array>
#include <set>

namespace fleetsim::study {
namespace {

class Surveyor final : public Observer {
 public:
  Surveyor(const ScenarioSpec& scenario, Time from, Duration rest)
      : scenario_(scenario), from_(from), rest_(rest), pausing_(scenario.groups.size()) {}

  void on_event(const Event& event, const Profiles& profiles) override {
    if (const auto* instance = std::get_if<InstanceChanged>(&event.body)) {
      const Profile& profile = profiles[instance->profile];
      if (profile.market == Market::kSpot)
        survey_.spot_notices.insert(spot_notice_of(scenario_, scenario_.groups[profile.group]));
      if (instance->from == State::kTerminated) note_launch(profile, instance->reason, event.at);
    } else if (const auto* action = std::get_if<ActionTaken>(&event.body)) {
      note_action(*action, event.at);
    } else if (const auto* activity = std::get_if<ActivityChanged>(&event.body)) {
      if (activity->status == ActivityStatus::kInProgress) note_activity(*activity, event.at);
    } else if (const auto* cluster = std::get_if<ClusterEvent>(&event.body)) {
      if (cluster->kind == ClusterEvent::Kind::kBatch)
        note(MomentKind::kMidBatch, event.at + kSecond);
    } else if (const auto* change = std::get_if<RefreshChanged>(&event.body)) {
      // The fault strikes a second early, so that no health check has seen the damage when the
      // refresh goes on.
      if (pausing_[change->group] != 0) note(MomentKind::kCheckpointEnd, event.at - kSecond);
      pausing_[change->group] = change->checkpoint;
    }
  }

  /// Follows the highest utilisation, demand and number of pods.
  void on_sample(Time now, std::span<const double> values) {
    for (Peak& peak : peaks_) {
      const double value = values[index_of(peak.metric)];
      if (now >= from_ && value > peak.value) peak = {peak.metric, value, now};
    }
  }

  void note(MomentKind kind, Time time) {
    const Time whole = round_up(std::max(time, Time{}), kSecond);
    std::vector<Time>& times = survey_.moments[index_of(kind)];
    if (whole >= from_ && whole < scenario_.duration && (times.empty() || times.back() != whole))
      times.push_back(whole);
  }

  Survey finish() {
    for (const Peak& peak : peaks_) {
      if (peak.value > 0) note(MomentKind::kPeakLoad, peak.at);
    }
    for (std::size_t part = 0; part < kSampledPerKindMax; ++part) {
      const auto share = static_cast<double>(2 * part + 1) / (2 * kSampledPerKindMax);
      note(MomentKind::kQuiet,
           from_ + from_seconds(share * to_seconds(scenario_.duration - from_)));
    }
    std::set<Time> taken;
    for (std::size_t turn = 0; turn < kSampledPerKindMax; ++turn) {
      for (const MomentKind kind : IdRange<MomentKind>(kCountOf<MomentKind>)) {
        const std::vector<Time>& times = survey_.moments[index_of(kind)];
        if (turn >= times.size()) continue;
        // A kind with too many moments is sampled evenly, from its first to its last.
        const Time time = times[times.size() <= kSampledPerKindMax
                                    ? turn
                                    : turn * (times.size() - 1) / (kSampledPerKindMax - 1)];
        if (taken.insert(time).second) survey_.sampled.push_back({time, kind});
      }
    }
    return std::move(survey_);
  }

 private:
  static constexpr std::size_t kSampledPerKindMax = 8;
  struct Peak {
    Metric metric;
    double value = 0;
    Time at{};
  };

  void note_launch(const Profile& profile, Reason reason, Time now) {
    const std::pair image{profile.group, profile.image};
    // A group that starts empty has released nothing by launching its first image.
    const auto first = first_images_.lower_bound({profile.group, ImageId{}});
    if (reason == Reason::kInitial || first == first_images_.end() || first->first != profile.group)
      first_images_.insert(image);
    if (!first_images_.contains(image)) survey_.releases.try_emplace(image, now);
  }

  void note_action(const ActionTaken& action, Time now) {
    const Verb verb = scenario_.timeline[action.entry].verb;
    if (!is_fault(verb)) {
      note(MomentKind::kAction, now - kSecond);
      return;
    }
    Fault& fault = survey_.faults.emplace_back(Fault{verb, action.zone, now, action.length});
    if (verb == Verb::kSpotReclaim && !survey_.spot_notices.empty())
      fault.notice = *survey_.spot_notices.rbegin();
    note(MomentKind::kFault, now);
    note(MomentKind::kRecovery, fault.end() + rest_);
  }

  void note_activity(const ActivityChanged& activity, Time now) {
    if (activity.kind == Reason::kRefresh) note(MomentKind::kMidBatch, now + kSecond);
    if (activity.kind == Reason::kRebalance) note(MomentKind::kRebalance, now + kSecond);
    // The fault strikes just before a scale-out, so that a shortage can stop it.
    if (activity.kind == Reason::kScaleOut) note(MomentKind::kScaleOut, now - kSecond);
  }

  const ScenarioSpec& scenario_;
  Time from_;
  Duration rest_;
  Table<GroupId, int> pausing_;
  std::array<Peak, 3> peaks_{{{Metric::kUtilization}, {Metric::kDemand}, {Metric::kPodsRunning}}};
  std::set<std::pair<GroupId, ImageId>> first_images_;
  Survey survey_;
};

}  // namespace

Survey survey(const ScenarioSpec& scenario, const run::RunId& id, const run::RunOptions& options,
              Time from, Duration rest) {
  run::Simulation simulation(scenario, id, options);
  Surveyor surveyor(scenario, from, rest);
  simulation.add_observer(surveyor);
  if (scenario.has_load() || scenario.has_node_pools()) {
    simulation.sample_into(
        [&](Time now, std::span<const double> values) { surveyor.on_sample(now, values); });
  }
  for (const observe::Verdict& verdict : simulation.run().verdicts) {
    if (verdict.origin.at > Time{}) surveyor.note(MomentKind::kClosestCall, verdict.origin.at);
  }
  Survey found = surveyor.finish();

  ZoneSet zones = 0;
  for (const GroupId group : simulation.controllers().ids())
    zones |= simulation.group(group).zone_set();
  for (const Profile& profile : simulation.world().journal.profiles()) {
    zones |= zone_bit(profile.zone);
  }
  for (const ZoneId zone : scenario.cloud.zones.ids()) {
    if ((zones & zone_bit(zone)) != 0) found.zones.push_back(zone);
  }
  return found;
}

}  // namespace fleetsim::study
