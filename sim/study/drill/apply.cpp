#include "sim/study/drill/apply.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/base/text/text.h"
#include "sim/study/drill/drill_advisor.h"
#include "sim/study/drill/findings.h"

namespace fleetsim::study {
namespace {

using ChangeKind = PlannedChange::Kind;

constexpr std::string_view kReplaced = "replaced";
constexpr std::string_view kReplacedBySmaller = "replaced by a smaller group";

std::string because_of(const PlannedChange& change) {
  return change.cause.empty() ? "" : " because " + change.cause + " changes";
}

DrillFinding finding_about_replacement(const PlannedChange& change, std::span<const DrillRow> rows,
                                       const DrillAdvisor& advisor) {
  const std::string_view in_place = advisor.way_to_change_in_place(change.cause);
  DrillFinding finding{
      change.group, DrillFault::kApply,
      fmt::format("the apply replaces {}{}, destroying every instance that it has", change.group,
                  because_of(change)),
      in_place.empty()
          ? "add the new group before removing the old, or use a `moved` block if only "
            "its address changes"
          : fmt::format("{}, or add the new group before removing the old", in_place)};
  const auto row = std::ranges::find_if(rows, [&](const DrillRow& each) {
    return each.group == change.group && each.detail == kReplaced &&
           each.fault == DrillFault::kApply;
  });
  if (row == rows.end()) return finding;
  const DrillSide& side = present(row->after);
  if (side.recovery)
    finding.message +=
        fmt::format("; the new one serves in full {} after it is made", describe_recovery(side));
  for (const std::string& broken : side.broken_expectations)
    finding.message += fmt::format("; `{}` fails", broken);
  finding.breaks_expectation = !side.broken_expectations.empty();
  finding.is_worse = row->change == DrillChange::kWorse;
  return finding;
}

const GroupSpec& group_in(const Trial& trial, const std::string& name) {
  return *std::ranges::find(trial.scenario->groups, name, &GroupSpec::name);
}

/// The size at which a group's replacement starts. Instances that are listed beside a folder are
/// the old group's, so the desired capacity that follows from them does not count.
int first_size_of(const DrillSetup& drilled, const GroupSpec& group) {
  const std::string path = input::path_to("groups", group.name);
  const bool is_unwritten = drilled.origins != nullptr && !drilled.origins->within(path).empty() &&
                            drilled.origins->within(path + ".desired_capacity").empty();
  return is_unwritten ? group.settings.min_size
                      : group.settings.desired.value_or(group.settings.min_size);
}

DrillFinding finding_about_overlap(const DrillSetup& drilled, const PlannedChange& change,
                                   std::span<const DrillRow> rows) {
  DrillFinding finding{
      change.group, DrillFault::kApply,
      fmt::format("the apply replaces {}{}, and destroys the old group once the new one has its "
                  "instances",
                  change.group, because_of(change)),
      "the new group starts at its `desired_capacity`, or else its `min_size`, however far the old "
      "one has scaled out. To drill that, give the live size with --with, as `instances`"};
  const auto row = std::ranges::find_if(rows, [&](const DrillRow& each) {
    return each.group == change.group && each.detail == kReplacedBySmaller;
  });
  if (row == rows.end()) return finding;
  const DrillSide& side = present(row->after);
  finding.message +=
      fmt::format("; the new one starts with {} in place of {}",
                  first_size_of(drilled, group_in(drilled.after, change.group)),
                  group_in(present(drilled.before), change.group).settings.desired.value_or(0));
  for (const std::string& broken : side.broken_expectations)
    finding.message += fmt::format("; `{}` fails", broken);
  finding.advice = "unless that is meant, set `desired_capacity` to the live size for this apply";
  finding.breaks_expectation = !side.broken_expectations.empty();
  finding.is_worse = row->change == DrillChange::kWorse;
  return finding;
}

DrillFinding finding_about_resize(const DrillSetup& drilled, const DrillRow& row) {
  const int from = group_in(present(drilled.before), row.group).settings.desired.value_or(0);
  const GroupSettings& settings = group_in(drilled.after, row.group).settings;
  const int to = settings.desired.value_or(0);
  const bool is_reset = row.change == DrillChange::kWorse;
  const bool is_capped = !is_reset && to == settings.max_size;
  const DrillSide& side = present(row.after);
  const ProviderWords& words = drilled.after.scenario->provider->words;
  const bool comes_back = side.recovery && side.lowest_share() < 1 && !side.ended_by_scale_in;
  return {row.group, DrillFault::kApply,
          fmt::format("the apply {} the desired capacity from {} to {}, which removes {}{}",
                      is_reset ? "resets" : "takes", from, to, count_of(from - to, "instance"),
                      comes_back ? fmt::format(" until a {} brings them back {} later", words.rule,
                                               describe_recovery(side))
                                 : ""),
          is_capped ? "unless that is meant, keep `max_size` at the present size or above"
                    : fmt::format(
                          "{}leave the size to the {}, with `ignore_changes = [desired_capacity]`",
                          is_reset ? "" : "unless that is meant, ", words.rules),
          is_reset};
}

DrillFinding finding_about_refresh(const DrillSetup& drilled, const std::string& group) {
  const DrillAdvisor& advisor = drill_advisor_of(*drilled.after.scenario);
  if (advisor.refuses_refresh(group_in(drilled.after, group))) {
    return {
        group, DrillFault::kApply,
        fmt::format("the apply asks for an instance refresh, which the service would refuse: {}",
                    advisor.words().refresh_condition),
        "replace the instances in another way, or change the group so that it can be refreshed"};
  }
  return {group, DrillFault::kApply,
          "the apply starts an instance refresh, and does not wait for it",
          "watch it to its end; the `refresh` and `broken-image` drills show what it can do"};
}

/// The image and the first type, by name, since each side has its own ids.
std::pair<std::string, std::string> launched_by(const DrillSide& side) {
  const ScenarioSpec& scenario = *side.calm;
  const Configuration* source = launch_source_of(scenario, side.group);
  return {source != nullptr ? scenario.cloud.images[source->image].name : "",
          first_type_of(scenario, side.group)};
}

bool leaves_old_instances(const DrillSetup& drilled, const DrillRow& baseline) {
  const auto replaces_them = [&](const PlannedChange& change) {
    return change.group == baseline.group && change.kind != ChangeKind::kResetSize;
  };
  return drilled.has_apply && baseline.before && baseline.after &&
         launched_by(*baseline.before) != launched_by(*baseline.after) &&
         std::ranges::none_of(drilled.changes, replaces_them);
}

}  // namespace

std::optional<DrillRow> drill_apply(const DrillSetup& drilled, GroupDrill& before,
                                    GroupDrill& after) {
  const GroupSpec& spec = after.spec();
  const auto is_planned = [&](ChangeKind kind) {
    return std::ranges::any_of(drilled.changes, [&](const PlannedChange& change) {
      return change.group == spec.name && change.kind == kind;
    });
  };
  DrillRow row{.group = spec.name, .fault = DrillFault::kApply};
  if (is_planned(ChangeKind::kReplace) && after.is_testable()) {
    row.detail = kReplaced;
    row.after = after.apply(std::nullopt);
    row.change = DrillChange::kWorse;
    return row;
  }
  const bool overlaps = is_planned(ChangeKind::kReplaceWithOverlap);
  const std::optional<int> new_size =
      overlaps ? first_size_of(drilled, spec) : spec.settings.desired;
  const bool is_autoscaled = spec.node_pool && spec.node_pool->autoscaling;
  if (!new_size || new_size >= before.spec().settings.desired || is_autoscaled) return std::nullopt;
  row.after = before.apply(new_size);
  if (overlaps) {
    row.detail = kReplacedBySmaller;
    // Nobody has asked for the fall if it only undoes what scaling had added.
    if (spec.has_policies() && new_size == spec.settings.min_size &&
        before.spec().settings.desired > before.spec().settings.min_size)
      row.change = DrillChange::kWorse;
    return row;
  }
  const bool is_reset = is_planned(ChangeKind::kResetSize);
  row.detail = is_reset ? "size reset" : "size lowered";
  if (is_reset) row.change = DrillChange::kWorse;
  return row;
}

std::vector<DrillFinding> find_apply_effects(const DrillSetup& drilled,
                                             std::span<const DrillRow> rows) {
  std::vector<DrillFinding> findings;
  for (const PlannedChange& change : drilled.changes) {
    if (!drilled.options.covers(change.group)) continue;
    if (change.kind == ChangeKind::kReplace) {
      findings.push_back(
          finding_about_replacement(change, rows, drill_advisor_of(*drilled.after.scenario)));
    } else if (change.kind == ChangeKind::kReplaceWithOverlap) {
      findings.push_back(finding_about_overlap(drilled, change, rows));
    } else if (change.kind == ChangeKind::kDestroy) {
      findings.push_back(
          {change.group, DrillFault::kApply,
           fmt::format("the apply destroys {}, with every instance that it has", change.group),
           "unless that is meant, keep the resource, or give it a `moved` block"});
    } else if (change.kind == ChangeKind::kRefresh) {
      findings.push_back(finding_about_refresh(drilled, change.group));
      findings.back().clues = {"launch_template", "launch_configuration", "image"};
    }
  }
  for (const DrillRow& row : rows) {
    if (row.fault == DrillFault::kNone && leaves_old_instances(drilled, row)) {
      findings.push_back(
          {row.group, DrillFault::kApply,
           fmt::format(
               "the apply changes what {} launches, but leaves its running instances as they are",
               row.group),
           "they change only as they are replaced; start a refresh if they should change now"});
      findings.back().clues = {"image", "instance_type"};
    }
    if (row.fault != DrillFault::kApply || row.detail == kReplaced ||
        row.detail == kReplacedBySmaller)
      continue;
    findings.push_back(finding_about_resize(drilled, row));
    findings.back().clues = {"desired_", "max_size"};
  }
  return findings;
}

}  // namespace fleetsim::study
