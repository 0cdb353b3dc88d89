#pragma once

// What every format is read into: resources that refer to each other by id.

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "sim/import/inventory/values.h"
#include "sim/input/document/diagnostics.h"
#include "sim/model/spec/planned_change.h"

namespace fleetsim {

enum class ResourceKind : std::uint8_t {
  kVSwitch,
  kGroup,
  kConfiguration,
  kContainerConfiguration,
  kTemplate,
  kRule,
  kAlarm,
  kTask,
  kHook,
  kRefresh,
  kServerGroup,
  kSuspension,
  kPool,
  kAutoscaler,
  kCluster,
  // Only the API gives the rest.
  kInstance,
  kActivity,
  kSpotPrice,
  kInstanceType,
  kPrice,
  kSample,
};

/// Something that the provider does to an argument, and that its author would not expect.
struct Caveat {
  std::string_view argument;
  std::string message;
  std::string help;
};

struct Resource {
  enum class Origin : std::uint8_t {
    kToCreate,
    kExisting,  // As a provider stores it: 0 and false may mean unset.
    kApi,
  };

  ResourceKind kind{};
  Origin origin{};
  std::string file;
  /// As its tool names it.
  std::string address;
  /// The module instance or parent, the name within it, and the `count` or `for_each` key.
  std::string scope;
  std::string name;
  std::string key;
  /// The address stands in for an id that is not known yet.
  std::string id;
  /// The id of the resource that this one replaces.
  std::string former_id;
  Node values;
  /// The arguments that the author wrote, where the file tells.
  std::vector<std::string> written;
  /// The arguments whose values differ between the two sides of an update. Both sides hold them.
  std::vector<std::string> edited;
  /// On the later side of an update, the values before it.
  std::shared_ptr<const Node> former;
  /// On the earlier side of a plan, whether a new resource takes its place.
  bool is_replaced = false;
  std::vector<Caveat> caveats;
  /// Why a reference is only a guess, by argument.
  std::map<std::string, std::string, std::less<>> guessed_links;

  bool is_from_api() const { return origin == Origin::kApi; }
  bool has_real_id() const { return id != address || is_from_api(); }
  bool is_new() const { return origin == Origin::kToCreate; }
  bool is_written(std::string_view argument) const { return is_among(argument, names_in(written)); }
  /// Whether the file shows that the author has not written it. A state never does.
  bool is_omitted(std::string_view argument) const {
    return !written.empty() && !is_written(argument) && !is_among(argument, names_in(edited));
  }
  /// Whether an update has just given it this value. Always false on the earlier side of a plan.
  bool is_edited(std::string_view argument) const {
    return former != nullptr && is_among(argument, names_in(edited));
  }
  /// The values as they are before any update.
  const Node& former_values() const { return former != nullptr ? *former : values; }
};

struct Inventory {
  std::vector<Resource> resources;
  /// How many resources of each type were passed over.
  std::map<std::string, int> other_types;
  std::vector<Diagnostic> warnings;
};

/// All that some files say.
struct Findings {
  Inventory after;
  /// Empty unless there is a plan.
  Inventory before;
  /// Each `group` is the address of a group, a pool or a refresh.
  std::vector<PlannedChange> changes;
};

/// By a Terraform type without `alicloud_`, or by Pulumi's module and class joined with `_`.
std::optional<ResourceKind> kind_of_type(std::string_view type);

/// Keeps what is needed of a plan's step for `PlannedChange`; `action` is a create, a destroy or a
/// replacement.
void note_change(Findings& findings, const Resource& resource, PlannedChange::Kind action,
                 std::string cause = {});
/// Tells the two sides of a plan's step what is replaced or edited.
void link_sides(Resource& before, Resource& after);
/// Whether it is a refresh that is still replacing instances, or has no status to say otherwise.
bool is_open_refresh(const Resource& resource);
bool is_open_status(std::string_view status);
/// The id by which the API knows it. The provider puts the group's id before some.
std::string service_id(ResourceKind kind, const std::string& id);

/// An error about a whole file. It quotes nothing, since the file may hold secrets.
[[noreturn]] void reject_file(const std::string& file, std::string message, std::string help);

// The readers. Each takes the document apart as it goes, and says whether it was a plan.

bool read_terraform(const std::string& file, Node root, Findings& findings);
bool read_pulumi(const std::string& file, Node root, Findings& findings);

constexpr std::string_view kNumberedPagesHelp =
    "add `--pager NextToken=` to the `aliyun` command, since a bare `--pager` stops after one "
    "page; or give every page as a file";

/// The responses of the API. Pages of one list may be spread over several files.
class ResponseReader {
 public:
  static bool is_response_key(std::string_view key);

  void read(const std::string& file, const Node& root);
  Inventory finish();

 private:
  struct Listing {
    std::string file;
    std::set<std::string> seen;
    double total = 0;
    bool has_last_page = false;
    std::string_view help;
  };

  /// False for a repeat, as on two pages that overlap. One that differs draws a warning.
  bool is_new(const std::string& file, std::string_view list, const std::string& identity,
              const Node& entry);

  void add(Resource resource);

  Inventory inventory_;
  std::map<std::string, Listing> listings_;
  /// A hash of each entry's text, by what tells it apart.
  std::map<std::string, std::size_t> imported_;
};

}  // namespace fleetsim
