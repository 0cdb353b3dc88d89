#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/import/draft/draft_text.h"
#include "sim/import/inventory/resource_schema.h"
#include "sim/import/kubernetes/manifests.h"
#include "sim/input/loading/origins.h"
#include "sim/input/schema/shape.h"

namespace fleetsim::import {

/// A scenario document in the making, with what must be said about it. Paths are those of `--set`.
class Draft {
 public:
  explicit Draft(const ResourceSchema& schema) : schema_(schema) {}

  input::Node& root() { return root_; }
  input::Node& cloud() { return section(root_, "cloud"); }

  /// Puts a comment above the field.
  void remark(const std::string& path, const std::string& text);
  /// Adds a warning, and puts its message above the field as a comment.
  void warn(WarningCode warning_code, const Resource& resource, const std::string& path,
            const std::string& message, std::string help);
  /// Warns of a value that the files do not give. `example` is JSON that could override it.
  void guess(const Resource& resource, const std::string& path, const std::string& message,
             std::string_view example);
  /// Warns of a resource that is left out altogether.
  void skip(const Resource& resource, const std::string& why, std::string help);
  /// Counts something towards the one list of what is not simulated.
  void pass_over(const std::string& name, int times = 1) { passed_over_[name] += times; }

  /// The resource's simulated arguments, as `record` spells them, without those that are unset or
  /// at their default. `handled` are left to the caller.
  input::Node arguments(const Resource& resource, const input::Record& record,
                        const std::string& path, const input::Names& handled = {});

  void add_manifests(const kubernetes::Manifests& manifests);

  /// Ends the draft. `file` is where the list of what was passed over points.
  std::vector<input::Diagnostic> finish(const std::string& file);
  std::string print(bool with_comments) const;
  const input::Origins& origins() const { return origins_; }

 private:
  class Copier;

  void note_origins(const SourceDetails& source, const std::string& path);

  const ResourceSchema& schema_;
  input::Node root_ = input::Node::object();
  Remarks remarks_;
  input::Origins origins_;
  std::vector<input::Diagnostic> warnings_;
  std::map<std::string, int> passed_over_;
  /// Looking a spelling up is slow, and a large state repeats the same few.
  std::map<std::pair<const input::Record*, std::string>, const input::Field*> fields_;
};

/// The record of the objects under a field, be it one object, a list or a map.
const input::Record& record_under(const input::Record& record, std::string_view field);

/// "it is sensitive", "it is known only after apply" or "the file does not give it".
std::string_view why_missing(const input::Node& value);

}  // namespace fleetsim::import
