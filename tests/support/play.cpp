#include "tests/support/play.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/api/providers.h"
#include "sim/input/document/literals.h"
#include "sim/input/loading/loader.h"
#include "sim/run/simulation.h"

namespace fleetsim {
namespace {

class Recorder final : public Observer {
 public:
  explicit Recorder(std::vector<Event>& events) : events_(events) {}
  void on_event(const Event& event, const Profiles&) override { events_.push_back(event); }

 private:
  std::vector<Event>& events_;
};

class StepWatch final : public observe::Watch {
 public:
  StepWatch(const Expression& expression, observe::Metrics& metrics)
      : observe::Watch(expression, metrics, Time{}, kNever) {}
  const std::string& steps() const { return steps_; }

 private:
  void observe() override {
    const double value = evaluator().value(evaluator().expression().root());
    if (std::exchange(last_, value) == value) return;
    steps_ += fmt::format("{}{}={:g}", steps_.empty() ? "" : " ",
                          duration_literal(evaluator().now()), value);
  }

  std::optional<double> last_;
  std::string steps_;
};

/// The brackets keep a bare metric from being taken as one that is reported anyway.
std::vector<std::string> only(const std::string& expression) { return {"(" + expression + ")"}; }

}  // namespace

std::shared_ptr<const ScenarioSpec> load_text(const std::vector<std::string>& layers,
                                              const std::vector<std::string>& settings,
                                              const std::vector<std::string>& metrics) {
  input::Loader loader(api::providers());
  input::LoadRequest request{.settings = settings, .metrics = metrics};
  for (const std::string& layer : layers) {
    request.files.push_back(fmt::format("layer{}.json", request.files.size() + 1));
    loader.provide(request.files.back(), layer);
  }
  return loader.load(request).scenario;
}

std::string errors_of(const std::vector<std::string>& layers,
                      const std::vector<std::string>& settings) {
  try {
    load_text(layers, settings);
    return "";
  } catch (const input::InputError& error) {
    return error.what();
  }
}

Play::Play(std::vector<std::string> layers, std::vector<std::string> settings)
    : layers_(std::move(layers)),
      settings_(std::move(settings)),
      scenario_(load_text(layers_, settings_)) {
  run::Simulation simulation(*scenario_, {.seed = scenario_->seed});
  Recorder recorder(events_);
  simulation.add_observer(recorder);
  outcome_ = simulation.run();
  profiles_ = simulation.world().journal.profiles();
}

double Play::at(const std::string& time, const std::string& expression) const {
  const auto scenario = load_text(layers_, settings_, only(expression));
  const Time until = present(input::parse_duration(time));
  check(until <= scenario->duration, "a test looks past the end of its run");
  run::Simulation simulation(*scenario, {.seed = scenario->seed});
  const observe::FigureWatch& watch =
      simulation.add_watch<observe::FigureWatch>(scenario->extra_metrics[0], until);
  simulation.run();
  return watch.value();
}

double Play::at_end(const std::string& expression) const {
  return at(duration_literal(scenario_->duration), expression);
}

std::string Play::steps(const std::string& expression) const {
  const auto scenario = load_text(layers_, settings_, only(expression));
  run::Simulation simulation(*scenario, {.seed = scenario->seed});
  const StepWatch& watch = simulation.add_watch<StepWatch>(scenario->extra_metrics[0]);
  simulation.run();
  return watch.steps();
}

bool Play::warns(WarningCode warning_code) const {
  return std::ranges::count(scenario_->warnings, warning_code, &Warning::code) +
             std::ranges::count(outcome_.warnings, warning_code, &Warning::code) >
         0;
}

}  // namespace fleetsim
