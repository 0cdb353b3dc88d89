#pragma once

#include <atomic>
#include <deque>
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

namespace fleetsim {

struct RunOptions {
  bool with_hindsight = false;
  /// Runs every periodic check, with work or not. The result must be the same.
  bool always_tick = false;
  /// Once this is set, the run throws `Interrupted`.
  const std::atomic<bool>* stop = nullptr;
  std::size_t events_max = kEventsMax;
};

struct Interrupted : std::exception {};

/// One run of a scenario. Attach observers and watches, then call `run` once.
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
  const Sparkline& add_sparkline(const Selector& level, std::size_t columns,
                                 double limit = kNoLimit) {
    return *sparklines_.emplace_back(
        std::make_unique<Sparkline>(metrics_.track(level), scheduler_.end(), columns, limit));
  }
  const Track& track(const Selector& selector) { return metrics_.track(selector); }
  void sample_into(SampleSink sink);
  /// Called after every timer, for checking invariants.
  void after_each_step(std::function<void()> hook) { after_step_ = std::move(hook); }

  Outcome run();

  const World& world() const { return world_; }
  const Cloud& cloud() const { return cloud_; }
  const GroupControllers& controllers() const { return controllers_; }
  const Group& group(GroupId id) const { return controllers_[id]->group(); }
  const Traffic& traffic(GroupId id) const { return traffic_[index_of(id)]; }
  /// Null without node pools.
  const Cluster* cluster() const { return cluster_.get(); }
  const Metrics& metrics() const { return metrics_; }

 private:
  void populate();
  void run_instant();
  void sample();
  Outcome conclude();

  Scheduler scheduler_;
  Metrics metrics_;
  World world_;
  Cloud cloud_;
  std::deque<Group> groups_;
  std::deque<Traffic> traffic_;
  GroupControllers controllers_;
  std::unique_ptr<Cluster> cluster_;
  TimelinePlayer timeline_;
  const Track& spot_cost_;
  const Track& subscription_cost_;
  const std::atomic<bool>* stop_;
  EventBudget events_;
  std::optional<Hindsight> hindsight_;

  std::vector<std::unique_ptr<Watch>> watches_;
  std::vector<std::unique_ptr<Sparkline>> sparklines_;
  std::vector<const FigureWatch*> figures_;
  std::vector<const Judge*> judges_;
  SampleSink sink_;
  std::vector<std::unique_ptr<FigureWatch>> sampled_;
  std::uint64_t sampled_changes_ = 0;
  std::function<void()> after_step_;
};

}  // namespace fleetsim
