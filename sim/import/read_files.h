#pragma once

#include <set>
#include <span>
#include <string>

#include "sim/import/inventory/inventory.h"
#include "sim/model/provider.h"

namespace fleetsim::import {

struct ImportedFiles {
  /// The provider whose groups or responses the files hold, or else the default one.
  const Provider& provider;
  Infrastructure infrastructure;
  /// Every type of resource in the Terraform and Pulumi files, whether or not it was read.
  std::set<std::string> types;
};

/// Reads the files together, since they refer to each other by id. With `wanted`, only that
/// provider's resources are read. Throws InputError.
ImportedFiles read_importable_files(std::span<const input::SourceText* const> sources,
                                    std::span<const Provider* const> providers,
                                    const Provider* wanted);

}  // namespace fleetsim::import
