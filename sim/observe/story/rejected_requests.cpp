#include "sim/observe/story/rejected_requests.h"

#include <algorithm>

namespace fleetsim::observe {
namespace {

/// How long a rejection still matters: about as long as instances take to boot and warm up, with a
/// margin.
constexpr Duration kRequestReach = 15 * kMinute;
constexpr std::size_t kEarlierRequestsMax = 10'000;

Direction reversed(Direction direction) { return {direction.less, direction.more}; }

Direction either(Direction one, Direction other) {
  return {one.more || other.more, one.less || other.less};
}

/// Which change of capacity raises the metric.
Direction what_raises(Metric metric) {
  using enum Metric;
  constexpr std::array kRising{kInService,   kPending,      kTotal,       kCapacity, kVcpus,
                               kDesired,     kCost,         kLaunched,    kMinSize,  kMaxSize,
                               kPodsRunning, kAvailability, kJobsRunning, kJobsDone};
  constexpr std::array kFalling{kUtilization,    kUnserved,        kPodsPending, kTerminated,
                                kErrorRate,      kErrorBudgetUsed, kRetries,     kLatency,
                                kSlowRequests,   kBacklog,         kJobsWaiting, kOldestJobAge,
                                kJobWaitSeconds, kSlowJobs};
  return {std::ranges::count(kRising, metric) > 0, std::ranges::count(kFalling, metric) > 0};
}

/// Which change of capacity raises the term or, if it is a condition, helps it to hold.
Direction what_raises(const Expression& expression, TermId id) {
  const Term& term = expression.terms[id];
  if (term.operation == Operation::kNumber) return {};
  if (term.operation == Operation::kSelector) return what_raises(term.selector.metric);
  const Direction left = what_raises(expression, term.left);
  if (term.right == term.left) return term.operation == Operation::kNot ? reversed(left) : left;
  const Direction right = what_raises(expression, term.right);
  const Direction difference = either(left, reversed(right));
  if (term.operation == Operation::kSubtract || term.operation == Operation::kDivide)
    return difference;
  if (term.operation != Operation::kCompare) return either(left, right);
  // No metric goes below zero, so `unserved == 0` asks for the same as `unserved <= 0`.
  const Term& limit = expression.terms[term.right];
  if (term.comparison == Comparison::kEqual && limit.operation == Operation::kNumber &&
      limit.number == 0)
    return reversed(difference);
  if (term.comparison == Comparison::kEqual || term.comparison == Comparison::kUnequal)
    return either(difference, reversed(difference));
  return points_up(term.comparison) ? difference : reversed(difference);
}

/// Whether the term adds up the whole run, so that an early request counts as much as a late one.
/// Dropped requests are left out, since they are examined at the moment of the loss.
bool sums_over_time(const Term& term) {
  return (is_any_of(term.operation, Operation::kMean, Operation::kHours) && !term.is_sliding()) ||
         (term.operation == Operation::kSelector && term.selector.metric == Metric::kCost);
}

}  // namespace

void keep_most_telling(std::vector<RejectedRequest>& requests) {
  constexpr std::size_t kToldMax = 6;
  std::ranges::stable_sort(requests, std::greater(), [](const RejectedRequest& request) {
    return std::pair(request.is_task(), request.times);
  });
  requests.resize(std::min(requests.size(), kToldMax));
  std::ranges::stable_sort(requests, {}, &RejectedRequest::first);
}

bool RejectedRequest::leads_into(Time from, Time until) const {
  return first <= until && last + kRequestReach >= from;
}

RejectedRequests::RejectedRequests(const ScenarioSpec& scenario)
    : scenario_(scenario), accepted_(scenario.groups.size()) {
  for (const GroupId group : scenario.groups.ids()) {
    const GroupSettings& settings = scenario.groups[group].settings;
    sizes_.add({group, settings.min_size, settings.max_size, settings.desired});
  }
}

void RejectedRequests::on_event(const Event& event, const Profiles&) {
  if (const auto* activity = std::get_if<ActivityChanged>(&event.body)) {
    note(*activity, event);
  } else if (const auto* fired = std::get_if<PolicyFired>(&event.body)) {
    note(*fired, event);
  } else if (const auto* sizes = std::get_if<SizeSet>(&event.body)) {
    sizes_[sizes->group] = *sizes;
  }
}

void RejectedRequests::note(const PolicyFired& fired, const Event& event) {
  if (fired.kind == PolicyFired::Kind::kTaskDropped) {
    add({fired, std::nullopt, direction_of_task(fired), sizes_[fired.group], event.at, event.at});
    return;
  }
  // An alarm that only a refresh watches asks for nothing.
  if (fired.kind == PolicyFired::Kind::kAlarm &&
      scenario_.groups[fired.group].alarms[fired.index].rules.empty())
    return;
  Accepted& accepted = accepted_[fired.group];
  request_id_ = event.id;
  request_ = fired;
  before_request_ = accepted;
  if (fired.kind == PolicyFired::Kind::kTask) {
    for (auto& [key, request] : latest_) mark_if_superseded(request);
    accepted.last_task = event.at;
  } else {
    accepted.is_scaling = true;
  }
}

void RejectedRequests::note(const ActivityChanged& activity, const Event& event) {
  Accepted& accepted = accepted_[activity.group];
  const bool grows = activity.kind == Reason::kScaleOut;
  const bool shrinks = activity.kind == Reason::kScaleIn;
  if (!activity.refusal) {
    if (grows || shrinks) accepted.is_scaling = false;
    return;
  }
  if (event.cause == kNoEvent || event.cause != request_id_) return;
  accepted = before_request_;

  // A policy asks again at each evaluation while its own activity runs, and loses nothing by that.
  if (is_refusal(activity.refusal, Refusal::Kind::kBusy) && accepted.is_scaling) return;
  // A request for no change matters only if it asked for more, and max_size cut it down.
  const SizeSet& sizes = sizes_[activity.group];
  const bool is_capped =
      grows && (request_.kind == PolicyFired::Kind::kRule || sizes.desired == sizes.max_size);
  if (is_refusal(activity.refusal, Refusal::Kind::kNoChange) && !is_capped) return;
  const Direction direction =
      grows || shrinks ? Direction{grows, shrinks} : direction_of_task(request_);
  add({request_, activity.refusal, direction, sizes, event.at, event.at});
}

Direction RejectedRequests::direction_of_task(const PolicyFired& fired) const {
  const GroupSpec& group = scenario_.groups[fired.group];
  const ScheduledTask& task = group.scheduled_tasks[fired.index];
  if (task.rule) {
    const Rule& rule = group.rules[*task.rule];
    const bool is_total = rule.adjustment_type == AdjustmentType::kTotal;
    return {is_total || rule.adjustment > 0, is_total || rule.adjustment < 0};
  }
  const SizeSet& sizes = sizes_[fired.group];
  Direction direction;
  for (const auto& [wanted, present] : {std::pair{task.min_size, sizes.min_size},
                                        {task.max_size, sizes.max_size},
                                        {task.desired, sizes.desired.value_or(sizes.min_size)}}) {
    if (wanted) direction = either(direction, {*wanted > present, *wanted < present});
  }
  return direction;
}

void RejectedRequests::mark_if_superseded(RejectedRequest& request) const {
  const Time last_task = accepted_[request.policy.group].last_task;
  if (last_task > request.last) request.superseded = std::min(request.superseded, last_task);
}

void RejectedRequests::add(const RejectedRequest& request) {
  const Key key{request.policy.group, request.policy.kind, request.policy.index,
                !request.refusal ? "" : request.refusal->reason, request.direction.more};
  const auto [place, is_new] = latest_.try_emplace(key, request);
  RejectedRequest& latest = place->second;
  if (is_new) return;
  if (request.is_task() || latest.leads_into(request.first, request.first)) {
    latest.superseded = kNever;
    latest.times += int{std::exchange(latest.last, request.last) != request.last};
    return;
  }
  earlier_.push_back(std::exchange(latest, request));
  if (earlier_.size() > kEarlierRequestsMax) earlier_.pop_front();
}

std::vector<RejectedRequest> RejectedRequests::all() const {
  std::vector<RejectedRequest> requests(earlier_.begin(), earlier_.end());
  for (const auto& [key, request] : latest_) {
    mark_if_superseded(requests.emplace_back(request));
  }
  std::ranges::stable_sort(requests, {}, &RejectedRequest::first);
  return requests;
}

std::vector<RejectedRequest> RejectedRequests::bearing_on(const Expression& condition, Time from,
                                                          Time until) const {
  const Direction helpful = what_raises(condition, condition.root());
  const bool sums = std::ranges::any_of(condition.terms, sums_over_time);
  std::vector<RejectedRequest> requests = all();
  std::erase_if(requests, [&](const RejectedRequest& request) {
    const bool is_read = condition.reads(
        [&](const Selector& read) { return read.admits(Label::kGroup, request.policy.group); });
    const bool is_timely = request.is_task()
                               ? request.first <= until && (sums || request.superseded > from)
                               : request.leads_into(from, until);
    return !is_read || !is_timely || !request.direction.shares(helpful);
  });
  return requests;
}

std::vector<RejectedRequest> RejectedRequests::standing(GroupId group, Time time) const {
  std::vector<RejectedRequest> requests = all();
  std::erase_if(requests, [&](const RejectedRequest& request) {
    return request.policy.group != group ||
           (request.is_task() ? request.superseded <= time : !request.leads_into(time, time));
  });
  return requests;
}

}  // namespace fleetsim::observe
