#include "sim/import/terraform/folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "sim/base/process.h"
#include "sim/import/translator.h"
#include "sim/input/document/json_text.h"
#include "sim/input/document/spelling.h"
#include "sim/input/loading/origins.h"
#include "sim/model/provider.h"

namespace fleetsim::import {

using input::Node;

namespace {

namespace fs = std::filesystem;

/// It must equal `protocol` in tools/hcl/main.go.
constexpr double kEvaluatorProtocol = 1;

bool is_terraform_source(std::string_view name) {
  return !name.starts_with('.') &&
         std::ranges::any_of(words(".tf", ".tf.json", ".tofu", ".tofu.json"),
                             [&](std::string_view end) { return name.ends_with(end); });
}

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

}  // namespace

bool is_terraform_file(std::string_view name) {
  return is_terraform_source(name) || name.ends_with(".tfvars") || name.ends_with(".tfvars.json");
}

bool holds_terraform(const std::string& folder) {
  std::error_code failure;
  for (fs::directory_iterator entry(folder, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    if (is_terraform_source(entry->path().filename().string())) return true;
  }
  return false;
}

std::string help_with_empty_folder(const std::string& folder, std::string otherwise) {
  constexpr int kDeepest = 3;
  std::set<std::string> modules;
  std::error_code failure;
  for (fs::recursive_directory_iterator
           entry(folder, fs::directory_options::skip_permission_denied, failure),
       end;
       !failure && entry != end; entry.increment(failure)) {
    const std::string name = entry->path().filename().string();
    if (name.starts_with('.') || entry.depth() == kDeepest) entry.disable_recursion_pending();
    if (is_terraform_source(name))
      modules.insert(entry->path().parent_path().lexically_normal().string());
  }
  return modules.empty() ? std::move(otherwise)
                         : "name the folder of one root module; there are .tf files in " +
                               input::list_names(input::names_in(modules));
}

input::SourceText evaluate_folder(const input::SourceText& folder, const input::SourceText* earlier,
                                  std::span<const Provider* const> providers,
                                  const ImportOptions& options) {
  for (const input::SourceText* side : {&folder, earlier}) {
    if (side != nullptr && side->is_folder && !holds_terraform(side->name))
      reject_file(
          side->name, "this folder has no .tf file",
          help_with_empty_folder(
              side->name,
              "name a file; only `test`, `check` and `compare` search a folder for scenarios"));
  }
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
  if (!result->succeeded || result->output.empty()) {
    reject_file(folder.name, program + " failed on this folder",
                "see what it printed above; the JSON of `terraform show -json` for a plan needs no "
                "such program");
  }
  return {.name = folder.name, .text = std::move(result->output)};
}

void read_evaluation(const Node& reply, Infrastructure& infrastructure) {
  if (std::vector<input::Diagnostic> errors = diagnostics_at(reply, "errors"); !errors.empty())
    throw input::InputError(std::move(errors));
  std::ranges::move(diagnostics_at(reply, "warnings"),
                    std::back_inserter(infrastructure.after.warnings));
  for (const Node& count : reply.items("other_types"))
    infrastructure.after.other_types[count.key] += count.as<int>();
  infrastructure.secret_variables = texts_at(reply, "secret_variables");
  infrastructure.notes = texts_at(reply, "notes");
  infrastructure.files_read = texts_at(reply, "files");
}

std::shared_ptr<const SourceDetails> read_source_details(const Node& entry) {
  if (entry.find("places") == nullptr) return nullptr;
  auto details = std::make_shared<SourceDetails>();
  for (const Node& each : entry.items("places")) details->places[each.key] = place_in(each);
  for (const Node& each : entry.items("edits")) details->edits[each.key] = place_in(each);
  details->ignored = texts_at(entry, "ignored");
  return details;
}

}  // namespace fleetsim::import
