#pragma once

// What the classes of <fleetsim/simulation.h> hide, and the checks that they share.

#include <mutex>

#include "fleetsim/simulation.h"
#include "sim/base/limits.h"
#include "sim/input/loading/loader.h"
#include "sim/study/assembly/inputs.h"
#include "sim/study/runner/result.h"

namespace fleetsim {

struct RunResult::State {
  study::Result result;
};

struct Scenario::State {
  State(const std::string& path, const std::optional<std::string>& text,
        const ScenarioOptions& options);

  /// One trial of `spec`, which is this scenario, perhaps with actions added. The result names a
  /// command that replays it only if the files alone give the same run.
  study::Trial trial(std::shared_ptr<const ScenarioSpec> spec, const study::StudyInputs& chosen,
                     bool has_actions = false) const;

  /// The loader keeps the files as they were first read, for every simulation to share. Hold the
  /// mutex while using it, or a scenario that it has opened.
  mutable input::Loader loader;
  mutable std::mutex mutex;
  study::StudyInputs inputs;
  bool is_on_disk;
  std::shared_ptr<const ScenarioSpec> loaded;
  std::vector<std::string> warnings;
};

namespace api {

/// Calls `work`, and turns each private kind of bad input into the public one.
template <class Work>
decltype(auto) with_public_errors(Work work) {
  try {
    return work();
  } catch (const input::InputError& error) {
    throw BadInput(error.what());
  } catch (const OverLimit& error) {
    throw BadInput(input::render(error));
  }
}

/// Throws InputError if an option is given, and is out of its range.
void check_option(std::string_view name, std::optional<int> value, int most);
void check_seed(std::optional<std::uint64_t> seed);

}  // namespace api
}  // namespace fleetsim
