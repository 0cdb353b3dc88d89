#pragma once

#include <vector>

#include "sim/study/assembly/context.h"
#include "sim/study/assembly/inputs.h"
#include "sim/study/runner/suite.h"

namespace fleetsim::study {

/// The files of a suite, sorted by what is to be done with them.
struct LoadedSuite {
  std::vector<Trial> trials;
  std::vector<CheckedFile> checked;
  std::vector<Rejection> rejected;
};

/// Loads every file in every case, and goes on after one that is invalid. With `only_checks` there
/// are no trials. Throws InputError if the files cannot be found, or there would be too many runs.
LoadedSuite load_suite(StudyContext& context, const StudyInputs& inputs, bool only_checks);

}  // namespace fleetsim::study
