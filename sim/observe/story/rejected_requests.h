#pragma once

// The requests of scheduled tasks and scaling rules that the service turned down. A rejection
// changes nothing, so no later event has it as a cause, and a chain of causes never finds it.

#include <deque>
#include <map>
#include <tuple>
#include <vector>

#include "sim/model/journal.h"

namespace fleetsim::observe {

/// Whether something calls for more capacity, for less, or for either.
struct Direction {
  bool more = false;
  bool less = false;

  bool shares(Direction other) const { return (more && other.more) || (less && other.less); }
};

/// One request, with its repeats.
struct RejectedRequest {
  PolicyFired policy{};
  /// None for a task that was dropped because it could not run within its retry window.
  std::optional<Refusal> refusal;
  Direction direction;
  /// The group's sizes when it was first rejected.
  SizeSet sizes{};
  Time first{};
  Time last{};
  int times = 1;
  /// When another scheduled task of the group next ran, and so set its sizes anew.
  Time superseded = kNever;

  bool is_task() const {
    return policy.kind == PolicyFired::Kind::kTask ||
           policy.kind == PolicyFired::Kind::kTaskDropped;
  }
  /// Whether it fell in that stretch of time, or so shortly before that the instances that it asked
  /// for would still have made a difference.
  bool leads_into(Time from, Time until) const;
};

/// Needs only the notable events.
class RejectedRequests final : public Observer {
 public:
  explicit RejectedRequests(const ScenarioSpec& scenario);

  void on_event(const Event& event, const Profiles& profiles) override;

  /// In order of time. Of a very long run, the rules' oldest are forgotten.
  std::vector<RejectedRequest> all() const;
  /// Those that would have helped the condition in that stretch, had they been accepted.
  std::vector<RejectedRequest> bearing_on(const Expression& condition, Time from, Time until) const;
  /// Those of one group that still matter at that time.
  std::vector<RejectedRequest> standing(GroupId group, Time time) const;

 private:
  struct Accepted {
    Time last_task = Time::min();
    /// Whether a scaling activity that a policy asked for is still running.
    bool is_scaling = false;
  };
  using Key = std::tuple<GroupId, PolicyFired::Kind, std::uint32_t, std::string_view, bool>;

  void note(const PolicyFired& fired, const Event& event);
  void note(const ActivityChanged& activity, const Event& event);
  void mark_if_superseded(RejectedRequest& request) const;
  void add(const RejectedRequest& request);
  Direction direction_of_task(const PolicyFired& fired) const;

  const ScenarioSpec& scenario_;
  Table<GroupId, SizeSet> sizes_;
  Table<GroupId, Accepted> accepted_;
  /// The latest request counts as accepted, until a rejection follows and undoes that.
  EventId request_id_ = kNoEvent;
  PolicyFired request_{};
  Accepted before_request_;
  std::map<Key, RejectedRequest> latest_;
  std::deque<RejectedRequest> earlier_;
};

/// Keeps a few: first the scheduled tasks, then the requests that were repeated most often.
void keep_most_telling(std::vector<RejectedRequest>& requests);

}  // namespace fleetsim::observe
