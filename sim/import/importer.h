#pragma once

#include "sim/import/options.h"
#include "sim/input/loading/importer.h"

namespace fleetsim {

/// Reads Terraform, OpenTofu, Pulumi and `aliyun` output, telling them apart by content.
class InfrastructureImporter final : public Importer {
 public:
  explicit InfrastructureImporter(ImportOptions options = {}, bool with_comments = true)
      : options_(std::move(options)), with_comments_(with_comments) {}

  bool recognises(const SourceText& source) const override;
  Import translate(std::span<const SourceText* const> sources) const override;

 private:
  ImportOptions options_;
  bool with_comments_;
};

}  // namespace fleetsim
