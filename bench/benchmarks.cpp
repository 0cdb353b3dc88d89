// The parts, without process start-up. measure.py times the whole program.
#include <benchmark/benchmark.h>

#include "sim/api/providers.h"
#include "sim/input/loading/loader.h"
#include "sim/run/simulation.h"

namespace fleetsim {
namespace {

/// Keeps a number of timers pending: each one that runs sets the next.
class Churn {
 public:
  explicit Churn(std::int64_t pending) {
    while (pending-- > 0) set_timer();
  }

  void step() {
    if (scheduler_.next_time() > scheduler_.now()) scheduler_.advance_to(scheduler_.next_time());
    scheduler_.run_one();
  }

 private:
  void set_timer() {
    const auto wait =
        static_cast<Duration::rep>(RandomKey().of(++drawn_).below(index_of(kDay.count())));
    scheduler_.at<&Churn::set_timer>(scheduler_.now() + Duration{wait}, {Phase::kCompletion}, this);
  }

  Scheduler scheduler_{kNever};
  std::uint64_t drawn_ = 0;
};

void event_queue(benchmark::State& state) {
  Churn churn(state.range(0));
  for ([[maybe_unused]] const auto iteration : state) churn.step();
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(event_queue)->RangeMultiplier(10)->Range(100, 1'000'000);

void spot_month(benchmark::State& state) {
  const auto scenario =
      input::Loader(api::providers()).load({.files = {FLEETSIM_BENCH "/spot-month.json"}}).scenario;
  for ([[maybe_unused]] const auto iteration : state)
    benchmark::DoNotOptimize(run::Simulation(*scenario, {}).run());
}
BENCHMARK(spot_month)->Unit(benchmark::kMillisecond);

void load_scenario(benchmark::State& state) {
  for ([[maybe_unused]] const auto iteration : state)
    benchmark::DoNotOptimize(
        input::Loader(api::providers()).load({.files = {FLEETSIM_BENCH "/spot-month.json"}}));
}
BENCHMARK(load_scenario)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace fleetsim
