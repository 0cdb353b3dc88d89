#pragma once

#include <string>

#include "sim/input/loading/loader.h"
#include "sim/study/assembly/inputs.h"

namespace fleetsim::study {

/// The start of a scenario that is to be saved as `file`: a JSON object that extends the inputs and
/// repeats their settings, so that it amounts to `scenario`. Throws InputError if no file can.
std::string regression_base(input::Loader& loader, const StudyInputs& inputs,
                            const ScenarioSpec& scenario, const std::string& file);

}  // namespace fleetsim::study
