#include "sim/input/loader.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/conform.h"
#include "sim/input/format.h"
#include "sim/input/json_text.h"
#include "sim/input/literals.h"
#include "sim/input/merge.h"
#include "sim/input/readers.h"
#include "sim/input/settings.h"

namespace fleetsim {
namespace {

constexpr std::size_t kExtendsDepthMax = 32;
constexpr std::size_t kLayersMax = 1000;

/// Merges files, each after those that it extends. A file that is reached twice counts once, or two
/// bases with a common base would play its timeline twice.
class Layering {
 public:
  Layering(Files& files, Diagnostics& diagnostics) : files_(files), diagnostics_(diagnostics) {}

  void add(const SourceText& source, const Span& named_at) {
    if (std::ranges::count(open_, &source) > 0) {
      fail_at(named_at, fmt::format("{} extends itself", source.name),
              "remove this link of the circle");
    }
    if (std::ranges::count(merged_, &source) > 0) return;
    if (open_.size() == kExtendsDepthMax || merged_.size() == kLayersMax) {
      fail_at(named_at,
              fmt::format("`extends` may go {} deep, over {} files", kExtendsDepthMax, kLayersMax),
              "merge some of them");
    }
    Node layer = parse(source);
    open_.push_back(&source);
    for (const Node& base : layer.items("extends")) {
      if (!base.is_text())
        fail_at(base.span, "`extends` must name files", R"(write it as in "extends": "base.json")");
      add(files_.open(base), base.span);
    }
    open_.pop_back();
    merged_.push_back(&source);
    std::erase_if(layer.children, [](const Node& child) { return child.key == "extends"; });
    document_.span = layer.span;
    merge_scenario(document_, std::move(layer), diagnostics_);
  }

  Node& document() { return document_; }

 private:
  Node parse(const SourceText& source) {
    Node layer = parse_json(source, diagnostics_);
    if (!layer.is_object())
      fail_at(layer.span, "a scenario must be a JSON object",
              "see the files in scenarios/ for examples");
    if (layer.find("terraform_version") != nullptr || layer.find("deployment") != nullptr ||
        layer.find("RequestId") != nullptr) {
      fail_at(layer.span, "Terraform, Pulumi and API files are not supported",
              "write a scenario; its group arguments have Terraform's names");
    }
    respell(layer, scenario_shape(), diagnostics_);
    const Node* version = layer.find("version");
    if (version != nullptr &&
        std::max(version->number, parse_number(version->text).value_or(0)) > kFormatVersion) {
      fail_at(version->span,
              fmt::format("this program reads scenarios up to version {}", kFormatVersion),
              "upgrade fleetsim");
    }
    return layer;
  }

  Files& files_;
  Diagnostics& diagnostics_;
  std::vector<const SourceText*> open_;
  std::vector<const SourceText*> merged_;
  Node document_ = Node::object();
};

Warning to_warning(const Diagnostic& diagnostic) {
  const auto sentence = [](std::string text) {
    if (!text.empty() && text[0] >= 'a' && text[0] <= 'z')
      text[0] = static_cast<char>(text[0] - 'a' + 'A');
    return text.ends_with('?') ? text : text + ".";
  };
  return {present(diagnostic.concern), diagnostic.path,
          diagnostic.message + ". " + sentence(diagnostic.help)};
}

}  // namespace

struct Loader::State {
  Policies policies;
  Files files;
  SeriesCache series;

  void build(const LoadRequest& request, Diagnostics& diagnostics, Scenario& scenario) {
    Layering layering(files, diagnostics);
    for (const std::string& file : request.files) layering.add(files.open(file), {});
    Node& document = layering.document();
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
    Luck fingerprint = Luck().of(to_json(document));
    std::vector<Node> metrics;
    for (const std::string& text : request.metrics) {
      if (from_name<Metric>(text) || std::ranges::count(metrics, text, &Node::text) > 0) continue;
      const SourceText& source =
          arguments.emplace_back(SourceText{.name = "--metric", .text = text});
      metrics.push_back({.kind = Node::Kind::kText,
                         .text = text,
                         .span = {&source, 0, static_cast<std::uint32_t>(text.size())}});
      fingerprint = fingerprint.of(text);
    }
    scenario.file = files.open(request.files.front()).name;
    scenario.fingerprint = fingerprint.bits();
    conform(document, scenario_shape(), diagnostics);
    Context context{files, series, policies, diagnostics, scenario};
    read_scenario(context, document, metrics);
  }

  /// With what it extends. Null if that cannot be parsed, which loading it will report.
  std::optional<Node> peek(const std::string& path) {
    try {
      Diagnostics ignored;
      const SourceText& source = files.open(path);
      Node root = parse_json(source, ignored);
      if (!root.is_object()) return root;
      respell(root, scenario_shape(), ignored);
      if (root.find("extends") == nullptr) return root;
      Layering layering(files, ignored);
      layering.add(source, {});
      return std::move(layering.document());
    } catch (const InputError&) {
      return std::nullopt;
    }
  }
};

Loader::Loader(Policies policies) : state_(std::make_unique<State>()) {
  state_->policies = std::move(policies);
}

Loader::~Loader() = default;

Loaded Loader::load(const LoadRequest& request) {
  Diagnostics diagnostics;
  auto scenario = std::make_shared<Scenario>();
  try {
    state_->build(request, diagnostics, *scenario);
  } catch (const InputError& failure) {
    diagnostics.add(failure);
  }
  diagnostics.stop_on_errors();
  for (const Diagnostic& warning : diagnostics.warnings())
    scenario->warnings.push_back(to_warning(warning));
  return {std::move(scenario), diagnostics.warnings()};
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
                       has("autoscaler") || has("timeline") || has("assumptions");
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
