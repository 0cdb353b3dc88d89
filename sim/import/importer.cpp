#include "sim/import/importer.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/providers/alibaba/import/files/sent_values.h"
#include "sim/import/file_kinds.h"
#include "sim/import/translation/translation.h"
#include "sim/input/document/json_text.h"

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

using ResourceIds = std::set<std::pair<ResourceKind, std::string>>;

/// What the plans delete, and put nothing in the place of.
ResourceIds destroyed_by(const Findings& plans) {
  ResourceIds destroyed;
  for (const Resource& resource : plans.before.resources)
    destroyed.emplace(resource.kind, resource.id);
  for (const Resource& resource : plans.after.resources) {
    destroyed.erase({resource.kind, resource.id});
    destroyed.erase({resource.kind, resource.former_id});
  }
  return destroyed;
}

/// What states and responses report holds on both sides of a plan, unless the plan destroys it.
/// They come after the plan's own resources, since the first of two with one id counts.
void add_to_both_sides(std::vector<Resource> standing, Findings& findings) {
  const ResourceIds destroyed = destroyed_by(findings);
  if (!findings.before.resources.empty())
    std::ranges::copy(standing, std::back_inserter(findings.before.resources));
  std::erase_if(standing, [&](const Resource& resource) {
    return !destroyed.empty() &&
           (destroyed.contains({resource.kind, resource.id}) ||
            destroyed.contains(
                {ResourceKind::kGroup, id_in(value_at(resource.values, "scaling_group_id"))}));
  });
  if (findings.after.resources.empty()) {
    findings.after.resources = std::move(standing);
  } else {
    std::ranges::move(standing, std::back_inserter(findings.after.resources));
  }
}

Findings read_files(std::span<const SourceText* const> sources) {
  Findings findings;
  ResponseReader responses;
  std::vector<Resource> standing;
  std::vector<Resource>& planned = findings.after.resources;
  for (const SourceText* source : sources) {
    const FileFormat format = format_of(*source);
    require_readable(*source, format);
    Node root = parse_unquoted(*source);
    if (format == FileFormat::kApi) {
      responses.read(source->name, root);
      continue;
    }
    const std::ptrdiff_t first = std::ssize(planned);
    const auto read = format == FileFormat::kPulumi ? read_pulumi : read_terraform;
    if (read(source->name, std::move(root), findings)) continue;
    standing.insert(standing.end(), std::make_move_iterator(planned.begin() + first),
                    std::make_move_iterator(planned.end()));
    planned.erase(planned.begin() + first, planned.end());
  }
  std::ranges::for_each(planned, apply_provider_rules);
  Inventory live = responses.finish();
  std::ranges::move(live.resources, std::back_inserter(standing));
  std::ranges::move(live.warnings, std::back_inserter(findings.after.warnings));
  add_to_both_sides(std::move(standing), findings);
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
  // The addresses that are free were counted before the plan, whatever it goes on to launch.
  after.addresses_in_use =
      count_addresses_in_use(findings.before.resources.empty() ? findings.after : findings.before);
  Import import{.after = write_scenario(after, findings.after, file, with_comments_)};
  import.after.source.name = file + " (imported)";
  Translation before(findings.before, options_);
  before.names = after.names;
  before.addresses_in_use = after.addresses_in_use;
  for (const PlannedChange& change : findings.changes) {
    const auto group = after.refreshed_groups.find(change.group);
    if (group != after.refreshed_groups.end()) before.groups_to_be_refreshed.insert(group->second);
  }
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
