#pragma once

// What the user must hear about the manifests. Nothing here quotes a line, since it may be a
// Secret's.

#include <map>
#include <string>
#include <vector>

#include "sim/input/document/diagnostics.h"

namespace fleetsim::import::kubernetes {

SourcePlace place_of(const input::Span& span);

[[noreturn]] void reject_at(const input::Span& place, std::string message, std::string help);

/// Gathers the warnings that differ only in what they are about.
class Report {
 public:
  /// `subject` names an object or a file. `path` is the field that ends the warning if it is set.
  void warn(WarningCode code, const input::Span& place, const std::string& subject,
            const std::string& message, std::string help, std::string path = {});
  /// Counts an object that has no bearing on the simulation.
  void pass_over(const std::string& kind) { ++passed_over_[kind]; }

  std::vector<input::Diagnostic> warnings() const;
  /// "ConfigMap (2), Service", or nothing.
  std::string kinds_passed_over() const;

 private:
  struct Gathered {
    input::Diagnostic first;
    std::vector<std::string> subjects;
  };

  std::vector<Gathered> gathered_;
  std::map<std::string, std::size_t> by_message_;
  std::map<std::string, int> passed_over_;
};

}  // namespace fleetsim::import::kubernetes
