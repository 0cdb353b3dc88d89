#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "sim/import/kubernetes/manifests.h"
#include "sim/input/document/json_text.h"
#include "sim/input/document/spelling.h"

namespace fleetsim::import::kubernetes {

inline constexpr std::string_view kOneContainer =
    "containers: [{name: app, resources: {requests: {cpu: 500m, memory: 1Gi}}}]";

/// One document. `metadata` and `rest` are members of a mapping in flow style.
inline std::string document(std::string_view api_version, std::string_view kind,
                            std::string_view metadata, std::string_view rest) {
  return fmt::format("---\n{{apiVersion: {}, kind: {}, metadata: {{{}}}, {}}}\n", api_version, kind,
                     metadata, rest);
}

struct WorkloadText {
  std::string_view name = "web";
  std::string_view kind = "Deployment";
  std::string_view in_namespace = "default";
  /// More labels of its pods, beside `app: NAME`.
  std::string_view labels;
  std::string_view annotations;
  std::string_view spec;
  std::string_view containers = kOneContainer;
  std::string_view pod;
};

inline std::string workload(const WorkloadText& text = {}) {
  return document(
      "apps/v1", text.kind, fmt::format("name: {}, namespace: {}", text.name, text.in_namespace),
      fmt::format("spec: {{template: {{metadata: {{labels: {{app: {}, {}}}, annotations: {{{}}}}}, "
                  "spec: {{{}, {}}}}}, {}}}",
                  text.name, text.labels, text.annotations, text.containers, text.pod, text.spec));
}

/// What a file of manifests comes to.
class Reading {
 public:
  explicit Reading(std::string text) {
    const input::SourceText source{.name = "app.yaml", .text = std::move(text)};
    manifests = read_manifests(std::array{&source});
  }

  /// A workload's field as JSON with single quotes, or nothing if it is absent.
  std::string operator[](std::string_view path) const {
    return at("workloads." + std::string(path));
  }

  std::string at(std::string_view path) const {
    const input::Node* node = &manifests.sections;
    for (const std::string_view key : input::split(path, '.')) {
      node = node->find(key);
      if (node == nullptr) return "";
    }
    std::string json = input::to_json(*node);
    std::ranges::replace(json, '"', '\'');
    return json;
  }

  std::string warnings() const {
    std::string text;
    for (const input::Diagnostic& warning : manifests.warnings) text += input::render(warning);
    return text;
  }

  Manifests manifests;
};

/// The errors as they are printed, or nothing if the file is accepted.
inline std::string refusal(std::string text) {
  try {
    const Reading accepted(std::move(text));
    return "";
  } catch (const input::InputError& failure) {
    return failure.what();
  }
}

}  // namespace fleetsim::import::kubernetes
