#pragma once

// Every tool's files are read into these: resources that refer to each other by id.

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "sim/import/inventory/resource_kind.h"
#include "sim/import/inventory/values.h"
#include "sim/input/document/diagnostics.h"
#include "sim/model/spec/planned_change.h"

namespace fleetsim::import {

/// Something that the Terraform provider does to an argument, and that its author would not expect.
struct Caveat {
  std::string_view argument;
  std::string message;
  std::string help;
};

/// What only a folder of Terraform files tells about a resource. Each map is by an argument's path,
/// such as `launch_template.version`.
struct SourceDetails {
  /// The block itself is under the empty path.
  std::map<std::string, SourcePlace, std::less<>> places;
  /// The line that makes an argument differ from the earlier side, which may be in another file.
  std::map<std::string, SourcePlace, std::less<>> edits;
  /// The arguments under `ignore_changes`.
  std::vector<std::string> ignored;
};

/// The reader of Terraform files begins every id that it makes up with this.
inline constexpr std::string_view kStandInPrefix = "stand-in:";

struct Resource {
  enum class Origin : std::uint8_t {
    kToCreate,
    kExisting,  // It is as the tool stores it, so 0 and false may mean unset.
    kApi,
  };

  ResourceKind kind{};
  Origin origin{};
  std::string file;
  /// Its tool's name for its type. For a response, this is the key of the list that held it.
  std::string type;
  /// The name by which its tool refers to it, and by which messages do.
  std::string address;
  /// The module instance or parent, the name within it, and the `count` or `for_each` key.
  std::string scope;
  std::string name;
  std::string key;
  /// Until the id is known, the address stands in for it.
  std::string id;
  /// The id of the resource that this one replaces.
  std::string former_id;
  input::Node values;
  /// The arguments that the author wrote, where the file tells.
  std::vector<std::string> written;
  /// The same within the blocks of a Terraform plan, as paths such as `launch_template.version`. A
  /// plan does not tell what a `dynamic` block holds.
  std::vector<std::string> written_in_blocks;
  /// The arguments whose values differ between the two sides of an update. Both sides hold them.
  std::vector<std::string> edited;
  /// On the later side of an update, the values before it.
  std::shared_ptr<const input::Node> former;
  /// On the earlier side of a plan, whether a new resource takes its place.
  bool is_replaced = false;
  std::vector<Caveat> caveats;
  /// For each argument whose link had to be guessed, the message that says so.
  std::map<std::string, std::string, std::less<>> guessed_links;
  /// Null unless it is written in a folder of Terraform files.
  std::shared_ptr<const SourceDetails> source;

  bool is_from_api() const { return origin == Origin::kApi; }
  bool has_real_id() const {
    return (id != address && !id.starts_with(kStandInPrefix)) || is_from_api();
  }
  /// Whether it is known that an apply leaves the argument alone. A plan does not tell.
  bool is_ignored(std::string_view argument) const {
    return source != nullptr && is_among(argument, input::names_in(source->ignored));
  }
  bool is_new() const { return origin == Origin::kToCreate; }
  bool is_written(std::string_view argument) const {
    return is_among(argument, input::names_in(written));
  }
  /// Whether the file shows that the author has not written it. A state never does.
  bool is_omitted(std::string_view argument) const {
    return !written.empty() && !is_written(argument) &&
           !is_among(argument, input::names_in(edited));
  }
  /// Whether an update has just given it this value. It never has on a plan's earlier side.
  bool is_edited(std::string_view argument) const {
    return former != nullptr && is_among(argument, input::names_in(edited));
  }
  /// The values as they are before any update.
  const input::Node& former_values() const { return former != nullptr ? *former : values; }
};

struct Inventory {
  std::vector<Resource> resources;
  /// How many resources of each type were passed over.
  std::map<std::string, int> other_types;
  std::vector<input::Diagnostic> warnings;
};

/// All that a set of files describes, before and after any plan among them.
struct Infrastructure {
  Inventory after;
  /// This is empty unless there is a plan.
  Inventory before;
  /// Each `group` is the address of a group, a node pool or a refresh.
  std::vector<PlannedChange> changes;

  /// These come only from a folder of Terraform files; see `input::Import`.
  std::vector<std::string> secret_variables;
  std::vector<std::string> notes;
  std::vector<std::string> files_read;
};

/// A resource that holds only `values`, and that messages call by the name of `whole`.
Resource part_of(const Resource& whole, input::Node values);

/// Records what a plan does to a group, a node pool or a refresh. Other resources are ignored.
void note_change(Infrastructure& infrastructure, const Resource& resource,
                 PlannedChange::Kind action, std::string cause = {});
/// Compares a resource before and after a plan, and marks on both what is replaced or edited.
void link_sides(Resource& before, Resource& after);

/// Throws InputError about a whole file. It quotes nothing, since the file may hold secrets.
[[noreturn]] void reject_file(const std::string& file, std::string message, std::string help);

}  // namespace fleetsim::import
