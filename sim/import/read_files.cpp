#include "sim/import/read_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/import/file_kinds.h"
#include "sim/import/pulumi/reader.h"
#include "sim/import/terraform/evaluator.h"
#include "sim/import/terraform/reader.h"
#include "sim/input/document/json_text.h"

namespace fleetsim::import {

using input::Node;
using input::SourceText;

namespace {

/// A syntax error gives its place but quotes nothing: a password may stand beside it.
Node parse_unquoted(const SourceText& source, const input::IsUnneeded& is_unneeded) {
  try {
    input::Diagnostics diagnostics;
    Node root = input::parse_needed_json(source, diagnostics, is_unneeded);
    diagnostics.stop_on_errors();
    return root;
  } catch (const input::InputError& failure) {
    std::vector<input::Diagnostic> errors = failure.errors();
    for (input::Diagnostic& error : errors) {
      error.excerpt.clear();
      error.help = "export it again, with one plan, state or response in the file and nothing else";
    }
    throw input::InputError(std::move(errors));
  }
}

using ResourceIds = std::set<std::pair<ResourceKind, std::string>>;

/// The resources that the plans delete without replacing them.
ResourceIds destroyed_by(const Infrastructure& plans) {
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
void add_to_both_sides(std::vector<Resource> standing, const ResourceSchema& schema,
                       Infrastructure& infrastructure) {
  const ResourceIds destroyed = destroyed_by(infrastructure);
  if (!infrastructure.before.resources.empty())
    std::ranges::copy(standing, std::back_inserter(infrastructure.before.resources));
  std::erase_if(standing, [&](const Resource& resource) {
    return !destroyed.empty() &&
           (destroyed.contains({resource.kind, resource.id}) ||
            destroyed.contains(
                {kGroupKind, id_in(value_at(resource.values, schema.group_argument))}));
  });
  if (infrastructure.after.resources.empty()) {
    infrastructure.after.resources = std::move(standing);
  } else {
    std::ranges::move(standing, std::back_inserter(infrastructure.after.resources));
  }
}

struct ParsedFile {
  const std::string& name;
  FileIdentity identity;
  Node root;
  std::set<std::string> types;
  /// Whether it is what a folder of Terraform files has come to.
  bool is_evaluation = false;
};

/// Most of a large state or plan is the values of resources that are only counted.
bool is_of_other_resource(std::span<Node* const> open, std::span<const Provider* const> providers) {
  const std::string_view type = type_of_resource_holding(open);
  return !type.empty() && std::ranges::none_of(providers, [&](const Provider* provider) {
    const ResourceSchema& schema = provider->translator.schema();
    return schema.kind_of_terraform_type(type) || schema.find_data_source(type) != nullptr;
  });
}

ParsedFile parse_importable(const SourceText& source, std::span<const Provider* const> providers) {
  ParsedFile file{.name = source.name,
                  .identity = require_importable(FileOutline(source), providers)};
  file.root = parse_unquoted(source, [&](std::span<Node* const> open) {
    return file.identity.kind == FileKind::kTerraform && is_of_other_resource(open, providers);
  });
  if (file.identity.kind == FileKind::kTerraform) file.types = terraform_types(file.root);
  if (file.identity.kind == FileKind::kPulumi) file.types = pulumi_types(file.root);
  file.types.erase("");
  return file;
}

/// Only groups and node pools count, since a configuration may well keep its DNS or its storage
/// with another vendor. Nor does a response count that several APIs could have given.
bool calls_for(const ParsedFile& file, const Provider& provider) {
  const std::vector<const Provider*>& responders = file.identity.responders;
  if (responders.size() == 1) return responders[0] == &provider;
  const ResourceSchema& schema = provider.translator.schema();
  return std::ranges::any_of(file.types, [&](const std::string& type) {
    const std::optional<ResourceKind> kind = file.identity.kind == FileKind::kPulumi
                                                 ? schema.kind_of_pulumi_type(type)
                                                 : schema.kind_of_terraform_type(type);
    return is_any_of(kind, kGroupKind, kNodePoolKind);
  });
}

const Provider& choose_provider(std::span<const ParsedFile> files,
                                std::span<const Provider* const> providers) {
  const Provider* chosen = nullptr;
  for (const ParsedFile& file : files) {
    for (const Provider* provider : providers) {
      if (provider == chosen || !calls_for(file, *provider)) continue;
      if (chosen != nullptr) {
        reject_file(
            file.name,
            fmt::format("these files describe both {} and {}, and a scenario has one provider",
                        chosen->translator.terms().vendor, provider->translator.terms().vendor),
            fmt::format("choose one with --provider {} or --provider {}", chosen->name,
                        provider->name));
      }
      chosen = provider;
    }
  }
  return chosen != nullptr ? *chosen : *providers.front();
}

Infrastructure read_resources(std::span<ParsedFile> files, const Provider& provider) {
  const Translator& translator = provider.translator;
  const ResourceSchema& schema = translator.schema();
  Infrastructure infrastructure;
  ResponseCollector responses;
  std::vector<Resource> standing;
  std::vector<Resource>& planned = infrastructure.after.resources;
  for (ParsedFile& file : files) {
    // A document is large, so each is freed as soon as it has been read.
    Node root = std::move(file.root);
    if (file.identity.kind == FileKind::kResponse) {
      if (std::ranges::count(file.identity.responders, &provider) > 0) {
        translator.read_response(file.name, root, responses);
      } else {
        responses.warn({.warning_code = WarningCode::kImportSkipped,
                        .message = fmt::format("left out, since it is no output of `{}`",
                                               translator.terms().cli),
                        .help = "leave it out, or choose its provider with --provider",
                        .file = file.name});
      }
      continue;
    }
    if (file.is_evaluation) read_evaluation(root, infrastructure);
    const std::ptrdiff_t first = std::ssize(planned);
    const bool is_plan = file.identity.kind == FileKind::kPulumi
                             ? read_pulumi(file.name, root, schema, infrastructure)
                             : read_terraform(file.name, std::move(root), schema, infrastructure);
    if (is_plan) continue;
    standing.insert(standing.end(), std::make_move_iterator(planned.begin() + first),
                    std::make_move_iterator(planned.end()));
    planned.erase(planned.begin() + first, planned.end());
  }
  for (Resource& resource : planned) {
    if (resource.is_new() || resource.former != nullptr) translator.apply_sent_values(resource);
  }
  Inventory live = responses.finish();
  std::ranges::move(live.resources, std::back_inserter(standing));
  std::ranges::move(live.warnings, std::back_inserter(infrastructure.after.warnings));
  add_to_both_sides(std::move(standing), schema, infrastructure);
  return infrastructure;
}

}  // namespace

ImportedFiles read_importable_files(std::span<const SourceText* const> sources,
                                    const SourceText* earlier,
                                    std::span<const Provider* const> providers,
                                    const ImportOptions& options) {
  std::vector<ParsedFile> files;
  const SourceText* folder = nullptr;
  for (const SourceText* source : sources) {
    if (!source->is_folder) {
      files.push_back(parse_importable(*source, providers));
      continue;
    }
    if (folder != nullptr) {
      reject_file(
          source->name,
          fmt::format("only one folder of Terraform files can be read at a time, and {} is another",
                      folder->name),
          "`import` each to a file, and lay those over each other with --with");
    }
    folder = source;
    Node root = evaluate_folder(*folder, earlier, providers, options);
    std::set<std::string> types = terraform_types(root);
    files.push_back(
        {source->name, {.kind = FileKind::kTerraform}, std::move(root), std::move(types), true});
  }
  const Provider& provider =
      options.provider != nullptr ? *options.provider : choose_provider(files, providers);
  ImportedFiles imported{.provider = provider, .infrastructure = read_resources(files, provider)};
  for (ParsedFile& file : files) imported.types.merge(file.types);
  return imported;
}

}  // namespace fleetsim::import
