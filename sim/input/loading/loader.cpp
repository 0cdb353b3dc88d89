#include "sim/input/loading/loader.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "sim/input/document/json_text.h"
#include "sim/input/document/spelling.h"
#include "sim/input/loading/layering.h"
#include "sim/input/loading/scenario_reader.h"
#include "sim/input/loading/settings.h"
#include "sim/input/schema/conform.h"

namespace fleetsim::input {
namespace {

/// One set of fragments serves both sides of a plan, so each side drops what is said of the groups
/// and workloads that only the other has.
void drop_other_side(Node& document, const SideNames& side, const SideNames& other) {
  const auto is_absent = [&](std::set<std::string> SideNames::*names, const std::string& name) {
    return (other.*names).contains(name) && !(side.*names).contains(name);
  };
  for (Node& part : document.children) {
    std::erase_if(part.children, [&](const Node& entry) {
      if (part.key == "groups" || part.key == "node_pools")
        return is_absent(&SideNames::groups, entry.key);
      if (part.key == "workloads") return is_absent(&SideNames::workloads, entry.key);
      const Node* group = part.key == "timeline" ? entry.find("group") : nullptr;
      return group != nullptr && is_absent(&SideNames::groups, group->text);
    });
  }
}

/// A fragment that adds to a group by a name that the imported files lack, as after a rename, would
/// otherwise be told to complete a new group.
void check_groups_added_to(const Node& document, const ImportedScenario& imported) {
  if (imported.groups.empty() && imported.workloads) return;
  for (const Node& group : document.items("groups")) {
    if (std::ranges::count(imported.groups, group.key) == 0 && group.find("min_size") == nullptr &&
        group.find("max_size") == nullptr) {
      fail_at(
          group.place(), fmt::format("the imported files have no group `{}`", group.key),
          "if it was renamed, use its new name; " + suggest(group.key, names_in(imported.groups)));
    }
  }
}

/// Manifests need node pools, and a fragment that adds to a workload needs the manifests to have
/// it.
void check_beside_manifests(const Node& document, const std::set<std::string>& workloads,
                            const std::string& file) {
  const Node* pools = document.find("node_pools");
  if (pools == nullptr || pools->children.empty()) {
    throw InputError(
        {{.message = "the manifests describe pods, and there are no node pools to run them on",
          .help = "give the pools first, as in `cluster.json --with app.yaml`, from a scenario "
                  "with `node_pools`, a Terraform folder, a plan or a state; see docs/manifests.md",
          .file = file}});
  }
  for (const Node& workload : document.items("workloads")) {
    // A size alone is far likelier to be a misspelt name than a new workload that requests nothing.
    const bool is_whole = workload.children.size() > 1 &&
                          (workload.find("replicas") != nullptr || workload.find("hpa") != nullptr);
    if (!workloads.contains(workload.key) && !is_whole) {
      fail_at(workload.place(), fmt::format("the manifests have no workload `{}`", workload.key),
              "a new one needs `replicas` and its requests; " +
                  suggest(workload.key, names_in(workloads)));
    }
  }
}

/// A desired capacity that Terraform files do not state is only inferred, so a fragment's list of
/// the running instances outranks it.
void drop_inferred_sizes(Node& document, const ImportedScenario& imported) {
  Node* groups = document.find("groups");
  if (!imported.reads_folder || groups == nullptr) return;
  const auto is_imported = [&](const Node& field) { return field.span.source == &imported.source; };
  for (Node& group : groups->children) {
    const Node* instances = group.find("instances");
    const std::string path = path_to(path_to("groups", group.key), "desired_capacity");
    if (instances == nullptr || is_imported(*instances) || !imported.origins.within(path).empty())
      continue;
    std::erase_if(group.children, [&](const Node& field) {
      return field.key == "desired_capacity" && is_imported(field);
    });
  }
}

SideNames names_on(const ImportedScenario& side) {
  return {{side.groups.begin(), side.groups.end()},
          side.workloads.value_or(std::set<std::string>())};
}

Pairing pairing_within(const Import* import, const Import* earlier) {
  if (import == nullptr) return {};
  return {import, earlier, names_on(import->after),
          present(earlier).before ? names_on(*earlier->before) : SideNames()};
}

std::vector<std::string> files_before(const LoadRequest& request) {
  std::vector<std::string> files = request.files;
  if (!request.before.empty()) files.front() = request.before;
  return files;
}

}  // namespace

struct Loader::State {
  State(std::span<const Provider* const> all, Policies policies,
        std::unique_ptr<const Importer> given, Files::Read read)
      : importer(std::move(given)),
        cache{.policies = std::move(policies),
              .files = Files(std::move(read)),
              .providers = {all.begin(), all.end()}} {
    check(!cache.providers.empty(), "a loader needs a provider");
  }

  std::unique_ptr<const Importer> importer;
  Imports imports{importer.get()};
  LoaderCache cache;
  /// By a request's files and its `before`. A drill loads them again for each fix that it tries.
  std::map<std::pair<std::vector<std::string>, std::string>, Pairing> pairings;

  /// `name` is the value of the field `provider`, if there is one.
  const Provider& provider_named(const Node* name) const {
    if (name == nullptr || name->is_null()) return *cache.providers.front();
    Names known;
    for (const Provider* provider : cache.providers) {
      if (fold(provider->name) == fold(name->text)) return *provider;
      known.push_back(provider->name);
    }
    fail_at(name->place(),
            fmt::format("unknown provider `{}`", name->is_text() ? name->text : to_json(*name)),
            suggest(name->text, known));
  }

  Layering stack(const std::vector<std::string>& paths, Diagnostics& diagnostics) {
    Layering layering(cache.files, imports, diagnostics);
    for (const std::string& path : paths) layering.add(cache.files.open_file_or_folder(path));
    return layering;
  }

  /// `layering` holds the files of either side.
  Pairing pair_up(const LoadRequest& request, Layering& layering) {
    if (request.before.empty()) return pairing_within(layering.import(), layering.import());
    const std::pair key(request.files, request.before);
    if (const auto known = pairings.find(key); known != pairings.end()) return known->second;
    Diagnostics ignored;
    Layering later = stack(request.files, ignored);
    const Layering earlier = stack({request.before}, ignored);
    const Import* both = later.import_over(earlier, later);
    Pairing pairing =
        pairing_within(both, later.import_over(earlier, stack(files_before(request), ignored)));
    if (pairing.import == nullptr) {
      pairing.later = names_defined_by(request.files);
      pairing.earlier = names_defined_by(files_before(request));
    }
    return pairings[key] = std::move(pairing);
  }

  /// Those of the first file with what it extends, and of all manifests, which are read as a whole.
  SideNames names_defined_by(const std::vector<std::string>& files) {
    Diagnostics ignored;
    Layering layering = stack({files.front()}, ignored);
    layering.add_manifests_of(stack(files, ignored));
    const Node document = merge_layers(layering);
    SideNames names;
    for (const char* list : {"groups", "node_pools"}) {
      for (const Node& group : document.items(list)) names.groups.insert(group.key);
    }
    for (const Node& workload : document.items("workloads")) names.workloads.insert(workload.key);
    return names;
  }

  Node merge_layers(Layering& layering) const {
    if (const Import* import = layering.import()) layering.take_side(import->after);
    return layering.merge(provider_named(layering.provider_named()).format().shape());
  }

  const Provider& provider_of(const Layering& layering, const MergedScenario& merged) const {
    for (const auto& setting : std::views::reverse(merged.settings)) {
      if (const std::optional<Node> name = value_set_for("provider", *setting))
        return provider_named(&*name);
    }
    return provider_named(layering.provider_named());
  }

  MergedScenario merge_or_throw(const LoadRequest& request, Diagnostics& diagnostics) {
    const std::vector<std::string> files =
        request.is_before_plan ? files_before(request) : request.files;
    Layering layering = stack(files, diagnostics);
    auto [both, earlier, own_names, other_names] = pair_up(request, layering);
    if (request.is_before_plan) std::swap(own_names, other_names);
    const ImportedScenario* side = nullptr;
    if (both != nullptr) {
      side = request.is_before_plan ? &present(earlier->before) : &both->after;
    } else if (const Import* own = layering.import()) {
      side = &own->after;
    }
    if (side != nullptr) layering.take_side(*side);

    MergedScenario merged{.file = cache.files.open_file_or_folder(files.front()).name,
                          .imported = side,
                          .metrics = request.metrics};
    for (const std::string& setting : request.settings)
      merged.settings.push_back(
          std::make_shared<SourceText>(SourceText{.name = "--set", .text = setting}));
    merged.provider = &provider_of(layering, merged);
    const ScenarioFormat& format = merged.provider->format();
    merged.document = layering.merge(format.shape());
    for (const auto& setting : merged.settings) {
      try {
        apply_setting(merged.document, format, *setting, diagnostics);
      } catch (const InputError& failure) {
        diagnostics.add(failure);
      }
    }
    drop_other_side(merged.document, own_names, other_names);
    if (side != nullptr && side->workloads) {
      if (request.is_before_plan && merged.document.find("node_pools") == nullptr) {
        // The change brings the first node pool, so no pod ran before it.
        std::erase_if(merged.document.children, [](const Node& part) {
          return part.key == "workloads" || part.key == "daemon_sets";
        });
      } else {
        check_beside_manifests(merged.document, *side->workloads, merged.file);
      }
    }
    if (side != nullptr) {
      check_groups_added_to(merged.document, *side);
      // A state holds the real size, which the later side then keeps.
      const bool has_state = both != nullptr && both->before && !both->before->reads_folder;
      if (!has_state) drop_inferred_sizes(merged.document, *side);
    }
    // Expectations are about what the plan leads to, and may name what only it brings.
    std::erase_if(merged.document.children,
                  [&](const Node& part) { return request.is_before_plan && part.key == "expect"; });
    return merged;
  }

  /// Errors that leave a document to check go to `diagnostics`. Any other is thrown with those.
  MergedScenario merge(const LoadRequest& request, Diagnostics& diagnostics) {
    MergedScenario merged;
    try {
      merged = merge_or_throw(request, diagnostics);
    } catch (const InputError& failure) {
      diagnostics.add(failure);
      diagnostics.stop_on_errors();
    }
    return merged;
  }

  /// The file with what it extends. None if that cannot be parsed, which loading it will report.
  std::optional<Node> peek(const std::string& path) {
    try {
      Diagnostics ignored;
      const SourceText& source = cache.files.open(path);
      if (imports.is_importable(source)) return Node::object();
      Node root = parse_json(source, ignored);
      if (!root.is_object()) return root;
      // Only top-level keys matter here, and a data file may have a `provider` of its own.
      respell(root, cache.providers.front()->format().shape(), ignored);
      if (root.find("extends") == nullptr) return root;
      Layering layering = stack({path}, ignored);
      return merge_layers(layering);
    } catch (const InputError&) {
      return std::nullopt;
    }
  }

  /// The errors in a fragment's fields, if it is meant for this provider.
  std::optional<InputError> fragment_errors(const std::string& path, const Provider& provider) {
    try {
      Diagnostics diagnostics;
      Node root = parse_json(cache.files.open(path), diagnostics);
      respell(root, provider.format().shape(), diagnostics);
      const Node* name = root.find("provider");
      if (name != nullptr && &provider_named(name) != &provider)
        return fragment_errors(path, provider_named(name));
      conform_fragment(root, provider.format().shape(), diagnostics);
      diagnostics.stop_on_errors();
      return std::nullopt;
    } catch (const InputError& failure) {
      return failure;
    }
  }
};

Loader::Loader(std::span<const Provider* const> providers, Policies policies,
               std::unique_ptr<const Importer> importer, Files::Read read)
    : state_(std::make_unique<State>(providers, std::move(policies), std::move(importer),
                                     std::move(read))) {}

Loader::~Loader() = default;

void Loader::use_encoding(const std::string& name) { state_->cache.files.use_encoding(name); }

void Loader::refuse_other_files() { state_->cache.files.refuse_other_files(); }

void Loader::forget_series_beyond(std::size_t kept) {
  if (state_->cache.series.series.size() > kept) state_->cache.series.series.clear();
}

std::vector<std::string> Loader::notes() const {
  std::vector<std::string> notes = state_->cache.files.notes();
  for (const Import& import : state_->imports.all()) {
    std::ranges::copy(import.notes, std::back_inserter(notes));
    std::ranges::copy(import.notes_on_manifests, std::back_inserter(notes));
  }
  return notes;
}

Loaded Loader::load(const LoadRequest& request) {
  Diagnostics diagnostics;
  MergedScenario merged = state_->merge(request, diagnostics);
  const ScenarioReader reader(state_->cache, std::move(merged), std::move(diagnostics));
  return {reader.spec(), reader.warnings()};
}

std::unique_ptr<OpenScenario> Loader::open(const LoadRequest& request) {
  Diagnostics diagnostics;
  MergedScenario merged = state_->merge(request, diagnostics);
  return std::make_unique<OpenScenario>(state_->cache, std::move(merged), std::move(diagnostics));
}

MergedScenario Loader::merge(const LoadRequest& request) {
  Diagnostics diagnostics;
  MergedScenario merged = state_->merge(request, diagnostics);
  diagnostics.stop_on_errors();
  return merged;
}

Sides Loader::compare_sides(const LoadRequest& request) {
  Diagnostics ignored;
  Layering later = state_->stack(request.files, ignored);
  const Pairing pairing = state_->pair_up(request, later);
  if (const Import* both = pairing.import)
    return {.has_before = both->before.has_value(), .changes = both->changes, .import = both};
  if (request.before.empty()) return {};
  Sides sides{.has_before = true, .are_apart = true, .import = later.import()};
  for (const std::string& group : pairing.earlier.groups) {
    if (!pairing.later.groups.contains(group))
      sides.changes.push_back({PlannedChange::Kind::kDestroy, group});
  }
  return sides;
}

const SourceText& Loader::read_file_or_folder(const std::string& path) {
  return state_->cache.files.open_file_or_folder(path);
}

bool Loader::holds_manifests(const std::string& path) {
  const SourceText& source = read_file_or_folder(path);
  return state_->imports.is_importable(source) && state_->imports.holds_manifests(source);
}

const SourceText& Loader::read(const std::string& path) { return state_->cache.files.open(path); }

void Loader::provide(const std::string& name, std::string text) {
  state_->cache.files.provide(decode_source(name, std::move(text)));
}

FileRole Loader::role_of(const std::string& path) {
  const std::optional<Node> root = state_->peek(path);
  if (!root) return FileRole::kScenario;
  const auto has = [&](std::string_view key) { return root->find(key) != nullptr; };
  if (has("cloud") && (has("groups") || has("node_pools"))) return FileRole::kScenario;
  if (has("expect")) return FileRole::kFragmentThatExpects;
  const bool is_ours = has("cloud") || has("groups") || has("node_pools") || has("workloads") ||
                       has("autoscaler") || has("timeline") || has("assumptions") ||
                       has("duration") || has("extend");
  return is_ours ? FileRole::kFragment : FileRole::kData;
}

void Loader::check_fragment(const std::string& path) {
  // A fragment that names no provider takes that of the scenario it is laid over.
  std::optional<InputError> first;
  for (const Provider* provider : state_->cache.providers) {
    std::optional<InputError> errors = state_->fragment_errors(path, *provider);
    if (!errors) return;
    if (!first) first = std::move(errors);
  }
  throw InputError(present(first));
}

std::vector<std::string> Loader::paths() const {
  std::vector<std::string> paths = state_->cache.files.paths();
  for (const Import& import : state_->imports.all())
    std::ranges::copy(import.files_read, std::back_inserter(paths));
  return paths;
}

}  // namespace fleetsim::input
