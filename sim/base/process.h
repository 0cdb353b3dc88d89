#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace fleetsim::inline base {

struct ProgramResult {
  /// What it printed on standard output. Its standard error is this program's.
  std::string output;
  bool succeeded = false;
};

/// Runs a program without arguments, and waits for it. It must read all of `input` before it prints
/// much. A name without a slash is looked for on the PATH. Returns nothing if it cannot be started.
std::optional<ProgramResult> run_program(const std::string& program, std::string_view input);

}  // namespace fleetsim::inline base
