// What did not happen leaves no event. These answers count the group's members, and put into words
// what its controller says that it is waiting for. They test none of the controller's conditions.

#include "sim/run/explain/group_questions.h"

#include <fmt/core.h>

#include "sim/base/text/text.h"
#include "sim/run/explain/citations/citation_rules.h"
#include "sim/run/explain/citations/citations.h"
#include "sim/run/explain/wait_words.h"
#include "sim/run/explain/work_reasons.h"

namespace fleetsim::run {

using fleet::Awaited;
using fleet::Blocker;
using fleet::Member;
using fleet::MemberId;
using fleet::Wait;

namespace {

/// "1 instance is", "2 instances are".
std::string instances_are(std::ptrdiff_t count) {
  return count_of(count, "instance") + (count == 1 ? " is" : " are");
}

/// Whether an operator has switched off something that the controller needs.
bool is_switched_off(Blocker blocker) {
  return is_any_of(blocker, Blocker::kDisabled, Blocker::kNothingToLaunchFrom) ||
         suspended_process(blocker);
}

bool is_on_standby(const Member& member) { return member.state == State::kStandby; }

class GroupQuestions {
 public:
  explicit GroupQuestions(const GroupSnapshot& snapshot)
      : controller_(snapshot.controller),
        group_(controller_.group()),
        settings_(group_.settings()),
        recent_(snapshot.recent),
        work_(controller_, snapshot.traffic),
        scenario_(group_.world.scenario),
        members_(group_.fleet.oldest_first()),
        serving_(scenario_.cloud.zones.size()) {
    for (const MemberId member : members_) {
      if (!is_serving(group_.fleet[member].true_state())) continue;
      serving_[group_.fleet.cohort_of(member).labels.zone] += group_.fleet.weight_of(member);
      capacity_ += group_.fleet.weight_of(member);
    }
  }

  Query standing() {
    ask(fmt::format("How does {} stand", group_.spec.name));
    say(fmt::format("it has a capacity of {} in service, and wants {}{}", capacity_,
                    settings_.desired ? "" : "at least ", target()),
        cite(SettingsTopic::kSizes));
    say(fmt::format("by zone, that is {}", zone_counts()), cite(SettingsTopic::kZonePolicy));
    const auto warmed = std::ranges::count_if(
        members_, [&](MemberId id) { return is_warmed(group_.fleet[id].state); });
    if (warmed > 0)
      say(instances_are(warmed) + " in the warm pool", cite(SettingsTopic::kWarmPool));
    if (!group_.spec.counts_standby)
      count(is_on_standby, "on standby, outside the desired capacity");
    say_all(work_.summary());
    if (const RefreshChanged* change = refresh(); change != nullptr && !is_open(change->status)) {
      say(fmt::format("its refresh ended at {} as {}", format_duration(recent_.refresh->at),
                      name_of(change->status)));
    }
    trace(recent_.change);
    return std::move(queries_.back());
  }

  std::vector<Query> holdups(Topics topics) {
    if (capacity_ < target()) why_short();
    if (topics.load) why_requests_fail();
    if (topics.load && work_.is_overloaded()) why_overloaded();
    if (topics.any_latency || (topics.load && work_.is_slow())) why_slow();
    if (topics.jobs) why_jobs_wait();
    if (topics.refresh && recent_.refresh && !recent_.is_rollout)
      why_refresh_waits(*recent_.refresh);
    if (topics.zones && skew() >= 2) why_uneven();
    return std::move(queries_);
  }

 private:
  // ---- Writing

  const CitationRules& citations() const { return scenario_.provider->citations; }
  Citations cite(SettingsTopic topic) const { return citations().of_topic(controller_, topic); }
  void ask(const std::string& question) {
    queries_.push_back(Query::about(question, group_.now()));
  }
  void say(std::string text, Citations settings = {}) {
    queries_.back().say(std::move(text), std::move(settings));
  }
  void say_all(std::vector<Step> reasons) {
    std::ranges::move(reasons, std::back_inserter(queries_.back().account.reasons));
  }
  /// Asks the question only if there is an answer.
  bool ask_with(const std::string& question, std::vector<Step> reasons) {
    if (reasons.empty()) return false;
    ask(question);
    say_all(std::move(reasons));
    trace(work_.harm());
    return true;
  }
  void trace(EventId effect) { queries_.back().effects.push_back(effect); }

  void trace_start_of(Blocker blocker) {
    if (const auto process = suspended_process(blocker))
      trace(recent_.suspended[index_of(*process)]);
    if (blocker == Blocker::kDisabled) trace(recent_.disabled);
    if (blocker == Blocker::kGaveUp) trace(recent_.gave_up);
    if (blocker == Blocker::kWarmup) trace(recent_.resize);
  }

  /// Says what the controller waits for, and traces the event that began the wait.
  void say_wait(Awaited awaited, const Wait& wait) {
    if (wait.blocker == Blocker::kNone) return;
    say(wait_words(group_, awaited, wait), citations().of_wait(controller_, awaited, wait));
    trace_start_of(wait.blocker);
    if (wait.event != kNoEvent) trace(wait.event);
  }

  // ---- Reading

  int target() const { return group_.least_wanted(); }
  const RefreshChanged* refresh() const {
    return recent_.refresh ? &std::get<RefreshChanged>(recent_.refresh->body) : nullptr;
  }
  int skew() const {
    int emptiest = kUnlimited;
    for (const ZoneId zone : group_.zones()) emptiest = std::min(emptiest, serving_[zone]);
    return std::ranges::max(serving_) - emptiest;
  }
  std::string zone_counts() const {
    std::string text;
    for (const ZoneId zone : serving_.ids()) {
      if (serving_[zone] == 0 && (group_.zone_set() & zone_bit(zone)) == 0) continue;
      text += fmt::format("{}{} in {}", text.empty() ? "" : ", ", serving_[zone],
                          scenario_.cloud.zones[zone]);
    }
    return text;
  }
  using Filter = std::function<bool(const Member&)>;
  /// Says "N instances are `what`", and traces the latest event among them.
  void say_count(const std::vector<MemberId>& ids, std::string_view what,
                 const Citations& settings) {
    EventId latest = kNoEvent;
    for (const MemberId id : ids) latest = std::max(latest, group_.fleet[id].last_event);
    say(fmt::format("{} {}", instances_are(std::ssize(ids)), what), settings);
    trace(latest);
  }

  /// The same for the members that fit, if any do.
  void count(const Filter& fits, std::string_view what, const Citations& settings = {}) {
    std::vector<MemberId> ids = members_;
    std::erase_if(ids, [&](MemberId id) { return !fits(group_.fleet[id]); });
    if (!ids.empty()) say_count(ids, what, settings);
  }

  // ---- Reasons that several questions share

  void count_starting(std::optional<Reason> purpose) {
    const auto in = [purpose](State state) -> Filter {
      return [=](const Member& member) {
        return member.state == state && purpose.value_or(member.reason) == member.reason;
      };
    };
    const auto starts = [&](bool is_warm) -> Filter {
      return [&, is_warm](const Member& member) {
        return in(State::kPending)(member) && recent_.warm_starts.contains(member.name) == is_warm;
      };
    };
    const auto newest = std::find_if(members_.rbegin(), members_.rend(),
                                     [&](MemberId id) { return starts(false)(group_.fleet[id]); });
    if (newest != members_.rend()) {
      count(starts(false), "still starting",
            cite_boot_time(group_, group_.fleet.cohort_of(*newest).labels.image));
    }
    count(starts(true), "starting from the warm pool", cite(SettingsTopic::kWarmStart));
    count(in(State::kPendingWait), "held by a scale-out hook", cite(SettingsTopic::kLaunchHooks));
    const auto initializes = [purpose](const Member& member) {
      return member.true_state() == State::kInitializing &&
             purpose.value_or(member.reason) == member.reason;
    };
    const auto any =
        std::ranges::find_if(members_, [&](MemberId id) { return initializes(group_.fleet[id]); });
    if (any != members_.end()) {
      count(initializes, "InService, but the application has yet to start",
            cite_ready_time(group_, group_.fleet.cohort_of(*any).labels.image));
    }
  }

  /// Says in which zones the latest launch for that purpose has failed; false if in none.
  bool name_failures(Reason purpose) {
    bool any = false;
    for (const auto& [key, event] : recent_.failed_launches) {
      const auto& failed = std::get<LaunchFailed>(event.body);
      if (key.second != purpose || failed.failure == Failure::kLost) continue;
      say(fmt::format(
              "{}launches fail in zone {}, last at {}: {}",
              purpose == Reason::kScaleOut ? "" : fmt::format("the {}'s ", name_of(purpose)),
              scenario_.cloud.zones[key.first], format_duration(event.at),
              observe::explain(failed.failure, scenario_.provider->words)),
          citations().of_event(controller_, event.body));
      if (!std::exchange(any, true)) trace(event.id);
    }
    return any;
  }

  // ---- The questions

  void why_short() {
    ask(fmt::format("Why is {} short by {}", group_.spec.name, target() - capacity_));
    count_unhealthy();
    const auto is_offline = [](const Member& member) {
      return member.offline && is_stable(member.state);
    };
    if (group_.spec.node_pool) {
      count(is_offline, "not Ready, although the machine runs");
    } else {
      count(is_offline, "running, but sent no work", cite(SettingsTopic::kSuspendedProcesses));
    }
    if (group_.spec.counts_standby)
      count(is_on_standby, "on standby, and still counted as capacity");
    if (const int missing = target() - group_.fleet.committed_size(); missing > 0)
      why_not_launched(missing);
    // A batch reserves the capacity that it replaces, and should have that much in service.
    const fleet::Tally& tally = group_.fleet.tally();
    if (const int owed = group_.fleet.committed_size() - tally.committed; owed > 0) {
      say(fmt::format("a capacity of {} is set aside for replacements that have not been launched",
                      owed));
    }
    count_starting(std::nullopt);
    const int in_batches = tally.committed - tally.starting - tally.regular_stable;
    if (controller_.is_refreshing() && in_batches < group_.fleet.reserved()) {
      say("the refresh may take instances out before their replacements serve",
          cite(SettingsTopic::kRefreshDip));
      name_failures(Reason::kRefresh);
      const Wait wait = controller_.wait_for(Awaited::kRefresh);
      if (is_switched_off(wait.blocker)) say_wait(Awaited::kRefresh, wait);
    }
  }

  void count_unhealthy() {
    std::map<Blocker, std::vector<MemberId>> waiting;
    for (const MemberId id : members_) {
      const Member& member = group_.fleet[id];
      if (is_serving(member.state) && member.health != fleet::Health::kHealthy)
        waiting[controller_.wait_to_replace(id).blocker].push_back(id);
    }
    for (const auto& [blocker, ids] : waiting) {
      Citations settings;
      if (blocker == Blocker::kUnseenByHealthCheck) settings = cite(SettingsTopic::kHealthCheck);
      if (blocker == Blocker::kNextCheck) settings = cite(SettingsTopic::kHealthCheckTiming);
      if (suspended_process(blocker)) settings = cite(SettingsTopic::kSuspendedProcesses);
      if (is_any_of(blocker, Blocker::kGracePeriod, Blocker::kZonalShift, Blocker::kWaitingItsTurn))
        settings = citations().of_wait(controller_, Awaited::kLaunch, {blocker});
      say_count(ids, unhealthy_words(blocker), settings);
      trace_start_of(blocker);
    }
  }

  void why_not_launched(int missing) {
    say(fmt::format("a capacity of {} has yet to be launched", missing),
        cite(SettingsTopic::kSizes));
    const Wait wait = controller_.wait_for(Awaited::kLaunch);
    const bool is_trying = !is_switched_off(wait.blocker) && wait.blocker != Blocker::kGaveUp;
    const bool is_failing = is_trying && name_failures(Reason::kScaleOut);
    if (is_failing && settings_.is_strictly_balanced() && group_.zones().size() > 1) {
      say("the group keeps its zones even, so it launches nowhere else instead",
          cite(SettingsTopic::kStrictBalance));
    }
    say_wait(Awaited::kLaunch, wait);
    if (is_trying && !is_failing) trace(group_.size_gap_cause());
  }

  void why_overloaded() {
    ask(fmt::format("Why does {} drop requests", group_.spec.name));
    say_all(work_.of_overload());
    if (!settings_.takes_traffic()) say("every load balancer gives the group weight 0");
    if (present(group_.spec.load).balancer) trace(work_.harm());
    why_no_larger();
  }

  void why_requests_fail() {
    ask_with(fmt::format("Why do requests to {} fail", group_.spec.name), work_.of_errors());
  }

  void why_slow() {
    if (!ask_with(fmt::format("Why is the latency of {} as high as it is", group_.spec.name),
                  work_.of_latency()) ||
        work_.is_overloaded()) {
      return;
    }
    say_all(work_.of_uneven_load());
    why_no_larger();
  }

  void why_jobs_wait() {
    if (ask_with(fmt::format("Why do jobs of {} wait", group_.spec.name), work_.of_waiting_jobs()))
      why_no_larger();
  }

  void why_no_larger() {
    if (capacity_ < target()) say(fmt::format("it is short by {}", target() - capacity_));
    const Wait wait = controller_.wait_for(Awaited::kScaleOutByPolicy);
    // A policy that has got what it asked for has no need to ask again.
    const bool has_asked =
        wait.blocker == Blocker::kNotAskedYet &&
        (group_.fleet.tally().starting > 0 || group_.fleet.committed_size() < target());
    if (!is_any_of(wait.blocker, Blocker::kAtMaxSize, Blocker::kNoPolicy))
      count_starting(std::nullopt);
    if (wait.blocker == Blocker::kNotAskedYet) {
      if (std::optional<Step> cap = citations().of_capped_tracking(controller_)) {
        say(std::move(cap->text), std::move(cap->settings));
        return;
      }
    }
    if (!has_asked) say_wait(Awaited::kScaleOutByPolicy, wait);
  }

  void why_refresh_waits(const Event& latest) {
    const RefreshStatus status = std::get<RefreshChanged>(latest.body).status;
    const std::optional<Step> cause = citations().of_failed_refresh(controller_);
    if (cause || has_failed(status)) {
      ask(fmt::format("Why has the refresh of {} failed", group_.spec.name));
      if (cause) {
        say(fmt::format("at {}, {}", format_duration(cause->at), cause->text), cause->settings);
      } else {
        say(fmt::format("it ran out of time at {}", format_duration(latest.at)),
            cite(SettingsTopic::kRefreshTimeLimits));
      }
      for (const auto& [key, failure] : recent_.failed_launches) {
        if (key.second == Reason::kRefresh && queries_.back().effects.empty()) trace(failure.id);
      }
      trace(latest.id);
    }
    if (!is_open(status)) return;
    ask(fmt::format("Why is the refresh of {} waiting", group_.spec.name));
    const Wait wait = controller_.wait_for(Awaited::kRefresh);
    if (wait.blocker == Blocker::kBatchRunning || is_switched_off(wait.blocker)) describe_batch();
    say_wait(Awaited::kRefresh, wait);
    if (is_any_of(wait.blocker, Blocker::kNoRoomInHealthyPercentages, Blocker::kNoRoomUnderMaxSize,
                  Blocker::kNoCandidateInService)) {
      count_starting(std::nullopt);
    }
    if (wait.blocker == Blocker::kNoCandidateInService) {
      count([](const Member& member) { return member.busy; }, "protected by a running job",
            {"jobs.on_scale_in=protect"});
    }
    trace(latest.id);
  }

  void describe_batch() {
    name_failures(Reason::kRefresh);
    count_starting(Reason::kRefresh);
    count(
        [](const Member& member) {
          return member.reason == Reason::kRefresh && member.warming &&
                 is_serving(member.true_state());
        },
        "in service, but not ready until the warm-up ends", cite(SettingsTopic::kRefreshReadiness));
    const auto leaving = [](State state) -> Filter {
      return [state](const Member& member) {
        return member.state == state && member.reason == Reason::kRefresh;
      };
    };
    count(leaving(State::kRemovingWait), "held by a scale-in hook",
          cite(SettingsTopic::kRemovalHooks));
    count(leaving(State::kRemoving), "still being removed", cite(SettingsTopic::kRemovalTime));
    count(
        [](const Member& member) {
          return member.role == fleet::Role::kIncoming && member.true_state() == State::kUnhealthy;
        },
        "new but serving nothing", cite(SettingsTopic::kRefreshReadiness));
  }

  void why_uneven() {
    ask(fmt::format("Why is {} not rebalanced", group_.spec.name));
    say("in service are " + zone_counts());
    const Wait wait = controller_.wait_for(Awaited::kRebalance);
    if (wait.blocker == Blocker::kNextCheck) name_failures(Reason::kRebalance);
    say_wait(Awaited::kRebalance, wait);
    if (wait.blocker == Blocker::kRebalanceRunning) count_starting(Reason::kRebalance);
    if (queries_.back().effects.empty() && capacity_ >= target()) trace(recent_.change);
  }

  const fleet::GroupController& controller_;
  const fleet::Group& group_;
  const GroupSettings& settings_;
  const RecentEvents& recent_;
  WorkReasons work_;
  const ScenarioSpec& scenario_;
  std::vector<MemberId> members_;
  Table<ZoneId, int> serving_;
  int capacity_ = 0;
  std::vector<Query> queries_;
};

}  // namespace

Query standing_of(const GroupSnapshot& snapshot) { return GroupQuestions(snapshot).standing(); }

std::vector<Query> holdups_of(const GroupSnapshot& snapshot, Topics topics) {
  return GroupQuestions(snapshot).holdups(topics);
}

}  // namespace fleetsim::run
