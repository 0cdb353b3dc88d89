#pragma once

// Tells manifests from other files without parsing them, so that a damaged one is still known for
// what it is, and is never quoted in an error as a scenario would be.

#include "sim/import/file_outline.h"

namespace fleetsim::import::kubernetes {

bool has_yaml_name(std::string_view path);

/// Whether the file begins an object in the usual way, as YAML or as JSON.
bool is_manifest(const FileOutline& file);
/// A weaker test, for a file that is of no other known kind.
bool may_be_manifest(const FileOutline& file);

}  // namespace fleetsim::import::kubernetes
