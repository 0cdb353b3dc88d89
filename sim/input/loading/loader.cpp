#include "sim/input/loading/loader.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "sim/input/document/json_text.h"
#include "sim/input/expressions/metric_flag.h"
#include "sim/input/loading/layering.h"
#include "sim/input/loading/settings.h"
#include "sim/input/scenario/fields/fields.h"
#include "sim/input/scenario/readers.h"
#include "sim/input/schema/conform.h"
#include "sim/input/scenario/idle_policies.h"

namespace fleetsim {
namespace {

/// One set of fragments serves both sides of a plan, so each side drops what is said of the groups
/// that only the other has.
void drop_other_side(Node& document, const ImportedScenario& side, const ImportedScenario& other) {
  const auto is_absent = [&](const std::string& name) {
    return std::ranges::count(other.groups, name) > 0 && std::ranges::count(side.groups, name) == 0;
  };
  for (Node& part : document.children) {
    std::erase_if(part.children, [&](const Node& entry) {
      if (part.key == "groups" || part.key == "node_pools") return is_absent(entry.key);
      const Node* group = part.key == "timeline" ? entry.find("group") : nullptr;
      return group != nullptr && is_absent(group->text);
    });
  }
}

void find_overrides(const Node& node, const SourceText& imported, std::set<std::string>& paths) {
  if (!node.is_default && node.span.source != &imported) paths.insert(node.path);
  for (const Node& child : node.children) find_overrides(child, imported, paths);
}

/// The importer's warnings, but for those that a later file or a setting has answered, and then the
/// reader's.
std::vector<Diagnostic> warnings_about(const ImportedScenario& imported, const Node& document,
                                       const Diagnostics& diagnostics) {
  std::set<std::string> overrides;
  find_overrides(document, imported.source, overrides);
  std::vector<Diagnostic> warnings = imported.warnings;
  std::erase_if(warnings, [&](const Diagnostic& warning) {
    return (!warning.path.empty() && overrides.contains(warning.path)) ||
           (warning.warning_code == WarningCode::kSetOrder &&
            overrides.contains("assumptions.set_order"));
  });
  for (const Diagnostic& warning : diagnostics.warnings()) {
    // The importer gives an autoscaled pool its present size on purpose, and warns of any other.
    if (warning.warning_code != WarningCode::kSizeWithAutoscaling ||
        overrides.contains(warning.path))
      warnings.push_back(warning);
  }
  return warnings;
}

Warning to_warning(const Diagnostic& diagnostic) {
  const auto sentence = [](std::string text) {
    if (!text.empty() && text[0] >= 'a' && text[0] <= 'z')
      text[0] = static_cast<char>(text[0] - 'a' + 'A');
    return text.ends_with('?') ? text : text + ".";
  };
  return {present(diagnostic.warning_code), diagnostic.path,
          diagnostic.message + ". " + sentence(diagnostic.help)};
}

}  // namespace

struct Loader::State {
  State(Policies custom, std::unique_ptr<const Importer> given, Files::Read read)
      : policies(std::move(custom)), importer(std::move(given)), files(std::move(read)) {}

  Policies policies;
  std::unique_ptr<const Importer> importer;
  Imports imports{importer.get()};
  Files files;
  SeriesCache series;

  Layering stack(const std::vector<std::string>& paths, Diagnostics& diagnostics) {
    Layering layering(files, imports, diagnostics);
    for (const std::string& path : paths) layering.add(files.open(path));
    return layering;
  }

  /// Returns the warnings.
  std::vector<Diagnostic> build(const LoadRequest& request, Diagnostics& diagnostics,
                                ScenarioSpec& scenario) {
    Layering layering = stack(request.files, diagnostics);
    const Import* import = layering.import();
    const ImportedScenario* side = import != nullptr ? &import->after : nullptr;
    const ImportedScenario* other =
        import != nullptr && import->before ? &*import->before : nullptr;
    if (request.is_before_plan) std::swap(side, other);
    Node document = layering.merge(side);
    std::deque<SourceText> arguments;
    for (const std::string& setting : request.settings) {
      try {
        apply_setting(document,
                      arguments.emplace_back(SourceText{.name = "--set", .text = setting}),
                      diagnostics);
      } catch (const InputError& failure) {
        diagnostics.add(failure);
      }
    }
    if (side != nullptr && other != nullptr) drop_other_side(document, *side, *other);
    // Expectations are about what the plan leads to, and may name what only it brings.
    std::erase_if(document.children,
                  [&](const Node& part) { return request.is_before_plan && part.key == "expect"; });
    RandomKey fingerprint = RandomKey().of(to_json(document));
    std::vector<Node> metrics;
    for (const std::string& text : request.metrics) {
      fingerprint = fingerprint.of(text);
      if (const std::optional<Metric> standard = from_name<Metric>(text)) {
        scenario.requested_metrics.insert(*standard);
        continue;
      }
      Node metric =
          read_metric_flag(arguments.emplace_back(SourceText{.name = "--metric", .text = text}));
      const auto namesake = std::ranges::find(metrics, metric.key, &Node::key);
      if (namesake == metrics.end()) {
        metrics.push_back(std::move(metric));
      } else if (namesake->text != metric.text) {
        diagnostics.error(metric.span, fmt::format("two metrics are named `{}`", metric.key),
                          "give each its own name");
      }
    }
    scenario.file = files.open(request.files.front()).name;
    scenario.fingerprint = fingerprint.bits();
    conform(document, scenario_shape(), diagnostics);
    set_aside_idle_policies(document, diagnostics);
    Context context{files, series, policies, diagnostics, scenario};
    read_scenario(context, document, metrics);
    if (side == nullptr) return diagnostics.warnings();
    return warnings_about(*side, document, diagnostics);
  }

  /// With what it extends. Null if that cannot be parsed, which loading it will report.
  std::optional<Node> peek(const std::string& path) {
    try {
      Diagnostics ignored;
      const SourceText& source = files.open(path);
      if (imports.is_importable(source)) return Node::object();
      Node root = parse_json(source, ignored);
      if (!root.is_object()) return root;
      respell(root, scenario_shape(), ignored);
      if (root.find("extends") == nullptr) return root;
      Layering layering = stack({path}, ignored);
      const Import* import = layering.import();
      return layering.merge(import != nullptr ? &import->after : nullptr);
    } catch (const InputError&) {
      return std::nullopt;
    }
  }
};

Loader::Loader(Policies policies, std::unique_ptr<const Importer> importer, Files::Read read)
    : state_(std::make_unique<State>(std::move(policies), std::move(importer), std::move(read))) {}

Loader::~Loader() = default;

Loaded Loader::load(const LoadRequest& request) {
  Diagnostics diagnostics;
  auto scenario = std::make_shared<ScenarioSpec>();
  std::vector<Diagnostic> warnings;
  try {
    warnings = state_->build(request, diagnostics, *scenario);
  } catch (const InputError& failure) {
    diagnostics.add(failure);
  }
  diagnostics.stop_on_errors();
  for (const Diagnostic& warning : warnings) scenario->warnings.push_back(to_warning(warning));
  return {std::move(scenario), std::move(warnings)};
}

const Import* Loader::import_under(const std::vector<std::string>& files) {
  Diagnostics ignored;
  return state_->stack(files, ignored).import();
}

void Loader::provide(const std::string& name, std::string text) {
  state_->files.provide({.name = name, .text = to_utf8(std::move(text))});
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
  Diagnostics diagnostics;
  Node root = parse_json(state_->files.open(path), diagnostics);
  respell(root, scenario_shape(), diagnostics);
  conform(root, scenario_shape(), diagnostics, true);
  diagnostics.stop_on_errors();
}

std::vector<std::string> Loader::paths() const { return state_->files.paths(); }

}  // namespace fleetsim
