#include "sim/report/json/event_log.h"

#include <utility>

#include "sim/observe/story/cluster_words.h"
#include "sim/observe/story/narrator.h"
#include "sim/report/json/json.h"

namespace fleetsim::report {
namespace {

/// Adds to a line the fields of each kind of event.
class LineWriter {
 public:
  LineWriter(const ScenarioSpec& scenario, const Profiles& profiles, Json& line)
      : scenario_(scenario), profiles_(profiles), line_(line) {}

  void operator()(const ActionTaken& action) {
    const TimelineEntry& entry = about_entry("action", action.entry);
    if (!entry.name.empty()) line_["name"] = entry.name;
    const Json arguments = Json::parse(entry.arguments);
    // An argument named `id`, say, must not displace the line's own.
    for (const auto& argument : arguments.items()) {
      if (!line_.contains(argument.key())) line_[argument.key()] = argument.value();
    }
    if (action.zone) line_["zone"] = scenario_.cloud.zones[*action.zone];
    if (entry.length) line_["for_s"] = json_seconds(action.length);
  }

  void operator()(const ActionRefused& refused) {
    about_entry("refused", refused.entry);
    line_["code"] = refused.refusal.code;
    line_["reason"] = refused.refusal.reason;
  }

  void operator()(const FaultEnded& ended) {
    about_entry("fault_ended", ended.entry);
    if (ended.zone) line_["zone"] = scenario_.cloud.zones[*ended.zone];
  }

  void operator()(const InstanceChanged& change) {
    about_instances("instance", change.profile, change.name);
    line_["state"] = name_of(change.to);
    line_["reason"] = name_of(change.reason);
  }

  void operator()(const SpotNoticed& notice) {
    about_instances("spot_notice", notice.profile, notice.name);
    line_["why"] = name_of(notice.why);
  }

  void operator()(const SpotReclaimed& reclaim) {
    about_instances("spot_reclaimed", reclaim.profile, reclaim.name);
  }

  void operator()(const InstanceCrashed& crash) {
    about_instances("crash", crash.profile, crash.name);
  }

  void operator()(const JobsInterrupted& jobs) {
    about_instances("jobs_interrupted", jobs.profile, jobs.name);
    line_["count"] = jobs.count;
    line_["lost_work_s"] = json_seconds(jobs.lost_work);
  }

  void operator()(const LaunchFailed& failed) {
    about_instances("launch_failed", failed.profile, std::nullopt);
    line_["count"] = failed.count;
    line_["reason"] = name_of(failed.reason);
    line_["why"] = name_of(failed.failure);
  }

  void operator()(const ActivityChanged& activity) {
    about_group("activity", activity.group);
    line_["kind"] = name_of(activity.kind);
    line_["status"] = name_of(activity.status);
    line_["reason"] = observe::explain(activity, scenario_.provider->words);
    if (activity.refusal) line_["code"] = activity.refusal->code;
    if (activity.status == ActivityStatus::kInProgress) return;
    line_["done"] = activity.done;
    line_["failed"] = activity.failed;
  }

  void operator()(const RefreshChanged& change) {
    about_group("refresh", change.group);
    line_["status"] = name_of(change.status);
    line_["percent"] = json_number(change.percent);
    if (change.checkpoint > 0) line_["checkpoint"] = change.checkpoint;
  }

  void operator()(const SizeSet& sizes) {
    about_group("size", sizes.group);
    line_["min_size"] = sizes.min_size;
    line_["max_size"] = sizes.max_size;
    line_["desired"] = sizes.desired ? Json(*sizes.desired) : Json();
  }

  void operator()(const PolicyFired& fired) {
    constexpr auto kKinds = words("alarm", "rule", "task", "task_dropped", "custom");
    about_group("policy", fired.group);
    line_["kind"] = kKinds[index_of(fired.kind)];
    line_["name"] = observe::Narrator(scenario_, profiles_).name_of_policy(fired);
    line_["value"] = json_number(fired.value);
  }

  void operator()(const ClusterEvent& happening) {
    line_["event"] = name_of(happening.kind);
    if (happening.pool) line_["group"] = scenario_.groups[*happening.pool].name;
    if (happening.pool && happening.node)
      line_["instance"] = scenario_.groups[*happening.pool].instance_name(*happening.node);
    if (happening.workload)
      line_["workload"] = scenario_.cluster.workloads[*happening.workload].name;
    line_[happening.kind == ClusterEvent::Kind::kBackOff ? "for_s" : "count"] = happening.count;
    if (is_any_of(happening.kind, ClusterEvent::Kind::kHpaScaled, ClusterEvent::Kind::kHpaAtMax)) {
      line_["from"] = happening.replicas_before;
      line_["cpu_percent"] = happening.cpu_percent;
    }
    if (happening.constraint != ClusterReason::kNone)
      line_["constraint"] = name_of(happening.constraint);
    if (happening.why == ClusterReason::kNone) return;
    line_["why"] = name_of(happening.why);
    line_["reason"] = observe::explain(happening.why);
  }

  void operator()(const GaveUp& gave_up) { about_group("gave_up", gave_up.group); }

 private:
  void about_group(const char* event, GroupId group) {
    line_["event"] = event;
    line_["group"] = scenario_.groups[group].name;
  }

  const TimelineEntry& about_entry(const char* event, EntryId id) {
    const TimelineEntry& entry = scenario_.timeline[id];
    line_["event"] = event;
    line_["do"] = name_of(entry.verb);
    line_["path"] = entry.path;
    if (entry.group) line_["group"] = scenario_.groups[*entry.group].name;
    return entry;
  }

  void about_instances(const char* event, ProfileId profile, std::optional<InstanceName> name) {
    const Profile& labels = profiles_[profile];
    about_group(event, labels.group);
    if (name) line_["instance"] = scenario_.groups[labels.group].instance_name(*name);
    line_["zone"] = scenario_.cloud.zones[labels.zone];
    line_["market"] = name_of(labels.market);
    line_["instance_type"] = scenario_.cloud.types[labels.type].name;
    line_["image"] = scenario_.cloud.images[labels.image].name;
    line_["configuration"] = scenario_.configuration_names[labels.configuration];
  }

  const ScenarioSpec& scenario_;
  const Profiles& profiles_;
  Json& line_;
};

}  // namespace

void EventLog::on_event(const Event& event, const Profiles& profiles) {
  Json line{{"id", index_of(event.id)},
            {"t", json_seconds(event.at)},
            {"event", nullptr},
            {"cause", nullptr}};
  if (event.cause != kNoEvent) line["cause"] = index_of(event.cause);
  if (event.obstacle != kNoEvent) line["obstacle"] = index_of(event.obstacle);
  std::visit(LineWriter(scenario_, profiles, line), event.body);
  if (std::exchange(is_first_line_, false)) line["version"] = kFormatVersion;
  sink_(dump(line) + "\n");
}

}  // namespace fleetsim::report
