#include "sim/import/kubernetes/files/documents.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "sim/base/names.h"
#include "sim/base/text/shell_word.h"
#include "sim/import/kubernetes/files/yaml.h"
#include "sim/import/kubernetes/report.h"
#include "sim/input/document/json_text.h"
#include "sim/input/document/spelling.h"

namespace fleetsim::import::kubernetes {

using input::Node;

namespace {

/// `helm install --dry-run` and `helm get all` end with the chart's notes, which are free text.
std::size_t length_without_notes(std::string_view text) {
  return std::min(text.find("\nNOTES:", text.find("\nMANIFEST:")), text.size());
}

/// Where a file that cannot be parsed shows that it is a template. Braces alone do not, since
/// rendered files hold them too, as in the text of an alert.
std::optional<std::size_t> find_template_action(const input::SourceText& source, int failed_line) {
  const std::string_view text = source.text;
  for (std::size_t at = text.find("{{"); at != std::string_view::npos;) {
    const std::size_t end = std::min(text.find('\n', at), text.size());
    const auto is_used = [&](std::string_view word) {
      return text.substr(at, end - at).find(word) != std::string_view::npos;
    };
    if (std::ranges::any_of(words(".Values", ".Release", ".Chart", "include \""), is_used) ||
        source.lines.place_of(text, at).line == failed_line)
      return at;
    at = text.find("{{", end);
  }
  return std::nullopt;
}

std::string chart_of(const input::SourceText& source) {
  const std::filesystem::path file(source.name);
  std::error_code ignored;
  for (auto folder = file.parent_path();; folder = folder.parent_path()) {
    if (std::filesystem::exists(folder / "Chart.yaml", ignored))
      return folder.empty() ? "." : shell_quoted(folder.string());
    if (!folder.has_relative_path()) return "CHART";
  }
}

}  // namespace

void reject_template(const input::Span& place) {
  reject_at(place, "this is part of a Helm chart or another template, and has not been rendered",
            fmt::format("run `helm template RELEASE {} > app.yaml`, with `-f` for your values, and "
                        "give app.yaml",
                        chart_of(*place.source)));
}

std::vector<Node> read_documents(const input::SourceText& source, std::size_t& alias_values) {
  std::vector<input::Diagnostic> json_errors;
  const std::string_view start = input::trim(source.text);
  if (start.starts_with('{') || start.starts_with('[') || start.starts_with('/')) {
    try {
      // Repeated keys are reported later, and only in the parts that are read.
      input::Diagnostics ignored;
      std::vector<Node> documents;
      documents.push_back(input::parse_json(source, ignored));
      return documents;
    } catch (const input::InputError& failure) {
      // It may yet be YAML in flow style, or several JSON objects in a row.
      json_errors = failure.errors();
    }
  }
  try {
    return parse_yaml(source, length_without_notes(source.text), alias_values);
  } catch (const input::InputError& failure) {
    if (const auto action = find_template_action(source, failure.errors()[0].line))
      reject_template({&source, static_cast<std::uint32_t>(*action)});
    if (json_errors.empty() || !source.name.ends_with(".json")) throw;
    json_errors.resize(1);
    json_errors[0].excerpt.clear();
    throw input::InputError(std::move(json_errors));
  }
}

}  // namespace fleetsim::import::kubernetes
