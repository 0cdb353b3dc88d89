#pragma once

/// Loading a scenario, and running or stepping it. This is a part of <fleetsim/fleetsim.h>, which
/// includes it. Later versions may add members at the end of each struct. Times are in seconds.

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "fleetsim/policy.h"

namespace fleetsim {

/// What the command line answers with exit status 2. `what()` has the place, cause and remedy.
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Each of the first four has the syntax of the flag beside it.
struct ScenarioOptions {
  std::vector<std::string> fragments{};  // --with
  std::vector<std::string> settings{};   // --set
  std::vector<std::string> metrics{};    // --metric
  std::string encoding{};                // --encoding
  Policies policies{};
};

struct RunOptions {
  /// The scenario's own, where these are not given.
  std::optional<std::uint64_t> seed{};
  std::optional<int> runs{};
  /// The number of threads never changes a result.
  int threads = 1;
};

struct SimulationOptions {
  std::optional<std::uint64_t> seed{};
  /// Which of the seed's runs to play, counting from 1.
  int run = 1;
  /// The zone that `"zone": "each"` stands for. A scenario that has it needs this.
  std::optional<std::string> zone{};
};

/// A metric over the time of a run. Of several runs, each is the mean. It is NaN where unknown.
struct MetricSummary {
  double min = 0;
  double max = 0;
  double mean = 0;
  double final = 0;
};

struct ActionResult {
  /// Whether the simulated service took the request. Nothing can refuse a fault.
  bool accepted = true;
  /// If it did not, its error code and the reason in words.
  std::string code{};
  std::string reason{};
};

class RunResult {
 public:
  // Moving copies, so that no result is ever left empty.
  RunResult(const RunResult&) = default;
  RunResult& operator=(const RunResult&) = default;

  /// Whether every expectation held, and no action was refused that had to succeed.
  bool passed() const;
  /// A standard metric such as "cost", or one of `ScenarioOptions::metrics`. Throws BadInput.
  MetricSummary metric(std::string_view name) const;
  /// The scenario's warnings, and those that came up while it ran.
  std::vector<std::string> warnings() const;
  /// What `fleetsim run --format json` prints, which includes the assumptions that were used.
  std::string json() const;

 private:
  friend class Scenario;
  friend class Simulation;
  struct State;
  explicit RunResult(std::shared_ptr<const State> state);
  std::shared_ptr<const State> state_;
};

/// A scenario that has been read and checked. It never changes, so copies are cheap, and several
/// threads may use it at once.
class Scenario {
 public:
  // Moving copies, so that no scenario is ever left empty.
  Scenario(const Scenario&) = default;
  Scenario& operator=(const Scenario&) = default;

  /// Takes any file that `fleetsim run` takes. Throws BadInput.
  static Scenario from_file(const std::string& path, const ScenarioOptions& options = {});
  /// Paths in the text are relative to the working directory. Throws BadInput.
  static Scenario from_text(const std::string& json, const ScenarioOptions& options = {});

  double duration_s() const;
  /// The warnings and notes that the command line prints on loading, with their places.
  std::vector<std::string> warnings() const;
  /// Plays a failed run once more, with new policy objects, to find the cause. Throws BadInput if a
  /// run goes over a limit.
  RunResult run(const RunOptions& options = {}) const;

 private:
  friend class Simulation;
  struct State;
  explicit Scenario(std::shared_ptr<const State> state);
  std::shared_ptr<const State> state_;
};

/// One run that you move forward yourself. Stopping and reading never change its result.
///
/// A call that throws BadInput for its argument leaves the run as it was. Moving or reading the run
/// throws std::logic_error after `finish`, after the object has been moved from, and inside one of
/// its own policies. Use it on one thread at a time.
class Simulation {
 public:
  /// Stands at time 0, with the first instances in place. Throws BadInput.
  explicit Simulation(const Scenario& scenario, const SimulationOptions& options = {});
  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  double time_s() const;
  /// Goes on to a time between now and the end, rounded to the millisecond. It stops where a
  /// timeline entry at that time would play: after what completes then, and before the checks.
  void run_until(double time_s);
  /// Plays a timeline entry, written without `at`, as if it were the last in the file and its `at`
  /// were now. So a refusal fails the run, unless the entry has `"may_fail": true`.
  ActionResult act(std::string_view json);
  /// The present value of an expression such as `in_service{zone="a"}` or `max(total)`. A condition
  /// gives 1 or 0, and an unknown value NaN. The first use of an expression with a label or a
  /// function replays the run so far, so it is cheapest at time 0.
  double value(std::string_view expression);
  /// The actions so far, as a JSON file for `--with`. With it, `explain` and `--html` show this
  /// run.
  std::string actions() const;
  /// Goes on to the end of the scenario.
  RunResult finish();

 private:
  class State;
  State& state() const;
  std::unique_ptr<State> state_;
};

}  // namespace fleetsim
