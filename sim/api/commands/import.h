#pragma once

#include <string>
#include <vector>

#include "sim/import/options.h"
#include "sim/study/assembly/context.h"

namespace fleetsim::api {

struct ImportRequest {
  /// They refer to each other by id, so they are read together.
  std::vector<std::string> paths;
  import::ImportOptions options;
  /// Without its comments the scenario is plain JSON.
  bool with_comments = true;
};

/// The text of the scenario that other tools' files amount to.
std::string import_files(study::StudyContext& context, const ImportRequest& request);

}  // namespace fleetsim::api
