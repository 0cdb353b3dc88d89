#pragma once

// A folder of Terraform files, as a root module.

#include <span>
#include <string>
#include <vector>

#include "sim/import/inventory/inventory.h"
#include "sim/import/options.h"
#include "sim/input/document/source.h"

namespace fleetsim::import {

/// Whether a file's name is that of Terraform source or of its variables.
bool is_terraform_file(std::string_view name);
bool holds_terraform(const std::string& folder);
/// Completes "there is no ... in FOLDER" with what to do, naming the folders below it that would
/// serve.
std::string help_with_empty_folder(const std::string& folder, std::string otherwise);

/// Has the program fleetsim-hcl evaluate a folder, and returns its reply, which is a plan with a
/// few more keys. `earlier` is null, another folder or a state. Throws InputError.
input::SourceText evaluate_folder(const input::SourceText& folder, const input::SourceText* earlier,
                                  std::span<const Provider* const> providers,
                                  const ImportOptions& options);

/// Takes in what a reply has beyond a plan. Throws InputError if it reports errors.
void read_evaluation(const input::Node& reply, Infrastructure& infrastructure);
/// The same for an entry of its `resource_changes`. Returns null for one of Terraform's own.
std::shared_ptr<const SourceDetails> read_source_details(const input::Node& entry);

}  // namespace fleetsim::import
