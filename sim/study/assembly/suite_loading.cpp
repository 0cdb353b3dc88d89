#include "sim/study/assembly/suite_loading.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/study/assembly/file_search.h"
#include "sim/study/assembly/trials.h"

namespace fleetsim::study {

LoadedSuite load_suite(StudyContext& context, const StudyInputs& inputs, bool only_checks) {
  LoadedSuite suite;
  const auto add = [&](const FoundFile& file, const std::string& case_name) {
    if (file.role != input::FileRole::kScenario && case_name.empty()) {
      context.loader().check_fragment(file.path);
      if (file.role == input::FileRole::kFragmentThatExpects && !only_checks) {
        context.note(fmt::format("{} lacks `cloud` or `groups`, so its expectations were not run",
                                 file.path));
      }
      suite.checked.push_back({file.path});
      return;
    }
    Trial trial = load_trial(context, inputs, {file.path, case_name});
    if (only_checks ||
        (trial.subject.expectations.empty() && !file.is_named && case_name.empty())) {
      suite.checked.push_back({file.path, trial.subject.warnings});
    } else {
      suite.trials.push_back(std::move(trial));
    }
  };
  const std::vector<std::string> cases = find_cases(context.loader(), inputs.cases);
  const FragmentUse use = inputs.cases.empty() ? FragmentUse::kCheck : FragmentUse::kLayer;
  for (const FoundFile& file : find_files(context.loader(), inputs.paths, use)) {
    for (const std::string& case_name : cases) {
      try {
        add(file, case_name);
      } catch (const input::InputError& error) {
        context.reject_file(error);
        suite.rejected.push_back({file.path, error.what()});
      }
    }
  }
  const bool expects = std::ranges::any_of(
      suite.trials, [](const Trial& trial) { return !trial.subject.expectations.empty(); });
  if (!only_checks && !expects && suite.rejected.empty())
    context.note("nothing here has an `expect` list, so little was tested");
  StudySizeLimit().add(suite.trials);
  return suite;
}

}  // namespace fleetsim::study
