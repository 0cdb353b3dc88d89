// Rehearses a runbook: an operator looks once a minute, and acts when the group has been short for
// ten minutes. The actions go to standard output, as a file for `--with`.

#include <fleetsim/fleetsim.h>

#include <iostream>

namespace {

constexpr double kMinute = 60;

void rehearse(const fleetsim::Scenario& scenario) {
  fleetsim::Simulation simulation(scenario);
  while (simulation.time_s() + kMinute <= scenario.duration_s()) {
    if (simulation.value("longest(shortfall > 0)") >= 10 * kMinute) {
      const auto answer = simulation.act(R"({"do": "set", "balance_mode": "BalancedBestEffort"})");
      if (!answer.accepted) std::cerr << "Refused: " << answer.reason << '\n';
      break;
    }
    simulation.run_until(simulation.time_s() + kMinute);
  }
  const fleetsim::RunResult result = simulation.finish();
  for (const std::string& warning : result.warnings()) std::cerr << warning;
  std::cerr << "Dropped requests: " << result.metric("unserved").final << '\n';
  std::cout << simulation.actions();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: fleetsim-operator SCENARIO\n";
    return 2;
  }
  try {
    rehearse(fleetsim::Scenario::from_file(argv[1]));
  } catch (const fleetsim::BadInput& error) {
    std::cerr << error.what();
    return 2;
  }
}
