#include "sim/study/assembly/context.h"

#include <fmt/core.h>

namespace fleetsim::study {

using input::Diagnostic;

Diagnostic diagnostic_for(const Warning& warning, const std::string& file) {
  const bool needs_path = !warning.path.empty() && warning.place.file.empty();
  Diagnostic diagnostic{.warning_code = warning.code,
                        .message = (needs_path ? warning.path + ": " : "") + warning.message,
                        .file = file};
  input::move_to(diagnostic, warning.place);
  return diagnostic;
}

void StudyContext::note(const std::string& text) {
  if (is_new(text)) listener_.on_note(text);
}

void StudyContext::pass_on_loader_notes() {
  for (const std::string& text : loader_.notes()) note(text);
}

void StudyContext::announce_ready() {
  pass_on_loader_notes();
  listener_.on_ready();
}

void StudyContext::warn(std::vector<Diagnostic> warnings) {
  if (options_.strict && !warnings.empty()) {
    for (Diagnostic& warning : warnings) {
      warning.message +=
          fmt::format(" [{}, an error under --strict]", name_of(present(warning.warning_code)));
      warning.warning_code.reset();
    }
    throw input::InputError(std::move(warnings));
  }
  for (const Diagnostic& warning : warnings) {
    if (is_new(input::render(warning))) listener_.on_warning(warning);
  }
}

void StudyContext::warn_about(const Subject& subject, std::span<const Warning> warnings) {
  std::vector<Diagnostic> diagnostics;
  for (const Warning& warning : warnings) {
    if (!subject.allows(warning.code)) diagnostics.push_back(diagnostic_for(warning, subject.file));
  }
  warn(std::move(diagnostics));
}

void StudyContext::warn_about_runs(const Result& result) {
  warn_about(result.subject, std::span(result.warnings).subspan(result.subject.warnings.size()));
}

void StudyContext::skip_variant(const std::string& label, const input::InputError& error) {
  if (is_new(label + ": " + error.errors()[0].message)) listener_.on_skipped_variant(label, error);
}

void StudyContext::reject_file(const input::InputError& error) {
  if (is_new(error.what())) listener_.on_rejected_file(error);
}

Runner::Options StudyContext::runner_options() const {
  return {.threads = options_.threads,
          .run = {.stop = options_.stop},
          .progress = [&listener = listener_](std::size_t done, std::size_t count) {
            listener.on_progress(done, count);
          }};
}

}  // namespace fleetsim::study
