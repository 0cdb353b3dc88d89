#include "sim/import/inventory/responses.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/document/json_text.h"

namespace fleetsim::import {

bool ResponseCollector::is_new(const std::string& file, std::string_view list,
                               const std::string& identity, const input::Node& entry) {
  const std::size_t hash = std::hash<std::string>()(input::to_json(entry));
  const auto [first, is_first] = imported_.emplace(std::string(list) + identity, hash);
  if (is_first || first->second == hash) return is_first;
  const auto is_told = [&](const input::Diagnostic& warning) { return warning.file == file; };
  if (std::ranges::none_of(inventory_.warnings, is_told)) {
    inventory_.warnings.push_back(
        {.warning_code = WarningCode::kImportSkipped,
         .message = fmt::format("`{}` has {} again with other values, and only the first counts",
                                list, input::trim(identity)),
         .help = "give the responses of one moment, and import each metric on its own",
         .file = file});
  }
  return false;
}

std::vector<Resource> ResponseCollector::read_page(const std::string& file,
                                                   const ResponseList& list,
                                                   const ResponsePage& page) {
  // The pages of one call share their total; a call for another group most likely has another.
  Listing& listing = listings_[fmt::format("{} {}", list.key, page.total)];
  listing.file = file;
  listing.total = page.total;
  listing.help = list.paging_help;
  listing.has_last_page = listing.has_last_page || page.is_last;
  const std::vector<std::string_view> fields = input::split(list.identity, ' ');
  std::vector<Resource> resources;
  for (const input::Node& entry : page.entries) {
    if (!entry.is_object()) {
      reject_file(file, fmt::format("`{}` must be a list of objects", list.key),
                  "give the CLI's output as it is, without --output or a query");
    }
    std::string identity;
    for (const std::string_view field : fields) identity += text_at(entry, field) + " ";
    if (input::trim(identity).empty()) identity = fmt::format("{} {}", file, listing.seen.size());
    listing.seen.insert(identity);
    if (!is_new(file, list.key, identity, entry)) continue;
    Resource resource{.kind = list.kind,
                      .origin = Resource::Origin::kApi,
                      .file = file,
                      .type = std::string(list.key),
                      .name = text_at(entry, list.name),
                      .id = text_at(entry, fields[0]),
                      .values = entry};
    if (resource.name.empty()) resource.name = resource.id;
    if (resource.id.empty()) resource.id = resource.name;
    resource.address = resource.id.empty() ? resource.type : resource.id;
    resources.push_back(std::move(resource));
  }
  return resources;
}

Inventory ResponseCollector::finish() {
  for (const auto& [name, listing] : listings_) {
    const std::string_view key = input::split(name, ' ')[0];
    const bool is_short = static_cast<double>(listing.seen.size()) < listing.total;
    if (!is_short && listing.has_last_page) continue;
    inventory_.warnings.push_back(
        {.warning_code = WarningCode::kTruncatedPage,
         .message = is_short ? fmt::format("only {} of {} `{}` are here", listing.seen.size(),
                                           listing.total, key)
                             : fmt::format("`{}` may go on in a further page", key),
         .help = std::string(listing.help),
         .file = listing.file});
  }
  return std::move(inventory_);
}

}  // namespace fleetsim::import
