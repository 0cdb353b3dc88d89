#pragma once

// Tells the folders that hold a Terraform module from others.

#include <string>
#include <string_view>

namespace fleetsim::import {

/// Whether a file's name is that of Terraform source or of its variables.
bool is_terraform_file(std::string_view name);
/// Throws InputError if the folder cannot be listed.
bool holds_terraform(const std::string& folder);
/// Throws InputError unless the folder holds Terraform source.
void require_terraform(const std::string& folder);
/// Names the folders below this one that hold Terraform source, or else returns `otherwise`.
std::string help_with_empty_folder(const std::string& folder, std::string otherwise);

}  // namespace fleetsim::import
