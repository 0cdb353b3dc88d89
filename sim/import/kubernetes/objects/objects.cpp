#include "sim/import/kubernetes/objects/objects.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "sim/base/text/shell_word.h"
#include "sim/import/kubernetes/files/documents.h"
#include "sim/import/kubernetes/objects/other_kinds.h"

namespace fleetsim::import::kubernetes {

using input::Node;

namespace {

/// Nothing that a kustomization does is applied. That is an error where it may change a figure.
void check_kustomization(const Node& document, Report& report) {
  const input::SourceText& source = *document.span.source;
  const std::string help =
      fmt::format("run `kustomize build {} > app.yaml`, and give app.yaml",
                  shell_quoted(source.folder.empty() ? std::string(".") : source.folder));
  for (const Node& part : document.children) {
    if (!part.children.empty() && (part.key.starts_with("patches") ||
                                   is_any_of(part.key, "replicas", "components", "helmCharts",
                                             "replacements", "transformers")))
      reject_at(part.key_span, fmt::format("only Kustomize can apply `{}`", part.key), help);
  }
  report.warn(WarningCode::kImportSkipped, document.span, source.name,
              "a kustomization is not applied; the files given are read as they stand", help);
}

bool is_helm_test(const Object& object) {
  return object["metadata"]["annotations"]["helm.sh/hook"].text().find("test") != std::string::npos;
}

/// Without `---` between them, two objects are one mapping, and the first would be lost.
void require_one_object(const Node& document) {
  bool has_kind = false;
  for (const Node& member : document.children) {
    if (member.key == "kind" && std::exchange(has_kind, true))
      reject_at(member.key_span, "this document has a second `kind`",
                "put a line of `---` between two objects");
  }
}

void read_name(Object& object) {
  const Field metadata = object["metadata"];
  object.name = (object.is_read ? metadata["name"].required() : metadata["name"]).text();
  if (object.name.empty()) object.name = metadata["generateName"].text();
  const std::string stated = metadata["namespace"].text();
  if (!is_any_of(object.kind, "Namespace", "PriorityClass", "RuntimeClass"))
    object.in_namespace = stated.empty() ? "default" : stated;
  object.title = is_any_of(object.in_namespace, "", "default")
                     ? fmt::format("{} {}", object.kind, object.name)
                     : fmt::format("{} {}/{}", object.kind, stated, object.name);
  if (!object.is_read) return;
  metadata.with_keys(
      "name namespace labels annotations generateName uid resourceVersion generation selfLink "
      "creationTimestamp deletionTimestamp deletionGracePeriodSeconds ownerReferences finalizers "
      "managedFields clusterName");
  // `helm install --dry-run` prints `MANIFEST:` right after its last hook.
  object.field().with_keys(
      object.kind == "PriorityClass"
          ? "apiVersion kind metadata value globalDefault description preemptionPolicy MANIFEST"
      : object.kind == "RuntimeClass"
          ? "apiVersion kind metadata handler overhead scheduling MANIFEST"
          : "apiVersion kind metadata spec status MANIFEST");
}

}  // namespace

void Objects::add_file(const input::SourceText& source) {
  const std::filesystem::path path(source.name);
  if (path.filename() == "Chart.yaml") reject_template({&source});
  for (Node& document : read_documents(source, alias_values_)) {
    // A file of this name need not say its kind, but rendered output may be saved under any name.
    if (path.stem() == "kustomization" && document.is_object() &&
        document.find("kind") == nullptr) {
      check_kustomization(document, report_);
    } else {
      add_document(std::move(document), nullptr);
    }
  }
}

void Objects::add_document(Node document, const Object* list) {
  if (document.is_list()) {
    for (Node& item : document.children) add_document(std::move(item), list);
    return;
  }
  // The API leaves the kind out of the items of a list such as a DeploymentList.
  const bool takes_kind = list != nullptr && list->kind != "List" && document.is_object() &&
                          document.find("kind") == nullptr;
  if (!takes_kind && document.find("kind") == nullptr && document.find("apiVersion") == nullptr) {
    report_.warn(WarningCode::kImportSkipped, document.span, document.span.source->name,
                 "text that is no Kubernetes object is left out",
                 "an object has an `apiVersion` and a `kind`; a scenario is written as JSON");
    return;
  }
  require_one_object(document);
  Object object{.title = "this document", .root = std::move(document), .report = &report_};
  object.kind = takes_kind ? list->kind.substr(0, list->kind.rfind("List"))
                           : object["kind"].required().text();
  object.api_version = takes_kind ? list->api_version : object["apiVersion"].text();
  object.title = object.kind;
  if (object.api_version.starts_with("kustomize.config.") ||
      (object.kind == "Kustomization" && object.api_version.empty())) {
    check_kustomization(object.root, report_);
    return;
  }
  if (Node* items = object.root.find("items"); items != nullptr && object.kind.ends_with("List")) {
    if (const Field more = object["metadata"]["continue"]; !more.is_empty())
      report_.warn(WarningCode::kTruncatedPage, more.place(), object.kind,
                   "this is one page of a longer list", "export it with `kubectl get`");
    object.field().with_keys("apiVersion kind metadata items");
    for (Node& item : items->children) add_document(std::move(item), &object);
    return;
  }
  object.is_read = is_kind_read(object.kind, object.api_version);
  if (!object.is_read && !may_bear_on_pods(object)) {
    report_.pass_over(object.kind);
  } else if (is_helm_test(object)) {
    report_.pass_over("Helm test");
  } else {
    keep(std::move(object));
  }
}

void Objects::keep(Object object) {
  read_name(object);
  Object*& earlier = by_name_[{object.kind, object.in_namespace, object.name}];
  if (earlier == nullptr || !earlier->is_read || !object.is_read) {
    Object& kept = objects_.emplace_back(std::move(object));
    if (earlier == nullptr || kept.is_read) earlier = &kept;
    return;
  }
  object.field().guess("given more than once; the last counts, and nothing is merged",
                       "give each object once; for an overlay, give what `kustomize build` prints");
  *earlier = std::move(object);
}

std::vector<const Object*> Objects::of_kind(std::string_view kind) const {
  std::vector<const Object*> found;
  for (const Object& object : objects_) {
    if (object.is_read && object.kind == kind) found.push_back(&object);
  }
  return found;
}

const Object* Objects::find(const std::string& kind, const std::string& in_namespace,
                            const std::string& name) const {
  const auto found = by_name_.find({kind, in_namespace, name});
  return found != by_name_.end() ? found->second : nullptr;
}

}  // namespace fleetsim::import::kubernetes
