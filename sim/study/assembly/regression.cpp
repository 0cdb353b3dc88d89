#include "sim/study/assembly/regression.h"

#include <fmt/core.h>

#include <filesystem>

#include "sim/input/document/json_text.h"
#include "sim/input/document/spelling.h"
#include "sim/input/loading/settings.h"
#include "sim/study/assembly/trials.h"

namespace fleetsim::study {

using input::Node;

namespace {

/// Each step of the path is a key or, within `timeline` and `expect`, the name of an entry.
void put_at_path(Node& layer, std::string_view path, const Node& value) {
  Node* node = &layer;
  for (const std::string_view step : input::split(path, '.')) {
    if (node->is_list()) {
      node = &node->children.emplace_back(Node::object());
      node->put("name", Node::of(step));
    } else if (Node* child = node->find(step)) {
      node = child;
    } else {
      const bool is_list = node == &layer && (step == "timeline" || step == "expect");
      node = &node->put(step, is_list ? Node::list() : Node::object());
    }
  }
  const std::string key = node->key;
  *node = value;
  node->key = key;
}

Node layer_of(std::span<const std::string> settings) {
  Node layer = Node::object();
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.find('=');
    const input::SourceText json{.text = input::value_as_json(setting.substr(equals + 1))};
    const std::optional<Node> value =
        input::try_parse_json({&json, 0, static_cast<std::uint32_t>(json.text.size())});
    for (const std::string_view path :
         input::split(std::string_view(setting).substr(0, equals), '+'))
      put_at_path(layer, path, present(value));
  }
  return layer;
}

/// Whether the layer can take the place of the request's settings. A layer merges into an object
/// where a setting replaces it, so the only sure test is to load it.
bool amounts_to(input::Loader& loader, input::LoadRequest request, const Node& layer,
                const ScenarioSpec& scenario) {
  request.settings.clear();
  request.files.emplace_back("<--set>");
  loader.provide(request.files.back(), input::to_json(layer));
  try {
    return loader.load(request).scenario->fingerprint == scenario.fingerprint;
  } catch (const input::InputError&) {
    return false;
  }
}

}  // namespace

std::string regression_base(input::Loader& loader, const StudyInputs& inputs,
                            const ScenarioSpec& scenario, const std::string& file) {
  namespace fs = std::filesystem;
  const input::LoadRequest request = request_for(inputs, {only_file(inputs)});
  if (std::ranges::count(request.files, "-") > 0)
    throw input::InputError("--out extends the input, so that must be a file",
                            "save it, and name it");

  if (!inputs.variables.empty()) {
    throw input::InputError(
        "--out cannot save --var and --var-file in a scenario",
        "put the values in a file named NAME.auto.tfvars in the Terraform folder");
  }

  const Node layer = layer_of(inputs.settings);
  if (!inputs.settings.empty() && !amounts_to(loader, request, layer, scenario)) {
    throw input::InputError("--out cannot save these --set values in a scenario",
                            "put them in a file, and name it with --with");
  }
  std::error_code ignored;
  const fs::path folder = fs::weakly_canonical(fs::absolute(file, ignored), ignored).parent_path();
  Node base = Node::object();
  Node& files = base.put("extends", Node::list());
  for (const std::string& input : request.files)
    files.children.push_back(Node::of(fs::proximate(input, folder, ignored).generic_string()));
  base.children.insert(base.children.end(), layer.children.begin(), layer.children.end());
  return input::to_json(base);
}

}  // namespace fleetsim::study
