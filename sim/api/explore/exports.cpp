#include "sim/api/explore/exports.h"

#include <filesystem>

#include "sim/base/text/shell_word.h"
#include "sim/base/text/text.h"
#include "sim/input/document/json_text.h"
#include "sim/input/scenario/scenario_format.h"

namespace fleetsim::api {

using input::Field;
using input::Node;
using input::Shape;

namespace {

bool holds_secret(const Node& field) {
  const std::string json = input::to_json(input::object_of({{field.key, field}}));
  return mask_secrets(json) != json;
}

/// Gives each data file its full path, and drops the secrets, none of which is simulated.
void make_portable(Node& node, const Shape& declared) {
  const Shape& shape = input::alternative_for(declared, node.kind);
  if (shape.kind == Shape::Kind::kList || shape.kind == Shape::Kind::kMap) {
    for (Node& child : node.children) make_portable(child, shape.parts[0]);
  }
  const input::Record* record = input::record_of(shape);
  if (record == nullptr) return;
  std::erase_if(node.children, [&](const Node& child) {
    const Field* field = record->exactly(child.key);
    return field != nullptr && field->effect != Field::Effect::kSimulated && holds_secret(child);
  });
  for (Node& child : node.children) {
    const Field* field = record->exactly(child.key);
    if (field == nullptr) continue;
    if (child.is_text() && is_any_of(child.key, "file", "trace") && child.text != "-") {
      child.text = std::filesystem::absolute(input::Files::path_named_by(child)).string();
    } else {
      make_portable(child, field->shape);
    }
  }
}

}  // namespace

std::string run_command(const study::Subject& subject, const study::StudyInputs& inputs,
                        bool is_strict) {
  std::string command = "fleetsim run";
  for (const std::string& argument : subject.arguments) command += " " + shell_word(argument);
  if (inputs.seed) command += " --seed " + std::to_string(*inputs.seed);
  if (inputs.runs) command += " --runs " + std::to_string(*inputs.runs);
  for (const std::string& metric : inputs.metrics) command += " --metric " + shell_word(metric);
  return is_strict ? command + " --strict" : command;
}

std::string standalone_scenario(const input::MergedScenario& merged,
                                const study::StudyInputs& inputs, const std::string& name) {
  Node document = merged.document;
  make_portable(document, merged.provider->format().shape());
  if (document.find("name") == nullptr) document.put("name", Node::of(name));
  if (inputs.seed) document.put("seed", Node::of(static_cast<double>(*inputs.seed)));
  if (inputs.runs) document.put("runs", Node::of(static_cast<double>(*inputs.runs)));
  return input::to_json(document, 2) + "\n";
}

}  // namespace fleetsim::api
