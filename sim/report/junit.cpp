// JUnit XML, with a case for each expectation. It has no times, so that equal runs give equal
// bytes.
#include <fmt/core.h>

#include <set>

#include "sim/base/text/controls.h"
#include "sim/report/reports.h"
#include "sim/report/wording/phrases.h"

namespace fleetsim {
namespace {

std::string character_reference(char32_t letter) {
  return fmt::format("&#{};", std::uint32_t{letter});
}

std::string escape_xml(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    const bool is_markup = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
    safe += is_markup ? character_reference(static_cast<char32_t>(letter)) : std::string(1, letter);
  }
  return replace_controls(safe, [](char32_t letter) {
    return letter == '\t' || letter == '\n' ? character_reference(letter) : "?";
  });
}

class SuiteWriter {
 public:
  explicit SuiteWriter(const std::string& file, const std::string& case_name = "") : file_(file) {
    // Jenkins shows what comes before the last dot as a package.
    for (const std::string& path : {file, case_name}) {
      const std::string stem = path.ends_with(".json") ? path.substr(0, path.size() - 5) : path;
      if (!stem.empty())
        class_name_ += (class_name_.empty() ? "" : ".") +
                       stem.substr(std::min(stem.size(), stem.find_first_not_of("./")));
    }
    std::ranges::replace(class_name_, '/', '.');
  }

  /// `problem` is "failure", "error", or empty for a pass.
  void add(const std::string& name, std::string_view problem = "", const std::string& message = "",
           const std::string& body = "") {
    // GitLab drops cases whose names repeat.
    std::string unique = escape_xml(name);
    for (int copy = 2; !names_.insert(unique).second; ++copy)
      unique = fmt::format("{} ({})", escape_xml(name), copy);
    cases_ += fmt::format(R"(    <testcase classname="{}" name="{}" file="{}")",
                          escape_xml(class_name_), unique, escape_xml(file_));
    cases_ += problem.empty()
                  ? "/>\n"
                  : fmt::format(">\n      <{0} message=\"{1}\">{2}</{0}>\n    </testcase>\n",
                                problem, escape_xml(message), escape_xml(body));
    ++problems_[problem];
  }

  std::string finish(const std::string& name) {
    return fmt::format(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n{}  </testsuite>\n",
        escape_xml(name), names_.size(), problems_["failure"], problems_["error"], cases_);
  }

 private:
  std::string file_;
  std::string class_name_;
  std::string cases_;
  std::set<std::string> names_;
  std::map<std::string_view, int> problems_;
};

std::string suite_of(const Result& result) {
  SuiteWriter writer(result.subject.file, result.subject.case_name);
  for (const auto& [refusal, run] : result.refusals) {
    if (!refusal.fails_run) continue;
    writer.add(fmt::format("{} ({}) is accepted", refusal.verb, refusal.path), "failure",
               describe(refusal), replay_command(result.subject, run));
  }
  for (std::size_t index = 0; index < result.expectations.size(); ++index) {
    const ExpectationInfo& expectation = result.subject.expectations[index];
    const std::string message =
        fmt::format("expected {}; {}", expectation.text, evidence_of(result, index));
    writer.add(expectation.name_or_text(), result.expectations[index].passed ? "" : "failure",
               message, message + "\n" + join(causes_of(result, index), "\n"));
  }
  return writer.finish(result.subject.name);
}

}  // namespace

std::string junit_xml(const Suite& suite) {
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
  for (const Result& result : suite.results) xml += suite_of(result);
  for (const Rejection& rejection : suite.rejected) {
    SuiteWriter writer(rejection.file);
    writer.add("is valid", "error", rejection.first_line(), rejection.message);
    xml += writer.finish(rejection.file);
  }
  return xml + "</testsuites>\n";
}

}  // namespace fleetsim
