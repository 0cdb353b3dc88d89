#pragma once

#include "sim/input/document/source.h"

namespace fleetsim {

enum class FileFormat : std::uint8_t {
  kOther,  // Perhaps a scenario.
  kTerraform,
  kPulumi,
  kApi,
  // These cannot be read, but a command turns each into a file that can.
  kTerraformSource,
  kTerraformLog,
  kTerraformText,
  kEncryptedState,
  kPulumiSource,
  // Other tools' files, which are known only so that they can be refused by name.
  kRosTemplate,
  kCloudFormation,
  kAwsResponse,
  kAzureTemplate,
  kAckResponse,
  kKubernetes,
};

/// By content. It needs no valid JSON, so that a damaged state is never quoted as a scenario is.
FileFormat format_of(const SourceText& source);

/// Throws InputError, with the command that makes a readable file, unless this format is readable.
void require_readable(const SourceText& source, FileFormat format);

}  // namespace fleetsim
