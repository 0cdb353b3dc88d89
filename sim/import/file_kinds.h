#pragma once

#include <span>

#include "sim/import/translator.h"
#include "sim/model/provider.h"

namespace fleetsim::import {

enum class FileKind : std::uint8_t {
  kOther,  // It may be a scenario.
  kTerraform,
  kPulumi,
  kResponse,
  kManifest,
  kRefused,  // It is known to be another tool's, and cannot be read.
};

struct FileIdentity {
  FileKind kind = FileKind::kOther;
  /// For a refused file, what it is and what to give instead.
  FileRefusal refusal;
  /// For a response, the providers whose API could have given it.
  std::vector<const Provider*> responders;
};

/// Tells a file's kind by its content.
FileIdentity identify_file(const FileOutline& file, std::span<const Provider* const> providers);

/// The same for a file that has to be imported. Throws InputError if it cannot be.
FileIdentity require_importable(const FileOutline& file,
                                std::span<const Provider* const> providers);

/// One term of every provider, for a message about a file whose provider is not known.
input::Names terms_of(std::span<const Provider* const> providers,
                      std::string_view ImportTerms::*term);

}  // namespace fleetsim::import
