#include "sim/import/importer.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/import/sniff.h"
#include "sim/import/translation.h"
#include "sim/input/json_text.h"

namespace fleetsim {
namespace {

/// A syntax error gives its place but quotes nothing: a password may stand beside it.
Node parse_unquoted(const SourceText& source) {
  try {
    Diagnostics diagnostics;
    Node root = parse_json(source, diagnostics);
    diagnostics.stop_on_errors();
    return root;
  } catch (const InputError& failure) {
    std::vector<Diagnostic> errors = failure.errors();
    for (Diagnostic& error : errors) {
      error.excerpt.clear();
      error.help = "export it again, with one plan, state or response in the file and nothing else";
    }
    throw InputError(std::move(errors));
  }
}

Findings read_files(std::span<const SourceText* const> sources) {
  Findings findings;
  ResponseReader responses;
  for (const SourceText* source : sources) {
    const FileFormat format = format_of(*source);
    require_readable(*source, format);
    Node root = parse_unquoted(*source);
    if (format == FileFormat::kApi) {
      responses.read(source->name, root);
      continue;
    }
    (format == FileFormat::kPulumi ? read_pulumi : read_terraform)(source->name, std::move(root),
                                                                   findings);
  }
  // What the API reports holds before a plan as much as after it.
  Inventory live = responses.finish();
  if (!findings.before.resources.empty())
    std::ranges::copy(live.resources, std::back_inserter(findings.before.resources));
  std::ranges::move(live.resources, std::back_inserter(findings.after.resources));
  std::ranges::move(live.warnings, std::back_inserter(findings.after.warnings));
  return findings;
}

void reject_idle_options(const Translation& translation) {
  const ImportOptions& options = translation.options;
  if (!(options.group + options.metric_name + options.statistic).empty() &&
      translation.all(ResourceKind::kSample).empty()) {
    throw InputError("--group, --metric-name and --statistic describe samples, and there are none",
                     "give a DescribeMetricList response too, or remove the flag");
  }
  if ((!options.instance_type.empty() || options.price_hours > 0) &&
      translation.all(ResourceKind::kPrice).empty()) {
    throw InputError("--instance-type and --price-hours describe a price, and there is none",
                     "give a DescribePrice response too, or remove the flag");
  }
}

ImportedScenario write_scenario(Translation& translation, const Inventory& inventory,
                                const std::string& file, bool with_comments) {
  Draft& draft = translation.draft;
  gather_groups(translation);
  for (GroupDraft& group : translation.groups) {
    (group.resource->kind == ResourceKind::kPool ? translate_pool : translate_group)(translation,
                                                                                     group);
  }
  translate_cluster(translation);
  translate_calendar(translation);
  translate_samples(translation);
  translate_market(translation);
  calibrate(translation);

  ImportedScenario scenario{.warnings = inventory.warnings};
  for (GroupDraft& group : translation.groups) {
    const bool is_pool = group.resource->kind == ResourceKind::kPool;
    scenario.groups.push_back(group.node.key = group.name);
    section(draft.root(), is_pool ? "node_pools" : "groups")
        .children.push_back(std::move(group.node));
  }
  for (const auto& [type, count] : inventory.other_types) draft.pass_over(type, count);
  for (const Diagnostic& warning : inventory.warnings) draft.remark("", warning.message);
  std::ranges::move(draft.finish(file), std::back_inserter(scenario.warnings));
  scenario.source.text = draft.print(with_comments);
  return scenario;
}

/// From addresses to names. A group that leaves one address and appears at another is replaced.
std::vector<PlannedChange> name_changes(std::vector<PlannedChange> changes,
                                        const std::map<std::string, std::string>& names) {
  using Kind = PlannedChange::Kind;
  std::vector<PlannedChange> named;
  for (PlannedChange& change : changes) {
    const auto name = names.find(change.group);
    if (name == names.end()) continue;
    change.group = name->second;
    const auto opposite = std::ranges::find_if(named, [&](const PlannedChange& other) {
      return other.kind <= Kind::kDestroy && change.kind <= Kind::kDestroy &&
             other.group == change.group;
    });
    if (opposite == named.end()) {
      named.push_back(std::move(change));
    } else {
      *opposite = {Kind::kReplace, change.group, "its address"};
    }
  }
  return named;
}

}  // namespace

bool InfrastructureImporter::recognises(const SourceText& source) const {
  return format_of(source) != FileFormat::kOther;
}

Import InfrastructureImporter::translate(std::span<const SourceText* const> sources) const {
  Findings findings = read_files(sources);
  const std::string& file = sources.front()->name;
  Translation after(findings.after, options_);
  reject_idle_options(after);
  Import import{.after = write_scenario(after, findings.after, file, with_comments_)};
  import.after.source.name = file + " (imported)";
  Translation before(findings.before, options_);
  before.names = after.names;
  if (!findings.before.resources.empty()) {
    ImportedScenario earlier = write_scenario(before, findings.before, file, with_comments_);
    earlier.source.name = file + " (imported, before the plan)";
    if (!earlier.groups.empty()) import.before = std::move(earlier);
  }
  if (after.draft.root().children.empty()) {
    std::vector<Diagnostic> errors = import.after.warnings;
    errors.push_back(
        {.message = import.before ? "this plan destroys every scaling group and node pool"
                                  : "there is no scaling group, node pool, price or history here",
         .help = "give a file with an alicloud_ess_scaling_group or an "
                 "alicloud_cs_kubernetes_node_pool, or a DescribeScalingGroups response",
         .file = file});
    throw InputError(std::move(errors));
  }
  before.names.merge(after.refreshed_groups);
  import.changes = name_changes(std::move(findings.changes), before.names);
  return import;
}

}  // namespace fleetsim
