// JUnit XML, with a case for each expectation. It has no times, so that equal runs give equal
// bytes.
#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "sim/base/text/controls.h"
#include "sim/report/reports.h"
#include "sim/report/wording/phrases.h"

namespace fleetsim::report {
namespace {

/// XML cannot hold most control characters, even as character references.
std::string without_controls(std::string_view text) {
  return replace_controls(text, [](char32_t letter) {
    return std::string(1, letter == '\t' || letter == '\n' ? static_cast<char>(letter) : '?');
  });
}

void add_attribute(pugi::xml_node element, const char* name, std::string_view value) {
  element.append_attribute(name) = without_controls(value).c_str();
}

/// Adds one `testsuite` element, and keeps its counts up to date as cases are added to it.
class SuiteWriter {
 public:
  SuiteWriter(pugi::xml_node suites, const std::string& name, const std::string& file,
              const std::string& case_name = "")
      : suite_(suites.append_child("testsuite")), file_(file) {
    add_attribute(suite_, "name", name);
    for (const char* count : {"tests", "failures", "errors"}) suite_.append_attribute(count) = 0;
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
  void add(const std::string& name, const std::string& problem = "",
           const std::string& message = "", const std::string& body = "") {
    // GitLab drops cases whose names repeat.
    std::string unique = without_controls(name);
    for (int copy = 2; !names_.insert(unique).second; ++copy)
      unique = fmt::format("{} ({})", without_controls(name), copy);
    pugi::xml_node test_case = suite_.append_child("testcase");
    add_attribute(test_case, "classname", class_name_);
    add_attribute(test_case, "name", unique);
    add_attribute(test_case, "file", file_);
    increment("tests");
    if (problem.empty()) return;
    pugi::xml_node details = test_case.append_child(problem.c_str());
    add_attribute(details, "message", message);
    details.text() = without_controls(body).c_str();
    increment(problem + "s");
  }

 private:
  void increment(const std::string& name) {
    pugi::xml_attribute count = suite_.attribute(name.c_str());
    count = count.as_int() + 1;
  }

  pugi::xml_node suite_;
  std::string file_;
  std::string class_name_;
  std::set<std::string> names_;
};

void add_suite(pugi::xml_node suites, const study::Result& result) {
  SuiteWriter writer(suites, result.subject.name, result.subject.file, result.subject.case_name);
  for (const auto& [refusal, run] : result.refusals) {
    if (!refusal.fails_run) continue;
    writer.add(fmt::format("{} ({}) is accepted", refusal.verb, refusal.path), "failure",
               describe(refusal), replay_command(result.subject, run));
  }
  for (std::size_t index = 0; index < result.expectations.size(); ++index) {
    const study::ExpectationInfo& expectation = result.subject.expectations[index];
    const std::string message =
        fmt::format("expected {}; {}", expectation.text, evidence_of(result, index));
    writer.add(expectation.name_or_text(), result.expectations[index].passed ? "" : "failure",
               message, message + "\n" + join(causes_of(result, index), "\n"));
  }
}

}  // namespace

std::string junit_xml(const study::Suite& suite) {
  pugi::xml_document document;
  pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  add_attribute(declaration, "version", "1.0");
  add_attribute(declaration, "encoding", "UTF-8");
  const pugi::xml_node suites = document.append_child("testsuites");
  for (const study::Result& result : suite.results) add_suite(suites, result);
  for (const study::Rejection& rejection : suite.rejected) {
    SuiteWriter(suites, rejection.file, rejection.file)
        .add("is valid", "error", rejection.first_line(), rejection.message);
  }
  std::ostringstream xml;
  document.save(xml, "  ");
  return xml.str();
}

}  // namespace fleetsim::report
