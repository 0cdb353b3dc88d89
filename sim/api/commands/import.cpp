#include "sim/api/commands/import.h"

#include <algorithm>

#include "sim/api/providers.h"
#include "sim/import/importer.h"

namespace fleetsim::api {

std::string import_files(study::StudyContext& context, const ImportRequest& request) {
  std::vector<const input::SourceText*> sources;
  for (const std::string& path : request.paths) {
    const input::SourceText* source = &context.loader().read(path);
    if (std::ranges::count(sources, source) == 0) sources.push_back(source);
  }
  context.note_assumed_encodings();
  input::Import import =
      import::InfrastructureImporter(providers(), request.options, request.with_comments)
          .translate(sources);
  context.warn(std::move(import.after.warnings));
  return std::move(import.after.source.text);
}

}  // namespace fleetsim::api
