#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "sim/import/inventory/inventory.h"

namespace fleetsim::import {

/// A list of resources in the responses of an API.
struct ResponseList {
  std::string_view key;
  ResourceKind kind;
  /// The fields that tell entries apart, with spaces between. The first is the id.
  std::string_view identity;
  /// The field that holds an entry's name, if it has one.
  std::string_view name;
  /// How to get every page of the list.
  std::string_view paging_help;
};

struct ResponsePage {
  std::span<const input::Node> entries;
  /// The length of the whole list, or 0 if the response does not say.
  double total = 0;
  bool is_last = true;
};

/// Joins the pages of an API's lists, which may be spread over several files and may overlap.
class ResponseCollector {
 public:
  /// Returns the entries that no earlier page had, for the provider to adjust and then `add`.
  std::vector<Resource> read_page(const std::string& file, const ResponseList& list,
                                  const ResponsePage& page);
  void add(Resource resource) { inventory_.resources.push_back(std::move(resource)); }
  void warn(input::Diagnostic warning) { inventory_.warnings.push_back(std::move(warning)); }

  /// Returns all that was added, with a warning for each list that is not whole.
  Inventory finish();

 private:
  /// What has been read of the answer to one call.
  struct Listing {
    std::string file;
    std::set<std::string> seen;
    double total = 0;
    bool has_last_page = false;
    std::string_view help;
  };

  /// Returns false for an entry that was read before, and warns if its values differ this time.
  bool is_new(const std::string& file, std::string_view list, const std::string& identity,
              const input::Node& entry);

  Inventory inventory_;
  std::map<std::string, Listing> listings_;
  /// A hash of each entry's text, by the entry's list and identity.
  std::map<std::string, std::size_t> imported_;
};

}  // namespace fleetsim::import
