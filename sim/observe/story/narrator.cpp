#include "sim/observe/story/narrator.h"

#include <fmt/core.h>

#include "sim/base/check.h"
#include "sim/base/text/text.h"
#include "sim/observe/story/action_words.h"
#include "sim/observe/story/cluster_words.h"

namespace fleetsim::observe {
namespace {

/// Completes "3 instances ...".
std::string_view achievement(Reason kind) {
  switch (kind) {
    case Reason::kInitial:
      return "placed";
    case Reason::kScaleOut:
      return "launched";
    case Reason::kScaleIn:
      return "removed by scaling in";
    case Reason::kHealth:
      return "removed as unhealthy";
    case Reason::kRefresh:
      return "launched or retired by the refresh";
    case Reason::kRebalance:
      return "launched or retired to rebalance";
    case Reason::kReclaim:
      return "removed after reclaim";
    case Reason::kRemedy:
      // The activity is told at its end, which may be long after the reclaim.
      return "launched or retired since the warning of a reclaim";
    case Reason::kSpotReturn:
      return "launched or retired to return to spot";
    case Reason::kLifetime:
      return "launched or retired for age";
    case Reason::kFailedStart:
      return "removed after a failed start";
    case Reason::kAttach:
      return "attached";
    case Reason::kDetach:
      return "detached";
    case Reason::kManual:
      return "changed by hand";
    case Reason::kRollout:
      return "rolled";
    case Reason::kRepair:
      return "repaired";
    case Reason::kWarmPool:
      return "launched or retired for the warm pool";
    case Reason::kSpotShare:
      return "launched or retired to change the share of spot";
  }
  report_bug("a value of Reason has no words");
}

bool has_random_reclaims(const CloudSpec& cloud) {
  return std::ranges::any_of(cloud.pools, [](const CapacityPoolSpec& pool) {
    return pool.lifetime ? !pool.lifetime->is_fixed() : pool.monthly_reclaim_share > 0;
  });
}

std::string_view explain(ReclaimCause cause, const CloudSpec& cloud) {
  switch (cause) {
    case ReclaimCause::kPrice:
      return "the price passed the bid";
    case ReclaimCause::kStock:
      return "stock fell";
    case ReclaimCause::kLifetime:
      return has_random_reclaims(cloud) ? "a random spot reclaim" : "its spot lifetime ran out";
    case ReclaimCause::kAction:
      return "a reclaim on the timeline";
  }
  report_bug("a value of ReclaimCause has no words");
}

std::string_view noun_for(PolicyFired::Kind kind, const ProviderWords& terms) {
  switch (kind) {
    case PolicyFired::Kind::kAlarm:
      return "alarm";
    case PolicyFired::Kind::kRule:
      return terms.rule;
    case PolicyFired::Kind::kTask:
    case PolicyFired::Kind::kTaskDropped:
      return terms.task;
    case PolicyFired::Kind::kCustom:
      return "policy";
  }
  report_bug("a value of PolicyFired::Kind has no words");
}

bool is_sound(const Image& image) {
  return image.error_rate == 0 && image.slowdown <= 1 && !image.crash_after;
}

/// Completes "web-3 in zone a ...".
std::string_view entering(State state) {
  switch (state) {
    case State::kPending:
      return "is launched";
    case State::kPendingWait:
      return "waits for a scale-out hook";
    case State::kInService:
      return "enters service";
    case State::kProtected:
      return "is protected";
    case State::kStandby:
      return "goes on standby";
    case State::kUnhealthy:
      return "serves nothing";
    case State::kRemovingWait:
      return "waits for a scale-in hook";
    case State::kRemoving:
      return "is taken out";
    case State::kStopped:
      return "is stopped";
    case State::kTerminated:
      return "is released";
    case State::kInitializing:
      return "enters service, while its application is still starting";
    case State::kWarmedPending:
      return "is launched into the warm pool";
    case State::kWarmedStopped:
    case State::kWarmedRunning:
      return "waits in the warm pool";
  }
  report_bug("a value of State has no words");
}

/// Completes "alarm high-cpu ...".
std::string firing_words(const PolicyFired& fired, const ProviderWords& terms) {
  switch (fired.kind) {
    case PolicyFired::Kind::kAlarm:
      return "fires at a reading of " + format_number(fired.value);
    case PolicyFired::Kind::kRule:
      return "acts on a value of " + format_number(fired.value);
    case PolicyFired::Kind::kTask:
      return "runs";
    case PolicyFired::Kind::kTaskDropped:
      return std::string(terms.lost_task);
    case PolicyFired::Kind::kCustom:
      return "asks for " + format_number(fired.value);
  }
  report_bug("a value of PolicyFired::Kind has no words");
}

std::string repeats(int times, Time until, std::string_view remark = "") {
  if (times == 1) return "";
  return fmt::format(" ({}{}, until {})", count_of(times, "time"), remark, format_duration(until));
}

std::string size_words(const SizeSet& sizes) {
  const std::string desired =
      sizes.desired ? fmt::format("desired capacity is {}, and ", *sizes.desired) : "";
  return fmt::format("{}the bounds are {} to {}", desired, sizes.min_size, sizes.max_size);
}

std::string random_reclaim_words(const Moment& moment, const CloudSpec& cloud) {
  const std::string noun = has_random_reclaims(cloud) ? "random spot reclaim" : "spot reclaim";
  std::string reclaims = moment.instances == 1 ? "a " + noun
                                               : fmt::format("the first of {}, until {}",
                                                             count_of(moment.instances, noun),
                                                             format_duration(moment.until));
  if (moment.replacements == 0) return reclaims;
  return fmt::format("{}; {} launched", reclaims, count_of(moment.replacements, "replacement"));
}

std::string rejection_reason(const GroupSpec& group, const RejectedRequest& request) {
  const SizeSet& sizes = request.sizes;
  if (is_refusal(request.refusal, Refusal::Kind::kNoChange))
    return fmt::format("the group is at its max_size of {}", sizes.max_size);
  std::string reason(request.refusal->reason);
  if (!is_refusal(request.refusal, Refusal::Kind::kBadSizes) || !request.is_task()) return reason;
  const ScheduledTask& task = group.scheduled_tasks[request.policy.index];
  const std::optional<int> desired = task.desired ? task.desired : sizes.desired;
  return fmt::format("{} ({} <= {}{})", reason, task.min_size.value_or(sizes.min_size),
                     desired ? fmt::format("{} <= ", *desired) : "",
                     task.max_size.value_or(sizes.max_size));
}

}  // namespace

std::string explain(Failure failure, const ProviderWords& terms) {
  switch (failure) {
    case Failure::kNone:
      return "no failure";
    case Failure::kStock:
      return "out of stock";
    case Failure::kOutage:
      return "no stock, as the zone is down";
    case Failure::kNotSold:
      return "no stock, as the type is not sold there";
    case Failure::kAddresses:
      return fmt::format("the {} has no free addresses", terms.subnet);
    case Failure::kPrice:
      return "the spot price is above the bid";
    case Failure::kQuota:
      return "the vCPU quota is used up";
    case Failure::kImage:
      return "the image failed to start";
    case Failure::kHook:
      return "a lifecycle hook abandoned it";
    case Failure::kLost:
      return "the instance was lost while starting";
    case Failure::kNoCandidate:
      return "no instance may be removed";
  }
  report_bug("a value of Failure has no words");
}

std::string_view activity_name(Reason kind) {
  switch (kind) {
    case Reason::kInitial:
      return "the first fleet";
    case Reason::kScaleOut:
      return "a scale-out";
    case Reason::kScaleIn:
      return "a scale-in";
    case Reason::kHealth:
      return "a removal of unhealthy instances";
    case Reason::kRefresh:
      return "a refresh batch";
    case Reason::kRebalance:
      return "a rebalance";
    case Reason::kReclaim:
      return "a removal of reclaimed instances";
    case Reason::kRemedy:
      return "a replacement of spot under notice";
    case Reason::kSpotReturn:
      return "a swap back to spot";
    case Reason::kLifetime:
      return "a replacement of expired instances";
    case Reason::kFailedStart:
      return "a removal of failed starts";
    case Reason::kAttach:
      return "an attachment";
    case Reason::kDetach:
      return "a detachment";
    case Reason::kManual:
      return "a manual change";
    case Reason::kRollout:
      return "a rollout";
    case Reason::kRepair:
      return "a repair";
    case Reason::kWarmPool:
      return "a launch into the warm pool";
    case Reason::kSpotShare:
      return "a change of the share of spot";
  }
  report_bug("a value of Reason has no words");
}

std::string explain(const ActivityChanged& activity, const ProviderWords& terms) {
  const std::string_view name = activity_name(activity.kind);
  if (activity.refusal) return fmt::format("{} is rejected: {}", name, activity.refusal->reason);
  if (activity.status == ActivityStatus::kInProgress) return fmt::format("{} begins", name);
  if (activity.failed == 0) return fmt::format("{} ends", name);
  return fmt::format("{} ends {} short: {}", name, activity.failed,
                     explain(activity.failure, terms));
}

Sentence Narrator::tell(const Event& event) const {
  return {event.at, std::visit([&](const auto& body) { return words(body); }, event.body)};
}

Sentence Narrator::tell(const Moment& moment) const {
  const std::string instances = count_of(moment.instances, "instance");
  const auto about = [&](ProfileId profile, const std::string& text) {
    return in_group(profiles_[profile].group, text);
  };
  std::string text = std::visit(
      Overloaded{
          [&](const InstanceChanged& change) {
            return about(change.profile,
                         instances + (is_serving(change.from) ? " stopped serving"
                                                              : " never began to serve"));
          },
          [&](const PolicyFired& fired) { return in_group(fired.group, decision(fired, moment)); },
          [&](const SpotNoticed& notice) {
            if (notice.why == ReclaimCause::kLifetime)
              return about(notice.profile, random_reclaim_words(moment, scenario_.cloud));
            return about(notice.profile, fmt::format("{} given notice: {}",
                                                     count_of(moment.instances, "spot instance"),
                                                     explain(notice.why, scenario_.cloud)));
          },
          [&](const SpotReclaimed& reclaim) {
            return about(reclaim.profile, instances + " reclaimed");
          },
          [&](const InstanceCrashed& crash) {
            return about(crash.profile,
                         fmt::format("{} of image {} crashed", instances,
                                     scenario_.cloud.images[profiles_[crash.profile].image].name));
          },
          [&](const JobsInterrupted& jobs) {
            return in_group(jobs.group, count_of(moment.instances, "job") + " interrupted");
          },
          [&](const ActivityChanged& activity) {
            if (activity.done == 0) return words(activity);
            if (activity.kind == Reason::kRefresh)
              return in_group(activity.group, "the refresh works through a batch");
            return in_group(activity.group,
                            fmt::format("{} {}", instances, achievement(activity.kind)));
          },
          [&](const ClusterEvent& event) {
            return cluster_words(scenario_, event, moment.instances);
          },
          [&](const auto& body) { return words(body); },
      },
      moment.event.body);
  const bool is_retried = std::holds_alternative<LaunchFailed>(moment.event.body);
  text += repeats(moment.times, moment.until, is_retried ? " with retries" : "");
  return {moment.event.at, text};
}

Sentence Narrator::tell(const RejectedRequest& request) const {
  const PolicyFired& fired = request.policy;
  const std::string times = repeats(request.times, request.last);
  if (!request.refusal) return {request.first, words(fired) + times, true};
  const std::string subject =
      request.is_task()
          ? policy(fired)
          : fmt::format("a {} by {}", request.direction.more ? "scale-out" : "scale-in",
                        policy(fired));
  const std::string reason = rejection_reason(scenario_.groups[fired.group], request);
  return {request.first,
          in_group(fired.group, fmt::format("{} is rejected: {}{}", subject, reason, times)), true};
}

Sentence Narrator::tell(const Spike& spike, std::optional<LoadOwner> owner) const {
  std::string text = fmt::format("demand spikes from {} to {} requests a second",
                                 format_number(spike.low), format_number(spike.peak));
  if (spike.peaked > spike.began) text += " by " + format_duration(spike.peaked);
  if (spike.low > 0)
    text += fmt::format(", {} times as much", format_number(spike.peak / spike.low, 2));
  return {spike.began, of_load(owner, text)};
}

Sentence Narrator::tell(const Overload& overload, std::optional<LoadOwner> owner) const {
  return {overload.from,
          of_load(owner,
                  fmt::format("requests {} until {}: {} in all",
                              overload.metric == Metric::kErrors ? "fail on bad or dead instances"
                                                                 : "are dropped",
                              format_duration(overload.until), format_number(overload.dropped)))};
}

std::string Narrator::policy(const PolicyFired& fired) const {
  return fmt::format("{} {}", noun_for(fired.kind, scenario_.provider->words),
                     name_of_policy(fired));
}

std::string Narrator::decision(const PolicyFired& fired, const Moment& moment) const {
  if (moment.stops_refresh)
    return fmt::format("{} {}, which fails the refresh", policy(fired),
                       firing_words(fired, scenario_.provider->words));
  if (fired.kind == PolicyFired::Kind::kTask)
    return policy(fired) + " runs" + (moment.sizes ? ": " + size_words(*moment.sizes) : "");
  if (fired.kind == PolicyFired::Kind::kRule &&
      scenario_.groups[fired.group].rules[static_cast<RuleId>(fired.index)].type ==
          RuleType::kPredictive)
    return policy(fired) + (moment.grows ? " scales out" : " moves the bounds") +
           " to its forecast";
  std::string text = policy(fired) + (moment.grows ? " scales out" : " scales in");
  if (fired.kind != PolicyFired::Kind::kCustom)
    text += " at a reading of " + format_number(fired.value);
  if (moment.sizes && moment.sizes->desired)
    text += fmt::format(", {} {}", moment.times > 1 ? "and goes as far as" : "to",
                        *moment.sizes->desired);
  return text;
}

std::string Narrator::in_group(std::optional<GroupId> group, const std::string& text) const {
  if (!group || scenario_.groups.size() == 1) return text;
  return scenario_.groups[*group].name + ": " + text;
}

std::string Narrator::of_load(std::optional<LoadOwner> owner, const std::string& text) const {
  if (!owner) return text;
  const auto* group = std::get_if<GroupId>(&*owner);
  return group != nullptr ? in_group(*group, text) : scenario_.name_of_owner(*owner) + ": " + text;
}

std::string Narrator::instance(ProfileId profile, InstanceName name) const {
  const Profile& labels = profiles_[profile];
  return fmt::format("{} in zone {}", scenario_.groups[labels.group].instance_name(name),
                     scenario_.cloud.zones[labels.zone]);
}

std::string Narrator::words(const ActionTaken& action) const {
  const TimelineEntry& entry = scenario_.timeline[action.entry];
  std::string text = action_words(scenario_, action);
  // These two strike a zone or a type, whichever groups use it.
  if (entry.verb == Verb::kZoneOutage || entry.verb == Verb::kStockOut) return text;
  if (entry.when) text += fmt::format(", having seen {}", entry.when->text());
  return in_group(entry.group, text);
}

std::string Narrator::words(const ActionRefused& refused) const {
  return fmt::format("the service refuses {}: {}", name_of(scenario_.timeline[refused.entry].verb),
                     refused.refusal.reason);
}

std::string Narrator::words(const FaultEnded& ended) const {
  const TimelineEntry& entry = scenario_.timeline[ended.entry];
  if (entry.verb == Verb::kZoneOutage)
    return fmt::format("the outage of zone {} ends", scenario_.cloud.zones[present(ended.zone)]);
  return fmt::format("the shortage{} ends", place_words(scenario_, entry, ended.zone));
}

std::string Narrator::words(const InstanceChanged& change) const {
  // After its hooks, an instance is Pending again until the load balancers have taken it.
  if (change.from == State::kPendingWait && change.to == State::kPending)
    return instance(change.profile, change.name) + " waits to join the load balancer";
  if (change.from == State::kInitializing && is_serving(change.to) &&
      is_sound(scenario_.cloud.images[profiles_[change.profile].image]))
    return instance(change.profile, change.name) + " begins to serve";
  if (is_warmed(change.from) && is_starting(change.to))
    return instance(change.profile, change.name) + " is started from the warm pool";
  const Profile& labels = profiles_[change.profile];
  std::string text =
      fmt::format("{} {}", instance(change.profile, change.name), entering(change.to));
  const Image& image = scenario_.cloud.images[labels.image];

  if (is_starting(change.from) &&
      (change.to == State::kUnhealthy ? image.broken_rate > 0
                                      : is_serving(change.to) && !is_sound(image)))
    text += fmt::format(" (image {})", image.name);
  return text;
}

std::string Narrator::words(const SpotNoticed& notice) const {
  return fmt::format("{} is given notice: {}", instance(notice.profile, notice.name),
                     explain(notice.why, scenario_.cloud));
}

std::string Narrator::words(const SpotReclaimed& reclaim) const {
  return instance(reclaim.profile, reclaim.name) + " is reclaimed";
}

std::string Narrator::words(const InstanceCrashed& crash) const {
  return fmt::format("{} crashes (image {})", instance(crash.profile, crash.name),
                     scenario_.cloud.images[profiles_[crash.profile].image].name);
}

std::string Narrator::words(const JobsInterrupted& jobs) const {
  return fmt::format("{} on {} {} interrupted, and {} of work is lost", count_of(jobs.count, "job"),
                     instance(jobs.profile, jobs.name), jobs.count == 1 ? "is" : "are",
                     format_duration(jobs.lost_work));
}

std::string Narrator::words(const LaunchFailed& failed) const {
  const Profile& labels = profiles_[failed.profile];
  const std::string purpose = failed.reason == Reason::kScaleOut
                                  ? ""
                                  : fmt::format(" for {}", activity_name(failed.reason));
  return in_group(labels.group, fmt::format("launches{} fail in zone {}: {}", purpose,
                                            scenario_.cloud.zones[labels.zone],
                                            explain(failed.failure, scenario_.provider->words)));
}

std::string Narrator::words(const ActivityChanged& activity) const {
  return in_group(activity.group, explain(activity, scenario_.provider->words));
}

std::string Narrator::words(const RefreshChanged& change) const {
  const char* task = scenario_.groups[change.group].node_pool ? "rollout" : "refresh";
  if (change.status == RefreshStatus::kCheckpointPause) {
    return in_group(change.group,
                    fmt::format("the refresh pauses at its {}% checkpoint", change.checkpoint));
  }
  const std::string_view status =
      change.status == RefreshStatus::kInProgress ? "under way" : name_of(change.status);
  return in_group(change.group,
                  fmt::format("the {} is {}, at {}%", task, status, format_number(change.percent)));
}

std::string Narrator::words(const SizeSet& sizes) const {
  return in_group(sizes.group, size_words(sizes));
}

const std::string& Narrator::name_of_policy(const PolicyFired& fired) const {
  const GroupSpec& group = scenario_.groups[fired.group];
  switch (fired.kind) {
    case PolicyFired::Kind::kAlarm:
      return group.alarms[fired.index].name;
    case PolicyFired::Kind::kRule:
      return group.rules[static_cast<RuleId>(fired.index)].name;
    case PolicyFired::Kind::kCustom:
      return present(group.custom_policy).name;
    case PolicyFired::Kind::kTask:
    case PolicyFired::Kind::kTaskDropped:
      break;
  }
  return group.scheduled_tasks[fired.index].name;
}

std::string Narrator::words(const PolicyFired& fired) const {
  return in_group(fired.group, fmt::format("{} {}", policy(fired),
                                           firing_words(fired, scenario_.provider->words)));
}

std::string Narrator::words(const ClusterEvent& event) const {
  return cluster_words(scenario_, event);
}

std::string Narrator::words(const GaveUp& gave_up) const {
  return in_group(gave_up.group, "the service stops trying, after failing for too long");
}

}  // namespace fleetsim::observe
