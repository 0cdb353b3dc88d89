#pragma once

#include "sim/engine/random.h"
#include "sim/engine/scheduler.h"
#include "sim/model/journal.h"

namespace fleetsim {

/// What every part of one run shares. Nothing is global, so runs can go side by side.
struct World {
  World(const Scenario& played, Luck run_luck, Scheduler& clock, Meter& meter)
      : scenario(played),
        luck(run_luck),
        scheduler(clock),
        journal(scheduler, meter),
        assume(played.assumptions) {}

  Time now() const { return scheduler.now(); }

  const Scenario& scenario;
  Luck luck;
  Scheduler& scheduler;
  Journal journal;
  Assumptions assume;
};

}  // namespace fleetsim
