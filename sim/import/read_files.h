#pragma once

#include <set>
#include <span>
#include <string>

#include "sim/import/inventory/inventory.h"
#include "sim/import/options.h"
#include "sim/model/provider.h"

namespace fleetsim::import {

struct ImportedFiles {
  /// The provider whose groups or responses the files hold, or else the default one.
  const Provider& provider;
  Infrastructure infrastructure;
  /// Every type of resource in the Terraform and Pulumi files, whether or not it was read.
  std::set<std::string> types;
};

/// Reads the files together, since they refer to each other by id. A folder among them is
/// applied to `earlier`, unless that is null. Throws InputError.
ImportedFiles read_importable_files(std::span<const input::SourceText* const> sources,
                                    const input::SourceText* earlier,
                                    std::span<const Provider* const> providers,
                                    const ImportOptions& options);

}  // namespace fleetsim::import
