#pragma once

#include "sim/study/runner/trial.h"

namespace fleetsim::report {

/// Whether one of the user's names holds a backtick, so that a page cannot tell fleetsim's own
/// backticks from the user's.
inline bool has_backtick_in_name(const study::Subject& subject) {
  std::string names = subject.name + subject.file;
  for (const std::string& zone : subject.zones) names += zone;
  for (const study::ExpectationInfo& expectation : subject.expectations)
    names += expectation.name + expectation.text;
  return names.find('`') != std::string::npos;
}

}  // namespace fleetsim::report
