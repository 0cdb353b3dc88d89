#pragma once

#include "sim/import/options.h"
#include "sim/input/loading/importer.h"
#include "sim/model/provider.h"

namespace fleetsim::import {

/// Reads Terraform files, Kubernetes manifests, and the output of Terraform, OpenTofu, Pulumi and
/// the vendors' command-line programs. It tells the files apart by their content, and has the
/// provider that they describe translate them.
class InfrastructureImporter final : public input::Importer {
 public:
  /// The first of `providers` is the default one. The list must outlive the importer.
  explicit InfrastructureImporter(std::span<const Provider* const> providers,
                                  ImportOptions options = {}, bool with_comments = true)
      : providers_(providers), options_(std::move(options)), with_comments_(with_comments) {}

  bool recognises(const input::SourceText& source) const override;
  bool holds_manifests(const input::SourceText& source) const override;
  bool can_apply(const input::SourceText& source, const input::SourceText& earlier) const override;
  input::Import translate(std::span<const input::SourceText* const> sources,
                          const input::SourceText* earlier) const override;

 private:
  std::span<const Provider* const> providers_;
  ImportOptions options_;
  bool with_comments_;
};

}  // namespace fleetsim::import
