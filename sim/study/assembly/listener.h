#pragma once

#include <cstddef>
#include <string>

#include "sim/input/document/diagnostics.h"

namespace fleetsim::study {

/// Receives what a study has to say while it works. The library prints nothing itself. Every call
/// comes on the caller's thread, and the same text is never sent twice. An exception that is thrown
/// from here ends the study. Texts may quote the user's input, control characters and all.
class StudyListener {
 public:
  virtual ~StudyListener() = default;

  /// Something worth knowing that is not a warning, so `strict` does not make it an error.
  virtual void on_note(const std::string& /*text*/) {}
  virtual void on_warning(const input::Diagnostic& /*warning*/) {}
  /// A point of a grid is invalid, and the study goes on without it.
  virtual void on_skipped_variant(const std::string& /*label*/,
                                  const input::InputError& /*error*/) {}
  /// A file of a suite is invalid, and the study goes on without it.
  virtual void on_rejected_file(const input::InputError& /*error*/) {}
  /// The inputs are loaded and the runs are about to start. A caller opens its outputs here, so
  /// that it learns of one that cannot be written before the long wait rather than after it.
  virtual void on_ready() {}
  /// `done` equals `count` when a phase of the work ends; another phase may follow.
  virtual void on_progress(std::size_t /*done*/, std::size_t /*count*/) {}
};

}  // namespace fleetsim::study
