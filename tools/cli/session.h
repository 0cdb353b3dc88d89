#pragma once

#include <chrono>
#include <list>
#include <set>
#include <span>
#include <string>

#include "sim/input/loading/loader.h"
#include "sim/report/text/page.h"
#include "sim/study/runner/result.h"
#include "tools/cli/options.h"
#include "tools/cli/output_file.h"
#include "tools/cli/signal_guard.h"

namespace fleetsim {

/// What one command has to work with: its options, its inputs, its outputs and the terminal.
class Session {
 public:
  Session(Options parsed, const Policies& policies);

  bool wants_json() const { return options.format == "json"; }
  Style style() const;

  /// From here on, Ctrl-C ends the runs rather than the program.
  Runner make_runner(bool with_hindsight = false);
  RunOptions run_options() const;

  /// Says each text once, on standard error.
  void tell(const std::string& text);
  /// Prints warnings or, under `--strict`, throws them.
  void warn(std::vector<Diagnostic> warnings);
  /// The same for the warnings that came up while running and, after a merge, for all.
  void warn_about(const Result& result);

  /// Null for an empty name. Call after loading, so that an input is never overwritten.
  OutputFile* open(const std::string& name);
  /// Leaves what is under that name as it was. Null does nothing.
  void discard(const OutputFile* file);
  /// Fills the file, if there is one. Ctrl-C, before or meanwhile, leaves the old one as it was.
  void write_html(OutputFile* file, const std::function<std::string()>& make);
  /// Prints the report, and puts the opened files in place.
  void publish(const std::string& report);
  /// Prints the report only.
  void print(const std::string& report);

  const Options options;
  Loader loader;

 private:
  void show_progress(std::size_t done, std::size_t count);

  SignalGuard signals_;
  std::set<std::string> told_;
  std::set<std::string> outputs_;
  std::list<OutputFile> files_;
  std::chrono::steady_clock::time_point next_progress_;
  bool shows_progress_ = false;
};

void print_error(std::string_view text);

}  // namespace fleetsim
