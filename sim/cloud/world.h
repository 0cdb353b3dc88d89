#pragma once

#include "sim/engine/change_signal.h"
#include "sim/engine/random.h"
#include "sim/engine/scheduler.h"
#include "sim/model/journal.h"

namespace fleetsim::cloud {

/// What every part of one run shares. Nothing is global, so runs can go side by side.
struct World {
  World(const ScenarioSpec& played, RandomKey run_key, Scheduler& clock, Meter& meter)
      : scenario(played),
        random_key(run_key),
        scheduler(clock),
        journal(scheduler, meter),
        assume(played.assumptions) {}

  Time now() const { return scheduler.now(); }
  const Provider& provider() const { return *scenario.provider; }

  const ScenarioSpec& scenario;
  RandomKey random_key;
  Scheduler& scheduler;
  ChangeQueue changes;
  Journal journal;
  Assumptions assume;
};

}  // namespace fleetsim::cloud
