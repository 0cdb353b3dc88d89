#include "sim/api/commands/import.h"

#include <algorithm>

#include "sim/api/providers.h"
#include "sim/import/importer.h"

namespace fleetsim::api {
namespace {

/// Loads the imported scenario, for the warnings that only its reader can give.
std::vector<input::Diagnostic> advice_about(const input::Import& import) {
  if (import.advice_on_files.empty()) return {};
  const input::SourceText& source = import.after.source;
  input::Loader loader(providers());
  loader.provide(source.name, source.text);
  try {
    std::vector<input::Diagnostic> warnings = loader.load({.files = {source.name}}).warnings;
    std::erase_if(warnings, [&](const input::Diagnostic& warning) {
      return std::ranges::count(import.advice_on_files, warning.warning_code) == 0;
    });
    import.after.origins.relocate(warnings, source);
    return warnings;
  } catch (const input::InputError&) {
    // It may be only a part of a scenario. Whatever loads the whole reports any errors.
    return {};
  }
}

}  // namespace

std::string import_files(study::StudyContext& context, const ImportRequest& request) {
  std::vector<const input::SourceText*> sources;
  for (const std::string& path : request.paths) {
    const input::SourceText* source = &context.loader().read_file_or_folder(path);
    if (std::ranges::count(sources, source) == 0) sources.push_back(source);
  }
  context.pass_on_loader_notes();
  input::Import import =
      import::InfrastructureImporter(providers(), request.options, request.with_comments)
          .translate(sources, nullptr);
  for (const std::string& note : import.notes_on_manifests) context.note(note);
  std::ranges::move(advice_about(import), std::back_inserter(import.after.warnings));
  context.warn(std::move(import.after.warnings));
  return std::move(import.after.source.text);
}

}  // namespace fleetsim::api
