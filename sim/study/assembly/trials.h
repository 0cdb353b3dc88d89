#pragma once

// From files and settings to trials. Each function throws InputError.

#include <span>
#include <string>
#include <vector>

#include "sim/study/assembly/context.h"
#include "sim/study/assembly/inputs.h"

namespace fleetsim::study {

/// What tells one trial of a study from the others. The study's inputs add what they share.
struct Variant {
  std::string file;
  std::string case_name;
  std::vector<Setting> settings;
};

/// The layers and settings that make up the variant's scenario.
input::LoadRequest request_for(const StudyInputs& inputs, const Variant& variant);

/// A trial of a scenario that has been loaded by that request.
Trial make_trial(std::shared_ptr<const ScenarioSpec> scenario, const StudyInputs& inputs,
                 const Variant& variant);
/// Gives the scenario's warnings to the context.
Trial load_trial(StudyContext& context, const StudyInputs& inputs, const Variant& variant);
/// For a scenario whose warnings have been given already, or will be given later.
Trial load_trial_quietly(input::Loader& loader, const StudyInputs& inputs, const Variant& variant);

/// The file of a study that takes exactly one.
const std::string& only_file(const StudyInputs& inputs);
Trial load_only_trial(StudyContext& context, const StudyInputs& inputs);

/// The position of the expectation that has this name or text, or this number counting from 1.
std::size_t find_expectation(const Subject& subject, const std::string& wanted);

/// Counts a study's jobs, and refuses one whose results would not fit in memory.
class StudySizeLimit {
 public:
  void add(std::span<const Trial> trials);

 private:
  std::size_t jobs_ = 0;
};

}  // namespace fleetsim::study
