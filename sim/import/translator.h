#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/import/file_outline.h"
#include "sim/import/inventory/resource_schema.h"
#include "sim/import/inventory/responses.h"

namespace fleetsim::import {

struct Translation;

/// A provider's own words, for the messages and the scenario that shared code writes.
struct ImportTerms {
  std::string_view vendor;
  /// The vendor's command-line program, and a command of it whose output can be imported.
  std::string_view cli;
  std::string_view cli_example;
  /// Completes "give ..." when the files hold no group.
  std::string_view files_with_groups;

  /// The calls whose responses a user may be asked to add.
  std::string_view groups_call;
  std::string_view instances_call;
  std::string_view template_versions_call;
  std::string_view samples_call;
  std::string_view price_call;

  /// The field of `cloud` that declares subnets.
  std::string_view subnets_field;
  /// A subnet whose id is not known is named with this word and a number.
  std::string_view subnet_stand_in;
};

struct FileRefusal {
  std::string message;
  std::string help;
};

/// Turns a provider's resources into a scenario. The importer calls these in the order given here.
class Translator {
 public:
  virtual ~Translator() = default;

  virtual const ImportTerms& terms() const = 0;
  virtual const ResourceSchema& schema() const = 0;

  /// Recognises the vendor's files that cannot be imported, so that they are refused by name.
  virtual std::optional<FileRefusal> refusal_of(const FileOutline& file) const = 0;
  /// Whether the file could be a response of the vendor's API.
  virtual bool is_response(const FileOutline& file) const = 0;
  virtual void read_response(const std::string& file, const input::Node& root,
                             ResponseCollector& responses) const = 0;

  /// Gives a resource that a plan creates or edits the values that the service holds after the
  /// apply, and leaves a caveat wherever those are not what its author wrote.
  virtual void apply_sent_values(Resource& resource) const = 0;

  /// The id of the group that a member belongs to. The member may name it by something else, or
  /// only through another resource. `translation.groups` are there, without their members.
  virtual std::string group_id_of(const Translation& translation, const Resource& member) const = 0;
  /// Fills in each of `translation.groups`, and the rest of the draft. It is called once for each
  /// side of a plan.
  virtual void translate(Translation& translation) const = 0;

  /// The warnings of the scenario's reader that are about the imported files themselves, so that a
  /// user who only imports them should see them too.
  virtual std::vector<WarningCode> advice_on_files() const { return {}; }
};

}  // namespace fleetsim::import
