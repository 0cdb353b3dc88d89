#include "sim/api/commands/import.h"

#include <algorithm>

#include "sim/api/providers.h"
#include "sim/import/importer.h"

namespace fleetsim {

std::string import_files(StudyContext& context, const ImportRequest& request) {
  std::vector<const SourceText*> sources;
  for (const std::string& path : request.paths) {
    const SourceText* source = &context.loader().read(path);
    if (std::ranges::count(sources, source) == 0) sources.push_back(source);
  }
  context.note_assumed_encodings();
  Import import = InfrastructureImporter(providers(), request.options, request.with_comments)
                      .translate(sources);
  context.warn(std::move(import.after.warnings));
  return std::move(import.after.source.text);
}

}  // namespace fleetsim
