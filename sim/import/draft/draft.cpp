#include "sim/import/draft/draft.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sim/base/text/shell_word.h"
#include "sim/model/spec/scenario_spec.h"

namespace fleetsim::import {

using input::Node;

void Draft::remark(const std::string& path, const std::string& text) {
  std::vector<std::string>& remarks = remarks_[path];
  if (std::ranges::count(remarks, text) == 0) remarks.push_back(text);
}

void Draft::warn(WarningCode warning_code, const Resource& resource, const std::string& path,
                 const std::string& message, std::string help) {
  if (!path.empty())
    remark(path, (warning_code == WarningCode::kImportGuess ? "Guess: " : "") + message);
  warnings_.push_back({.warning_code = warning_code,
                       .path = path,
                       .message = fmt::format("{}: {}", resource.address, message),
                       .help = std::move(help),
                       .file = resource.file});
  if (resource.source == nullptr) return;
  // The field's path ends in that of its argument, if it has one.
  std::string_view argument = path;
  const auto& places = resource.source->places;
  while (!argument.empty() && !places.contains(argument))
    argument.remove_prefix(std::min(argument.find('.'), argument.size() - 1) + 1);
  if (const auto place = places.find(argument); place != places.end())
    input::move_to(warnings_.back(), place->second);
}

void Draft::guess(const Resource& resource, const std::string& path, const std::string& message,
                  std::string_view example) {
  warn(WarningCode::kImportGuess, resource, path, message,
       "if that is wrong, change it with --set " +
           shell_quoted(fmt::format("{}={}", path, example)));
}

void Draft::note_origins(const SourceDetails& source, const std::string& path) {
  const auto path_of = [&](const std::string& argument) {
    return argument.empty() ? path : fmt::format("{}.{}", path, argument);
  };
  for (const auto& [argument, edit] : source.edits) {
    const auto written = source.places.find(argument);
    origins_.add(path_of(argument),
                 {written != source.places.end() ? written->second : edit, edit});
  }
  for (const auto& [argument, place] : source.places) origins_.add(path_of(argument), {place});
}

void Draft::skip(const Resource& resource, const std::string& why, std::string help) {
  remark("", fmt::format("Left out: {}, since {}", resource.address, why));
  warn(WarningCode::kImportSkipped, resource, "", "left out, since " + why, std::move(help));
}

void Draft::add_manifests(const kubernetes::Manifests& manifests) {
  std::ranges::copy(manifests.sections.children, std::back_inserter(root_.children));
  for (const auto& [path, remarks] : manifests.remarks)
    std::ranges::copy(remarks, std::back_inserter(remarks_[path]));
  for (const auto& [path, place] : manifests.places) origins_.add_with_indices(path, {place});
  std::ranges::copy(manifests.warnings, std::back_inserter(warnings_));
}

std::vector<input::Diagnostic> Draft::finish(const std::string& file) {
  std::vector<std::string> items;
  for (const auto& [name, times] : passed_over_)
    items.push_back(times > 1 ? fmt::format("{} ({})", name, times) : name);
  const std::string list = fmt::format("{}", fmt::join(items, ", "));
  if (!list.empty()) {
    remark("", "Not simulated: " + list);
    warnings_.push_back({.warning_code = WarningCode::kImportSkipped,
                         .message = "not simulated: " + list,
                         .help = "the results leave these out; a cost, such as that of disks, can "
                                 "go in the `extra_price` of what a group launches",
                         .file = file});
  }
  constexpr auto kOrder =
      words("provider", "start", "cloud", "launch_templates", "launch_configurations", "groups",
            "cluster", "autoscaler", "node_pools", "daemon_sets", "workloads", "timeline");
  std::ranges::stable_sort(root_.children, {}, [&](const Node& part) {
    return std::ranges::find(kOrder, part.key) - kOrder.begin();
  });
  return std::move(warnings_);
}

std::string Draft::print(bool with_comments) const {
  Node root = Node::object();
  root.put("version", Node::of(kFormatVersion));
  root.children.insert(root.children.end(), root_.children.begin(), root_.children.end());
  return print_draft(root, with_comments ? remarks_ : Remarks());
}

}  // namespace fleetsim::import
