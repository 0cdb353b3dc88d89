#include "sim/import/kubernetes/manifests.h"

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "sim/import/inventory/values.h"
#include "sim/import/kubernetes/files/folder.h"
#include "sim/import/kubernetes/objects/other_kinds.h"
#include "sim/import/kubernetes/workloads/workloads.h"

namespace fleetsim::import::kubernetes {

using input::Node;
using input::SourceText;

namespace {

/// Each file once, though it may be named by itself and by its folder. `opened` keeps the texts.
std::vector<const SourceText*> files_among(std::span<const SourceText* const> sources,
                                           std::deque<SourceText>& opened,
                                           std::vector<std::string>& full_paths) {
  std::vector<const SourceText*> files;
  std::set<std::string> seen;
  const auto add = [&](const SourceText& file) {
    std::error_code failed;
    const std::string path = std::filesystem::canonical(file.name, failed).string();
    if (!failed && !seen.insert(path).second) return;
    files.push_back(&file);
    if (!failed) full_paths.push_back(path);
  };
  for (const SourceText* source : sources) {
    if (!source->is_folder) {
      add(*source);
      continue;
    }
    std::size_t next = opened.size();
    read_folder(source->name, opened);
    for (; next < opened.size(); ++next) add(opened[next]);
  }
  return files;
}

/// Takes the spans off the values, since those would outlive the files that they point into.
void take_places(Node& node, const std::string& path, Manifests& manifests) {
  if (node.span.source != nullptr)
    manifests.places.emplace_back(path, place_of(std::exchange(node.span, {})));
  std::size_t index = 0;
  for (Node& child : node.children) {
    take_places(
        child,
        node.is_list() ? fmt::format("{}[{}]", path, index++) : input::path_to(path, child.key),
        manifests);
  }
}

[[noreturn]] void reject_without_workloads(const std::string& file, const Report& report) {
  std::vector<input::Diagnostic> errors = report.warnings();
  const std::string kinds = report.kinds_passed_over();
  errors.push_back({.message = "there is no Deployment, StatefulSet or DaemonSet here" +
                               (kinds.empty() ? "" : "; the kinds found are " + kinds),
                    .help = "give their manifests too, or the output of `kubectl get "
                            "deploy,sts,ds,pdb,hpa,pvc,priorityclass -A -o yaml`",
                    .file = file});
  throw input::InputError(std::move(errors));
}

}  // namespace

Manifests read_manifests(std::span<const SourceText* const> sources) {
  Manifests manifests;
  std::deque<SourceText> opened;
  Report report;
  Objects objects(report);
  for (const SourceText* file : files_among(sources, opened, manifests.files_read))
    objects.add_file(*file);
  std::vector<WorkloadDraft> workloads = draft_workloads(objects);
  report_other_kinds(objects);
  if (workloads.empty()) reject_without_workloads(sources.front()->name, report);

  for (WorkloadDraft& workload : workloads) {
    for (const auto& [field, remark] : workload.remarks)
      manifests.remarks[workload.path(field)].push_back(remark);
    workload.fields.key = workload.name;
    take_places(workload.fields, input::path_to(std::string(workload.section()), workload.name),
                manifests);
    section(manifests.sections, workload.section()).children.push_back(std::move(workload.fields));
  }
  manifests.warnings = report.warnings();
  for (const input::Diagnostic& warning : manifests.warnings)
    manifests.remarks[""].push_back(warning.message);
  if (const std::string kinds = report.kinds_passed_over(); !kinds.empty()) {
    manifests.notes.push_back(
        fmt::format("other kinds in {}{} are not read: {}", sources.front()->name,
                    sources.size() > 1 ? " and the other manifests" : "", kinds));
    manifests.remarks[""].push_back("Other kinds, which are not read: " + kinds);
  }
  manifests.remarks["workloads"].emplace_back(
      "No manifest says how long a pod takes to start or to stop. `startup_time` is a lower bound, "
      "from the probes' initial delays, and the grace period an upper one.");
  return manifests;
}

}  // namespace fleetsim::import::kubernetes
