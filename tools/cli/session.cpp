#include "tools/cli/session.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "sim/api/providers.h"
#include "sim/base/text/text.h"
#include "sim/import/importer.h"

namespace fleetsim {
namespace {

constexpr std::chrono::milliseconds kProgressPeriod{200};

}  // namespace

void print_error(std::string_view text) {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

Session::Session(Options parsed, const Policies& policies)
    : options(std::move(parsed)),
      loader(providers(), policies, std::make_unique<InfrastructureImporter>(providers())),
      next_progress_(std::chrono::steady_clock::now() + kProgressPeriod) {}

Style Session::style() const {
  if (options.format == "markdown") return Style::kMarkdown;
  const char* no_colour = std::getenv("NO_COLOR");
  const bool suits = isatty(STDOUT_FILENO) != 0 && (no_colour == nullptr || *no_colour == '\0');
  return options.colour == "always" || (options.colour == "auto" && suits) ? Style::kColour
                                                                           : Style::kPlain;
}

RunOptions Session::run_options() const { return {.stop = &SignalGuard::interrupted()}; }

Runner Session::make_runner(bool with_hindsight) {
  signals_.catch_interrupts();
  Runner::Options runner{
      .threads = options.threads, .shard = options.shard.value_or(Shard{}), .run = run_options()};
  runner.run.with_hindsight = with_hindsight;
  if (isatty(STDERR_FILENO) != 0)
    runner.progress = [this](std::size_t done, std::size_t count) { show_progress(done, count); };
  return Runner(runner);
}

void Session::show_progress(std::size_t done, std::size_t count) {
  constexpr std::size_t kWidth = 30;
  if (done == count) {
    if (std::exchange(shows_progress_, false)) print_error("\r\x1b[K");
  } else if (const auto now = std::chrono::steady_clock::now(); now >= next_progress_) {
    next_progress_ = now + kProgressPeriod;
    shows_progress_ = true;
    print_error(fmt::format("\r[{:{}}] {} of {} runs; Ctrl-C shows what is done\x1b[K",
                            std::string(kWidth * done / count, '#'), kWidth, done, count));
  }
}

void Session::tell(const std::string& text) {
  if (told_.insert(text).second) print_error(text);
}

void Session::warn(std::vector<Diagnostic> warnings) {
  if (options.strict && !warnings.empty()) {
    for (Diagnostic& warning : warnings) {
      warning.message +=
          fmt::format(" [{}, an error under --strict]", name_of(present(warning.warning_code)));
      warning.warning_code.reset();
    }
    throw InputError(std::move(warnings));
  }
  for (const Diagnostic& warning : warnings) tell(render(warning));
}

void Session::warn_about(const Result& result) {
  std::vector<Diagnostic> warnings;
  const std::size_t told = options.command == "merge" ? 0 : result.subject.warnings.size();
  for (const Warning& warning : std::span(result.warnings).subspan(told)) {
    if (result.subject.allows(warning.code)) continue;
    warnings.push_back({.warning_code = warning.code,
                        .message = warning.path + ": " + warning.message,
                        .file = result.subject.file});
  }
  warn(std::move(warnings));
}

OutputFile* Session::open(const std::string& name) {
  if (name.empty()) return nullptr;
  std::error_code ignored;
  const std::string identity =
      is_standard_output(name)
          ? "-"
          : std::filesystem::weakly_canonical(std::filesystem::absolute(name, ignored), ignored)
                .string();
  std::vector<std::string> inputs = loader.paths();
  inputs.insert(inputs.end(), options.paths.begin(), options.paths.end());
  for (const std::string& input : inputs) {
    if (name != "-" && std::filesystem::equivalent(input, name, ignored))
      throw InputError(name + " is an input, and would be overwritten",
                       "give the output another name");
  }
  if (!outputs_.insert(identity).second && name != "/dev/null")
    throw InputError("two outputs would go to " + name, "give each its own file");
  signals_.catch_interrupts();  // Or one would leave the draft behind.
  return &files_.emplace_back(name);
}

void Session::discard(const OutputFile* file) {
  files_.remove_if([&](const OutputFile& each) { return &each == file; });
}

void Session::write_html(OutputFile* file, const std::function<std::string()>& make) {
  if (file == nullptr) return;
  try {
    if (SignalGuard::interrupted()) throw Interrupted();
    file->write(make());
  } catch (const Interrupted&) {
    discard(file);
    tell(printable(fmt::format("note: interrupted, so {} is not written", options.html_file)) +
         "\n");
  }
}

void Session::print(const std::string& report) {
  // Standard output holds one thing only.
  if (outputs_.contains("-")) {
    print_error(report);
    return;
  }
  OutputFile out("-");
  out.write(report);
  out.commit();
}

void Session::publish(const std::string& report) {
  for (OutputFile& file : files_) file.flush();
  print(report);
  for (OutputFile& file : files_) file.commit();
}

}  // namespace fleetsim
