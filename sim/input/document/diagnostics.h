#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <unordered_set>
#include <vector>

#include "sim/base/limits.h"
#include "sim/input/document/source.h"
#include "sim/model/warning.h"

namespace fleetsim::input {

/// One problem with the input. It owns all that it shows, so it outlives its source.
struct Diagnostic {
  std::optional<WarningCode> warning_code;  // None for an error.
  std::string path;
  std::string message;
  std::string help;

  std::string file;
  int line = 0;  // From 1; 0 when there is no place to point at.
  int column = 0;
  std::string excerpt;
  int mark_from = 0;
  int mark_length = 0;

  bool operator==(const Diagnostic&) const = default;
};

Diagnostic diagnostic_at(const Span& span, std::string message, std::string help);

/// Points the diagnostic at the place, if that has a file. It then quotes nothing.
void move_to(Diagnostic& diagnostic, const SourcePlace& place);

/// The place, the message, the marked line and the help, as a compiler prints them.
std::string render(const Diagnostic& diagnostic);
std::string render(const OverLimit& error);

/// Bad input: exit status 2.
class InputError : public std::runtime_error {
 public:
  explicit InputError(std::vector<Diagnostic> errors);
  /// For a problem that has no place in a file.
  InputError(std::string message, std::string help);
  const std::vector<Diagnostic>& errors() const { return errors_; }

 private:
  std::vector<Diagnostic> errors_;
};

/// Collects every problem, so that the user can fix them all in one go. At the hundredth error,
/// it stops and throws them all.
class Diagnostics {
 public:
  void error(const Span& span, std::string message, std::string help);
  void warn(WarningCode warning_code, const Span& span, std::string path, std::string message,
            std::string help);
  void add(const InputError& failure);

  bool has_errors() const { return !errors_.empty(); }
  /// Throws the errors, in the order of their places, if there are any.
  void stop_on_errors();
  const std::vector<Diagnostic>& warnings() const { return warnings_; }

 private:
  void add_error(Diagnostic error);

  std::vector<Diagnostic> errors_;
  std::vector<Diagnostic> warnings_;
  std::unordered_set<std::string> warned_;
};

[[noreturn]] void fail_at(const Span& span, std::string message, std::string help);

}  // namespace fleetsim::input
