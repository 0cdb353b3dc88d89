#include "sim/run/simulation.h"

#include "sim/run/controller_factory.h"
#include "sim/run/explain/citations/citation_rules.h"

namespace fleetsim::run {

using observe::FigureWatch;

Simulation::Simulation(const ScenarioSpec& scenario, const RunId& id, const RunOptions& options)
    : scheduler_(scenario.duration),
      metrics_(scenario, scheduler_),
      world_(scenario, RandomKey(id.seed, index_of(id.run)), scheduler_, metrics_),
      cloud_(world_),
      timeline_(world_, cloud_, controllers_, metrics_, id.each_zone),
      spot_cost_(metrics_.track(Selector{Metric::kCost}.with(Label::kMarket, Market::kSpot))),
      subscription_cost_(
          metrics_.track(Selector{Metric::kCost}.with(Label::kMarket, Market::kSubscription))),
      stop_(options.stop),
      events_(scenario, options.events_max) {
  if (options.with_details || std::ranges::any_of(scenario.requested_metrics, observe::is_detail))
    metrics_.keep_details();
  for (const GroupId group_id : scenario.groups.ids()) {
    fleet::Group& group = groups_.emplace_back(world_, cloud_, group_id);
    traffic::Traffic& traffic = traffic_.emplace_back(group);
    controllers_.add(scenario.provider->controllers.make(group, traffic, options.always_tick));
    traffic.watch(controllers_[group_id]->lifecycle().states);
  }
  if (scenario.has_node_pools()) {
    cluster_ = std::make_unique<kube::Cluster>(world_, controllers_, options.always_tick);
    timeline_.connect(*cluster_);
  }
  for (const Expression& metric : scenario.extra_metrics) {
    figures_.push_back(&add_watch<FigureWatch>(metric, scenario.duration));
  }
  for (const Expectation& expectation : scenario.expectations) {
    judges_.push_back(&add_watch<observe::Judge>(expectation));
  }
  // The bound is the cheapest instances that serve a group's load, and says nothing of pods.
  const auto has_load = [](const GroupSpec& group) { return group.load.has_value(); };
  if (options.with_hindsight && std::ranges::any_of(scenario.groups, has_load))
    hindsight_.emplace(world_, cloud_, metrics_);
}

Outcome Simulation::run() {
  populate();
  return finish();
}

void Simulation::start() {
  populate();
  run_to_stop();
}

void Simulation::run_until(Time time) {
  check(time >= now() && time <= scheduler_.end(), "a stop lies in the past or beyond the end");
  if (time == now()) return;
  advance_to(time);
  run_to_stop();
}

void Simulation::act(EntryId entry) {
  // In a timeline, the entry would make this an instant even if nothing else happened in it.
  next_instant_ = now();
  timeline_.add(entry);
  run_to_stop();
}

Outcome Simulation::finish() {
  advance_to(scheduler_.end());
  finish_instant();
  return conclude();
}

bool Simulation::knows(const Expression& expression) const {
  return std::ranges::none_of(expression.terms, [&](const Term& term) {
    return is_function(term.operation) ||
           (term.operation == Operation::kSelector && !metrics_.is_tracked(term.selector));
  });
}

double Simulation::value_of(const Expression& expression) {
  observe::Evaluator evaluator(expression, metrics_);
  evaluator.load();
  evaluator.open(now());
  return evaluator.value(expression.root());
}

void Simulation::populate() {
  // The instances that a scenario lists exist already, so they take their stock before the groups
  // that only give a size are filled.
  for (const bool listed : {true, false}) {
    for (const std::unique_ptr<fleet::GroupController>& group : controllers_) {
      if (group->group().spec.instances.has_value() == listed) group->start();
    }
  }
  if (cluster_) cluster_->populate();
  world_.changes.deliver();
}

inline void Simulation::after_timer() {
  world_.changes.deliver();
  events_.spend(scheduler_.now());
  if (after_step_) after_step_();
}

/// Runs the rest of the present instant, and then shows it to everything that sums over time.
[[gnu::always_inline]] inline void Simulation::finish_instant() {
  do {
    while (scheduler_.run_one()) after_timer();
  } while (timeline_.poll());
  for (observe::Sparkline& sparkline : sparklines_) sparkline.notice(scheduler_.now());
  if (!watches_.empty() || hindsight_ || on_change_) show_instant();
}

void Simulation::show_instant() {
  for (const std::unique_ptr<observe::Watch>& watch : watches_) watch->notice(scheduler_.now());
  if (hindsight_) hindsight_->notice();
  if (on_change_) report_change();
}

/// Finishes every instant before `time`, and sets the clock to it.
void Simulation::advance_to(Time time) {
  const Time end = scheduler_.end();
  while (now() < time) {
    // A stop where nothing happened is not an instant. Finishing it would cut every sum over time
    // in two, and change its last digits.
    if (now() == next_instant_) {
      finish_instant();
      if (stop_ != nullptr && stop_->load(std::memory_order_relaxed)) throw Interrupted();
      next_instant_ = timeline_.next_crossing(std::min(end, scheduler_.next_time()));
    }
    scheduler_.advance_to(std::min(next_instant_, time));
  }
}

void Simulation::run_to_stop() {
  // The stop is a timer in the place of the timeline's next entry, so the two cannot differ.
  is_at_stop_ = false;
  scheduler_.at<&Simulation::reach_stop>(now(), timeline_.next_turn(), this);
  while (scheduler_.run_one() && !is_at_stop_) after_timer();
}

void Simulation::report_change() {
  const std::uint64_t changes = metrics_.changes();
  if (std::exchange(sampled_changes_, changes) != changes || now() == scheduler_.end())
    on_change_(now());
}

void Simulation::sample_into(SampleSink sink) {
  on_each_change([this, sink = std::move(sink), values = std::vector<double>()](Time time) mutable {
    values.clear();
    for (const Metric metric : IdRange<Metric>(kCountOf<Metric>))
      values.push_back(metrics_.track(metric).line().at(time));
    for (const std::unique_ptr<FigureWatch>& figure : sampled_) {
      figure->catch_up(time);
      values.push_back(figure->value());
    }
    sink(time, values);
  });
  // Sampling has watches of its own. Bringing the outcome's watches up to date at each sample would
  // cut their sums there, and change their last digits.
  for (const Expression& metric : world_.scenario.extra_metrics) {
    sampled_.push_back(std::make_unique<FigureWatch>(metric, metrics_, scheduler_.end()));
  }
}

Outcome Simulation::conclude() {
  const Time end = scheduler_.end();
  for (const std::unique_ptr<observe::Watch>& watch : watches_) watch->catch_up(end);
  for (const std::unique_ptr<fleet::GroupController>& group : controllers_) group->conclude();
  if (cluster_) cluster_->conclude();
  Outcome outcome{.refreshes = metrics_.refreshes(),
                  .refusals = timeline_.refusals(),
                  .warnings = world_.journal.warnings(),
                  .assumptions_used = world_.assume.noted(),
                  .spot_cost = spot_cost_.line().at(end),
                  .subscription_cost = subscription_cost_.line().at(end)};
  for (const std::unique_ptr<fleet::GroupController>& controller : controllers_) {
    if (outcome.refreshes.empty() || !world_.provider().citations.rollback_redeploys(*controller))
      continue;
    const auto last =
        std::ranges::find(outcome.refreshes.rbegin(), outcome.refreshes.rend(),
                          controller->group().spec.name, &observe::RefreshRecord::group);
    if (last == outcome.refreshes.rend()) continue;
    last->redeploys = is_any_of(last->status, RefreshStatus::kRollbackInProgress,
                                RefreshStatus::kRollbackSuccessful, RefreshStatus::kRollbackFailed);
  }
  for (const Metric metric : IdRange<Metric>(kCountOf<Metric>)) {
    outcome.figures.push_back(metrics_.finish(metric, end));
  }
  for (const FigureWatch* figure : figures_) outcome.figures.push_back(figure->stats());
  for (const observe::Judge* judge : judges_) outcome.verdicts.push_back(judge->verdict());
  if (hindsight_) outcome.hindsight_cost = hindsight_->cost();
  return outcome;
}

}  // namespace fleetsim::run
