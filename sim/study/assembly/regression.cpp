#include "sim/study/assembly/regression.h"

#include <filesystem>

#include "sim/input/document/json_text.h"
#include "sim/input/loading/settings.h"
#include "sim/study/assembly/trials.h"

namespace fleetsim::study {

using input::Node;

namespace {

Node layer_of(input::Loader& loader, input::LoadRequest request,
              std::span<const std::string> settings, const ScenarioSpec& scenario) {
  if (settings.empty()) return Node::object();
  request.settings.clear();
  return input::settings_as_layer(loader.merge(request).document, scenario.provider->format(),
                                  settings);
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

  const Node layer = layer_of(loader, request, inputs.settings, scenario);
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
