#include "sim/study/assembly/trials.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/limits.h"
#include "sim/base/text/text.h"
#include "sim/input/document/spelling.h"
#include "sim/study/assembly/idle_settings.h"

namespace fleetsim::study {

using input::InputError;

namespace {

/// A variant whose group has another name than the case's would run beside it, and prove nothing.
void check_overlap(input::Loader& loader, const Variant& variant, const ScenarioSpec& merged,
                   std::vector<input::Diagnostic>& warnings) {
  std::shared_ptr<const ScenarioSpec> alone;
  try {
    alone = loader.load({.files = {variant.case_name}}).scenario;
  } catch (const InputError&) {
    return;  // The case is a fragment, so the variant brings the groups.
  }
  if (alone->groups.size() == merged.groups.size()) return;
  warnings.push_back({.warning_code = WarningCode::kNoEffect,
                      .path = "groups",
                      .message = fmt::format(
                          "this adds groups beside {}, which the case's load and checks are about",
                          input::list_names(input::names_of(alone->groups))),
                      .help = "give the group under test the name that it has in the case",
                      .file = variant.file});
}

void pick_zone(Subject& subject, const std::string& zone) {
  if (subject.zones.empty())
    throw InputError("--zone has nothing to choose",
                     R"(it goes with "zone": "each" in the timeline)");
  if (std::ranges::count(subject.zones, zone) == 0)
    throw InputError(fmt::format("--zone: there is no zone `{}`", zone),
                     input::suggest(zone, input::names_in(subject.zones)));
  subject.zones = {zone};
}

std::string without_secret(const import::VariableFlag& flag, const ScenarioSpec& scenario) {
  if (flag.is_file) return flag.text;
  const std::string name = flag.text.substr(0, flag.text.find('='));
  return std::ranges::count(scenario.secret_variables, name) > 0 ? name + "=..."
                                                                 : mask_secrets(flag.text);
}

/// Applies the inputs that are not part of the scenario, and records how to load it again.
void complete_subject(Trial& trial, const StudyInputs& inputs, const Variant& variant) {
  Subject& subject = trial.subject;
  if (!variant.case_name.empty()) subject.file = variant.file;
  subject.case_name = variant.case_name;
  subject.settings = variant.settings;
  subject.seed = inputs.seed.value_or(subject.seed);
  subject.runs = inputs.run ? 1 : inputs.runs.value_or(subject.runs);
  subject.first_run = inputs.run.value_or(1) - 1;
  if (inputs.zone) pick_zone(subject, *inputs.zone);
  if (!inputs.is_replayable) return;
  const input::LoadRequest request = request_for(inputs, variant);
  for (const std::string& file : request.files) {
    if (!subject.arguments.empty()) subject.arguments.emplace_back("--with");
    subject.arguments.push_back(file);
  }
  for (const std::string& setting : request.settings)
    subject.arguments.insert(subject.arguments.end(), {"--set", mask_secrets(setting)});
  // Another input of the study may be the one that the variables are for.
  if (trial.scenario->reads_folder) {
    for (const import::VariableFlag& flag : inputs.variables) {
      subject.arguments.insert(subject.arguments.end(), {flag.is_file ? "--var-file" : "--var",
                                                         without_secret(flag, *trial.scenario)});
    }
  }
  if (inputs.encoding)
    subject.arguments.insert(subject.arguments.end(), {"--encoding", *inputs.encoding});
  if (inputs.provider)
    subject.arguments.insert(subject.arguments.end(), {"--provider", *inputs.provider});
}

}  // namespace

input::LoadRequest request_for(const StudyInputs& inputs, const Variant& variant) {
  input::LoadRequest request{
      .settings = inputs.settings, .metrics = inputs.metrics, .before = inputs.before};
  if (!variant.case_name.empty()) request.files.push_back(variant.case_name);
  request.files.push_back(variant.file);
  request.files.insert(request.files.end(), inputs.fragments.begin(), inputs.fragments.end());
  for (const Setting& setting : variant.settings)
    request.settings.push_back(setting.path + "=" + setting.value);
  return request;
}

Trial make_trial(std::shared_ptr<const ScenarioSpec> scenario, const StudyInputs& inputs,
                 const Variant& variant) {
  Trial trial(std::move(scenario));
  complete_subject(trial, inputs, variant);
  return trial;
}

Trial load_trial(StudyContext& context, const StudyInputs& inputs, const Variant& variant) {
  const input::LoadRequest request = request_for(inputs, variant);
  input::Loaded loaded = context.loader().load(request);
  Trial trial(loaded.scenario);
  std::ranges::move(warn_of_idle_settings(context.loader(), request, *loaded.scenario),
                    std::back_inserter(loaded.warnings));
  if (!variant.case_name.empty())
    check_overlap(context.loader(), variant, *loaded.scenario, loaded.warnings);
  std::erase_if(loaded.warnings, [&](const input::Diagnostic& warning) {
    return trial.subject.allows(present(warning.warning_code));
  });
  context.warn(std::move(loaded.warnings));
  complete_subject(trial, inputs, variant);
  return trial;
}

Trial load_trial_quietly(input::Loader& loader, const StudyInputs& inputs, const Variant& variant) {
  return make_trial(loader.load(request_for(inputs, variant)).scenario, inputs, variant);
}

const std::string& only_file(const StudyInputs& inputs) {
  if (inputs.paths.size() != 1) {
    throw InputError(fmt::format("this takes one file, not {}", inputs.paths.size()),
                     "name one, and lay any others over it with --with");
  }
  return inputs.paths[0];
}

Trial load_only_trial(StudyContext& context, const StudyInputs& inputs) {
  Trial trial = load_trial(context, inputs, {only_file(inputs)});
  StudySizeLimit().add({&trial, 1});
  return trial;
}

std::size_t find_expectation(const Subject& subject, const std::string& wanted) {
  input::Names known;
  for (std::size_t index = 0; index < subject.expectations.size(); ++index) {
    const ExpectationInfo& expectation = subject.expectations[index];
    known.push_back(expectation.name_or_text());
    if (known.back() == wanted || expectation.text == wanted) return index;
  }
  for (std::size_t index = 0; index < known.size(); ++index) {
    if (std::to_string(index + 1) == wanted) return index;
  }
  throw InputError(fmt::format("--expect: there is no expectation `{}`", wanted),
                   known.empty()
                       ? "add an `expect` list to the scenario"
                       : "give its name or its number from 1; " + input::suggest(wanted, known));
}

void StudySizeLimit::add(std::span<const Trial> trials) {
  for (const Trial& trial : trials) jobs_ += trial.job_count();
  if (jobs_ > kStudyRunsMax)
    throw InputError("the study is " + over_limit(kStudyRunsMax, "runs in all"),
                     "take fewer runs or variants");
}

}  // namespace fleetsim::study
