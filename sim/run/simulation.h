#pragma once

#include <atomic>
#include <deque>
#include <forward_list>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "sim/base/limits.h"
#include "sim/observe/metrics/sparkline.h"
#include "sim/run/event_budget.h"
#include "sim/run/hindsight.h"
#include "sim/run/timeline_player.h"
#include "sim/traffic/traffic.h"

namespace fleetsim::run {

struct RunOptions {
  /// Whether to work out `Outcome::hindsight_cost`.
  bool with_hindsight = false;
  /// Without these, the metrics for which `observe::is_detail` holds are unknown in the outcome,
  /// unless something in the run reads one of them.
  bool with_details = true;
  /// Runs every periodic check, even one that has no work. The result must be the same.
  bool always_tick = false;
  /// Once this is set, the run throws `Interrupted`.
  const std::atomic<bool>* stop = nullptr;
  std::size_t events_max = kEventsMax;
};

struct Interrupted : std::exception {};

/// One run of a scenario. Attach observers and watches first. Then either call `run`, or call
/// `start`, any number of `run_until` and `act`, and `finish`. If one of these throws, the run is
/// left in the middle of an event, and can only be destroyed.
///
/// Between those calls the run stands at a stop. That is the point inside the present instant at
/// which an entry at the end of the timeline would play: after the instant's completions and
/// earlier entries, and before its schedules, alarms, checks and `when` conditions. A stop leaves
/// no trace, so the outcome and the events do not depend on where the run was stopped.
class Simulation {
 public:
  /// Receives the value of each of `Outcome::figures` whenever one of them jumps.
  using SampleSink = std::function<void(Time, std::span<const double>)>;

  Simulation(const ScenarioSpec& scenario, const RunId& id, const RunOptions& options = {});

  void add_observer(Observer& observer, Interest interest = Interest::kEverything) {
    world_.journal.add_observer(observer, interest);
  }
  template <class Kind, class... Arguments>
  Kind& add_watch(const auto& subject, const Arguments&... arguments) {
    watches_.push_back(std::make_unique<Kind>(subject, metrics_, arguments...));
    return static_cast<Kind&>(*watches_.back());
  }
  const observe::Sparkline& add_sparkline(const Selector& level, std::size_t columns,
                                          double limit = kNoLimit) {
    return sparklines_.emplace_front(metrics_.track(level), scheduler_.end(), columns, limit);
  }
  const observe::Track& track(const Selector& selector) { return metrics_.track(selector); }
  /// A run takes one of these two. The first is called at the end of the run, and of each instant
  /// in which a selector changed. The second also works out the figures then.
  void on_each_change(std::function<void(Time)> hook) {
    metrics_.keep_details();
    on_change_ = std::move(hook);
  }
  void sample_into(SampleSink sink);
  /// The hook is called after every timer, so that tests can check invariants.
  void after_each_step(std::function<void()> hook) { after_step_ = std::move(hook); }

  Outcome run();

  /// Creates the first instances, and stops at time 0.
  void start();
  /// Goes on to the stop at `time`, which must lie between now and the end of the run.
  void run_until(Time time);
  /// Plays the entry that has just been appended to the scenario's timeline, with the present time
  /// as its `at`, and then whatever follows from it before the next stop in this instant.
  void act(EntryId entry);
  /// Goes on to the end of the run.
  Outcome finish();

  Time now() const { return scheduler_.now(); }
  /// Why the entry was refused when it last played, if it was.
  std::optional<Refusal> refusal_of(EntryId entry) const { return timeline_.refusal_of(entry); }
  /// Whether `value_of` can answer. It cannot if the expression has a function, which depends on
  /// the past, or a selector that has not been tracked from the start. Those need `add_watch`.
  bool knows(const Expression& expression) const;
  double value_of(const Expression& expression);

  const cloud::World& world() const { return world_; }
  const cloud::Cloud& cloud() const { return cloud_; }
  const fleet::GroupControllers& controllers() const { return controllers_; }
  const fleet::Group& group(GroupId id) const { return controllers_[id]->group(); }
  const traffic::Traffic& traffic(GroupId id) const { return traffic_[index_of(id)]; }
  /// Null if the scenario has no node pools.
  const kube::Cluster* cluster() const { return cluster_.get(); }
  const observe::Metrics& metrics() const { return metrics_; }

 private:
  void populate();
  void advance_to(Time time);
  void finish_instant();
  [[gnu::noinline]] void show_instant();
  void run_to_stop();
  void reach_stop() { is_at_stop_ = true; }
  void after_timer();
  void report_change();
  Outcome conclude();

  Scheduler scheduler_;
  observe::Metrics metrics_;
  cloud::World world_;
  cloud::Cloud cloud_;
  std::deque<fleet::Group> groups_;
  std::deque<traffic::Traffic> traffic_;
  fleet::GroupControllers controllers_;
  std::unique_ptr<kube::Cluster> cluster_;
  TimelinePlayer timeline_;
  const observe::Track& spot_cost_;
  const observe::Track& subscription_cost_;
  const std::atomic<bool>* stop_;
  EventBudget events_;
  std::optional<Hindsight> hindsight_;
  /// The first instant that is not finished. The clock is behind it only at a stop where nothing
  /// happens.
  Time next_instant_{};
  bool is_at_stop_ = false;

  std::vector<std::unique_ptr<observe::Watch>> watches_;
  std::forward_list<observe::Sparkline> sparklines_;
  std::vector<const observe::FigureWatch*> figures_;
  std::vector<const observe::Judge*> judges_;
  std::function<void(Time)> on_change_;
  std::vector<std::unique_ptr<observe::FigureWatch>> sampled_;
  std::uint64_t sampled_changes_ = 0;
  std::function<void()> after_step_;
};

}  // namespace fleetsim::run
