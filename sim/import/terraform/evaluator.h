#pragma once

// Calls fleetsim-hcl, the program in tools/hcl that evaluates a folder of Terraform files.

#include <memory>
#include <span>

#include "sim/import/inventory/inventory.h"
#include "sim/import/options.h"
#include "sim/input/document/source.h"

namespace fleetsim::import {

/// Returns the evaluator's reply, which is a plan with a few more keys. `earlier` is null, another
/// folder or a state. Throws InputError.
input::Node evaluate_folder(const input::SourceText& folder, const input::SourceText* earlier,
                            std::span<const Provider* const> providers,
                            const ImportOptions& options);

/// Takes in what a reply has beyond a plan.
void read_evaluation(const input::Node& reply, Infrastructure& infrastructure);
/// The same for one side of an entry of its `resource_changes`. Returns null if that side is not
/// written in a folder.
std::shared_ptr<const SourceDetails> read_source_details(const input::Node& entry, bool is_before);

}  // namespace fleetsim::import
