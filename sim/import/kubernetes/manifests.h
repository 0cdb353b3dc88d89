#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/import/draft/draft_text.h"
#include "sim/input/loading/origins.h"

namespace fleetsim::import::kubernetes {

/// The part of a scenario that Kubernetes manifests amount to.
struct Manifests {
  /// An object with `workloads`, `daemon_sets` or both.
  input::Node sections = input::Node::object();
  Remarks remarks;
  /// Where each field is written, by its path.
  std::vector<std::pair<std::string, SourcePlace>> places;
  std::vector<input::Diagnostic> warnings;
  std::vector<std::string> notes;
  /// The files that were read within folders, by their full paths.
  std::vector<std::string> files_read;
};

/// Reads files and folders together, since their objects select each other. Throws InputError, also
/// if they hold no workload.
Manifests read_manifests(std::span<const input::SourceText* const> sources);

}  // namespace fleetsim::import::kubernetes
