#pragma once

#include <deque>
#include <string>

#include "sim/input/document/source.h"

namespace fleetsim::import::kubernetes {

/// Whether a folder is to be read for its manifests. One that holds Terraform source never is.
bool is_manifest_folder(const std::string& folder);

/// Appends the YAML files in and below a folder, and its JSON manifests, in the order of their
/// paths. Hidden files and folders are passed over. Throws InputError.
void read_folder(const std::string& folder, std::deque<input::SourceText>& files);

}  // namespace fleetsim::import::kubernetes
