#include "sim/study/assembly/drill_setup.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/text/text.h"
#include "sim/input/document/spelling.h"
#include "sim/study/assembly/trials.h"

namespace fleetsim::study {

using input::InputError;
using input::LoadRequest;

namespace {

/// A group's drills keep their runs, and simulate every group that is linked to it. This is the
/// most that the larger of those two counts may come to, summed over the drilled groups.
constexpr double kDrillWorkMax = 50'000;
/// A drill still copies the subnets, images and names of a group that it leaves out.
constexpr double kWorkOfUnlinkedGroup = 0.05;

/// Splits the lists at their commas, and checks each id.
std::vector<std::string> accepted_findings(const DrillOptions& options) {
  std::vector<std::string> ids;
  input::Names faults = input::names_in(names(DrillFault{}));
  faults.emplace_back("*");
  for (const std::string& list : options.accepted) {
    for (const std::string_view id : input::split(list, ',')) {
      const std::size_t colon = id.rfind(':');
      const std::string_view fault = input::trim(id.substr(colon + 1));
      if (colon == std::string_view::npos || std::ranges::count(faults, fault) == 0) {
        throw InputError(fmt::format("--accept cannot be `{}`", id),
                         "write GROUP:DRILL, as in web:zone-loss; for the drill, " +
                             input::suggest(fault, faults));
      }
      ids.emplace_back(input::trim(id));
    }
  }
  return ids;
}

void check_drilled_groups(const DrillSetup& drill) {
  const auto& groups = drill.after.scenario->groups;
  std::vector<std::string> known;
  for (const GroupSpec& group : groups) known.push_back(group.name);
  for (const Workload& workload : drill.after.scenario->cluster.workloads)
    known.push_back(workload_id(workload.name));
  for (const std::string& name : drill.options.groups) {
    if (std::ranges::count(known, name) == 0) {
      const bool is_workload = std::ranges::count(known, workload_id(name)) > 0;
      throw InputError(fmt::format("--group: there is no group `{}`", name),
                       is_workload ? fmt::format("for the workload, write `{}`", workload_id(name))
                                   : input::suggest(name, input::names_in(known)));
    }
  }
  const auto drilled = static_cast<double>(
      drill.options.groups.empty() ? groups.size() : drill.options.groups.size());
  const double least = std::max<double>(kWorkOfUnlinkedGroup * static_cast<double>(groups.size()),
                                        drill.after.subject.runs);
  double work = 0;
  for (const GroupId id : groups.ids()) {
    if (work <= kDrillWorkMax && drill.options.covers(groups[id].name))
      work += std::max(least, static_cast<double>(drill.after_links->needed_for(id).size()));
  }
  if (work > kDrillWorkMax) {
    throw InputError(fmt::format("drilling {} of {} groups, {} each, would not fit in memory or "
                                 "would take too long",
                                 drilled, groups.size(), count_of(drill.after.subject.runs, "run")),
                     "pick some with --group NAME, or take fewer runs");
  }
}

std::shared_ptr<const ScenarioSpec> load_if_valid(input::Loader& loader,
                                                  const LoadRequest& request) {
  try {
    return loader.load(request).scenario;
  } catch (const InputError&) {
    return nullptr;
  }
}

/// A setting may name something that only the plan brings, such as its refresh. It is left out
/// here.
std::shared_ptr<const ScenarioSpec> load_before_plan(StudyContext& context, LoadRequest request) {
  input::Loader& loader = context.loader();
  request.is_before_plan = true;
  if (auto scenario = load_if_valid(loader, request)) return scenario;
  std::vector<std::string> left_out;
  for (const std::string& setting : std::exchange(request.settings, {})) {
    request.settings.push_back(setting);
    if (load_if_valid(loader, request)) continue;
    request.settings.pop_back();
    left_out.push_back(setting);
  }
  // If that side is wrong in itself, this throws, and no setting is to blame.
  std::shared_ptr<const ScenarioSpec> scenario = loader.load(request).scenario;
  for (const std::string& setting : left_out)
    context.note(fmt::format("--set {} applies only after the plan", mask_secrets(setting)));
  return scenario;
}

/// Says where --before or --base does less than it seems to.
void note_limits_of_earlier_side(StudyContext& context, const StudyInputs& inputs,
                                 const input::Sides& sides) {
  const std::string earlier = inputs.before + inputs.base;
  if (!earlier.empty() && !sides.has_before)
    context.note(earlier +
                 " has no scaling group or node pool, so there is nothing to compare with");
  const input::SourceText& first = context.loader().read_file_or_folder(only_file(inputs));
  if (!inputs.base.empty() && !first.is_folder) {
    context.note(fmt::format(
        "only the Terraform folder is read at {}, so {} holds for both sides as it is now",
        inputs.base, first.name));
  }
}

/// For two inputs that were loaded each by itself.
void join_separate_sides(StudyContext& context, DrillSetup& drill) {
  Trial& after = drill.after;
  const Trial& before = present(drill.before);
  if (before.scenario->provider != after.scenario->provider) {
    throw InputError(fmt::format("--before: {} is for {}, but {} is for {}", before.scenario->file,
                                 before.scenario->provider->name, after.scenario->file,
                                 after.scenario->provider->name),
                     "a drill compares two sides of one provider; drill each by itself");
  }
  if (!drill.only_manifests_differ)
    context.note(
        "the two sides are compared as they stand. What an apply would do, such as replacing a "
        "group, is worked out only for a folder of .tf files against another folder or a state");
  if (before.subject.currency != after.subject.currency)
    context.note("the two sides differ in currency, and costs are not converted");
  std::vector<Warning>& warnings = after.subject.warnings;
  for (Warning warning : before.subject.warnings) {
    const auto is_same = [&](const Warning& other) {
      return other.code == warning.code && other.path == warning.path &&
             (!warning.path.empty() || other.message == warning.message);
    };
    if (before.subject.allows(warning.code) ||
        std::ranges::any_of(after.scenario->warnings, is_same))
      continue;
    if (warning.place.file.empty())
      warning.message = fmt::format("in {}, {}", before.scenario->file, warning.message);
    warnings.push_back(std::move(warning));
  }
}

}  // namespace

DrillSetup load_drill(StudyContext& context, const StudyInputs& inputs,
                      const DrillOptions& options) {
  input::Loader& loader = context.loader();
  const Variant input{only_file(inputs)};
  DrillSetup drill{.options = options};
  drill.options.accepted = accepted_findings(options);
  drill.after = load_trial_quietly(loader, inputs, input);
  drill.after_links = std::make_shared<LinkedGroups>(*drill.after.scenario);
  check_drilled_groups(drill);

  const LoadRequest layers = request_for(inputs, input);
  const input::Sides sides = loader.compare_sides(layers);
  if (drill.after.scenario->reads_folder) note_limits_of_earlier_side(context, inputs, sides);
  drill.changes = sides.changes;
  drill.has_apply = !sides.are_apart;
  if (sides.import != nullptr) {
    drill.notes = sides.import->notes;
    drill.origins = &sides.import->after.origins;
  }
  if (sides.has_before) {
    Trial& before = drill.before.emplace(load_before_plan(context, layers));
    drill.before_links = std::make_shared<LinkedGroups>(*before.scenario);
    before.subject.seed = drill.after.subject.seed;
    before.subject.runs = drill.after.subject.runs;
    drill.only_manifests_differ = !inputs.before.empty() && loader.holds_manifests(inputs.before) &&
                                  loader.holds_manifests(only_file(inputs));
    if (sides.are_apart) join_separate_sides(context, drill);
  }
  drill.load_with = [&loader, layers](const std::vector<std::string>& settings,
                                      bool is_before_plan) {
    LoadRequest fixed = layers;
    fixed.is_before_plan = is_before_plan;
    fixed.settings.insert(fixed.settings.end(), settings.begin(), settings.end());
    return load_if_valid(loader, fixed);
  };
  return drill;
}

}  // namespace fleetsim::study
