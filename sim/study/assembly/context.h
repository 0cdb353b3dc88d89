#pragma once

#include <atomic>
#include <set>
#include <string>
#include <vector>

#include "sim/input/loading/loader.h"
#include "sim/study/assembly/listener.h"
#include "sim/study/runner/result.h"
#include "sim/study/runner/runner.h"

namespace fleetsim::study {

/// It points at the warning's place if that is known, and else at `file` as a whole.
input::Diagnostic diagnostic_for(const Warning& warning, const std::string& file);

/// What one study works with: where its inputs come from, who hears of it, and how it may run.
/// The loader may serve many studies in turn, and so keep the files that it has read.
class StudyContext {
 public:
  struct Options {
    int threads = 1;
    /// Makes every warning an error, unless the scenario allows it.
    bool strict = false;
    /// Once this is set, the study returns what is finished or, if nothing is, throws Interrupted.
    const std::atomic<bool>* stop = nullptr;
  };

  StudyContext(input::Loader& loader, StudyListener& listener, const Options& options)
      : loader_(loader), listener_(listener), options_(options) {}

  input::Loader& loader() const { return loader_; }
  bool is_strict() const { return options_.strict; }

  void note(const std::string& text);
  /// Each of `Loader::notes` that is new.
  void pass_on_loader_notes();
  /// Throws InputError if the study is strict and there are any.
  void warn(std::vector<input::Diagnostic> warnings);
  /// The same for a scenario's warnings that have no place in a file, but for those that it allows.
  void warn_about(const Subject& subject, std::span<const Warning> warnings);
  /// The same for the warnings that came up while running, as the others were given on loading.
  void warn_about_runs(const Result& result);
  void skip_variant(const std::string& label, const input::InputError& error);
  void reject_file(const input::InputError& error);

  /// Tells the listener that loading is over. Call it once, before the first run.
  void announce_ready();
  /// For a runner that reports its progress to the listener.
  Runner::Options runner_options() const;

 private:
  /// The variants of a scenario mostly share their warnings and notes.
  bool is_new(std::string message) { return sent_.insert(std::move(message)).second; }

  input::Loader& loader_;
  StudyListener& listener_;
  Options options_;
  std::set<std::string> sent_;
};

}  // namespace fleetsim::study
