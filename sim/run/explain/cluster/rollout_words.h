#pragma once

// A rollout's own answers, put into words. These look at the scenario only for names.

#include <string>

#include "sim/kube/rollout_wait.h"
#include "sim/model/spec/scenario_spec.h"

namespace fleetsim::run {

std::string rollout_wait_words(const ScenarioSpec& scenario, const kube::RolloutWait& wait);
std::string rollout_failure_words(const ScenarioSpec& scenario, GroupId pool,
                                  const kube::RolloutFailure& failure);

}  // namespace fleetsim::run
