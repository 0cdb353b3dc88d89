#include "sim/import/terraform/evaluator.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "sim/base/process.h"
#include "sim/import/terraform/folder.h"
#include "sim/import/translator.h"
#include "sim/input/document/json_text.h"
#include "sim/model/provider.h"

namespace fleetsim::import {

using input::Node;

namespace {

namespace fs = std::filesystem;

/// It must equal `protocol` in tools/hcl/main.go.
constexpr double kEvaluatorProtocol = 1;

std::string evaluator_program() {
  constexpr const char* kName = "fleetsim-hcl";
  if (const char* chosen = std::getenv("FLEETSIM_HCL"); chosen != nullptr && *chosen != '\0')
    return chosen;
  std::error_code failure;
  const fs::path beside = fs::read_symlink("/proc/self/exe", failure).replace_filename(kName);
  return !failure && fs::exists(beside, failure) ? beside.string() : kName;
}

Node request_for_folder(const std::string& folder, const input::SourceText* earlier,
                        std::span<const Provider* const> providers, const ImportOptions& options) {
  Node request = input::object_of({{"protocol", Node::of(kEvaluatorProtocol)},
                                   {"folder", Node::of(folder)},
                                   {"before_ref", Node::of(options.base_ref)}});
  for (const Provider* provider : providers) {
    const std::string_view rules = provider->translator.schema().source_rules;
    if (!rules.empty() && (options.provider == nullptr || options.provider == provider))
      append_to(request, "rules", Node::of(rules));
  }
  for (const VariableFlag& flag : options.variables)
    append_to(
        request, "variables",
        input::object_of({{"is_file", Node::flag(flag.is_file)}, {"text", Node::of(flag.text)}}));
  if (earlier != nullptr && earlier->is_folder) {
    request.put("before_folder", Node::of(earlier->name));
  } else if (earlier != nullptr) {
    request.put("before_state", input::object_of({{"name", Node::of(earlier->name)},
                                                  {"text", Node::of(earlier->text)}}));
  }
  return request;
}

SourcePlace place_in(const Node& object) {
  return {text_at(object, "file"), static_cast<int>(number_at(object, "line").value_or(0)),
          static_cast<int>(number_at(object, "column").value_or(0))};
}

std::vector<input::Diagnostic> diagnostics_at(const Node& reply, std::string_view key) {
  std::vector<input::Diagnostic> all;
  for (const Node& each : reply.items(key)) {
    input::move_to(all.emplace_back(input::Diagnostic{
                       .warning_code = from_name<WarningCode>(text_at(each, "code")),
                       .message = text_at(each, "message"),
                       .help = text_at(each, "help")}),
                   place_in(each));
  }
  return all;
}

std::vector<std::string> texts_at(const Node& object, std::string_view key) {
  std::vector<std::string> texts;
  for (const Node& each : object.items(key)) texts.push_back(each.text);
  return texts;
}

/// No error quotes the reply, since it holds the sensitive values too.
Node parse_reply(const input::SourceText& text, const std::string& program) {
  std::string cause = "it is no plan";
  try {
    input::Diagnostics ignored;
    Node reply = input::parse_json(text, ignored);
    if (reply.find("resource_changes") != nullptr) return reply;
  } catch (const input::InputError& failure) {
    cause = failure.errors()[0].message;
  }
  reject_file(text.name, fmt::format("the reply of {} cannot be read: {}", program, cause),
              "it must be the fleetsim-hcl of this release; see docs/install.md");
}

}  // namespace

Node evaluate_folder(const input::SourceText& folder, const input::SourceText* earlier,
                     std::span<const Provider* const> providers, const ImportOptions& options) {
  require_terraform(folder.name);
  if (earlier != nullptr && earlier->is_folder) require_terraform(earlier->name);
  const std::string program = evaluator_program();
  std::optional<ProgramResult> result = run_program(
      program, input::to_json(request_for_folder(folder.name, earlier, providers, options)));
  if (!result) {
    reject_file(
        folder.name,
        fmt::format("reading .tf files needs the program {}, which cannot be started", program),
        "the .deb installs it, and `tools/run` builds it on first need. It must be beside "
        "fleetsim, on the PATH, or named by FLEETSIM_HCL; see docs/install.md");
  }
  if (!result->succeeded) {
    reject_file(folder.name, program + " failed on this folder",
                "see what it printed above; the JSON of `terraform show -json` for a plan needs no "
                "such program");
  }
  Node reply = parse_reply({.name = folder.name, .text = std::move(result->output)}, program);
  if (std::vector<input::Diagnostic> errors = diagnostics_at(reply, "errors"); !errors.empty())
    throw input::InputError(std::move(errors));
  return reply;
}

void read_evaluation(const Node& reply, Infrastructure& infrastructure) {
  std::ranges::move(diagnostics_at(reply, "warnings"),
                    std::back_inserter(infrastructure.after.warnings));
  for (const Node& count : reply.items("other_types"))
    infrastructure.after.other_types[count.key] += count.as<int>();
  infrastructure.secret_variables = texts_at(reply, "secret_variables");
  infrastructure.notes = texts_at(reply, "notes");
  infrastructure.files_read = texts_at(reply, "files");
}

std::shared_ptr<const SourceDetails> read_source_details(const Node& entry, bool is_before) {
  const Node* places = entry.find(is_before ? "before_places" : "places");
  if (places == nullptr) return nullptr;
  auto details = std::make_shared<SourceDetails>();
  for (const Node& each : places->children) details->places[each.key] = place_in(each);
  for (const Node& each : entry.items("edits")) details->edits[each.key] = place_in(each);
  details->ignored = texts_at(entry, "ignored");
  return details;
}

}  // namespace fleetsim::import
