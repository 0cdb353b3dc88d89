// What the `aliyun` CLI prints, in either version of the Auto Scaling API.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "sim/import/inventory/inventory.h"
#include "sim/input/document/json_text.h"

namespace fleetsim {
namespace {

/// How the CLI gets the whole of a list.
enum class Paging : std::uint8_t { kNumbered, kToken, kByHand };

struct ResponseList {
  std::string_view key;
  ResourceKind kind;
  /// The fields that tell entries apart, with spaces between; the first is the id.
  std::string_view identity;
  std::string_view name = {};
  Paging paging = Paging::kNumbered;
};

constexpr std::array kResponseLists{
    ResponseList{"ScalingGroups", ResourceKind::kGroup, "ScalingGroupId", "ScalingGroupName"},
    ResponseList{"ScalingConfigurations", ResourceKind::kConfiguration, "ScalingConfigurationId",
                 "ScalingConfigurationName"},
    ResponseList{"ScalingInstances", ResourceKind::kInstance, "InstanceId"},
    ResponseList{"ScalingRules", ResourceKind::kRule, "ScalingRuleId", "ScalingRuleName"},
    ResponseList{"AlarmList", ResourceKind::kAlarm, "AlarmTaskId Name ScalingGroupId", "Name"},
    ResponseList{"ScheduledTasks", ResourceKind::kTask, "ScheduledTaskId", "ScheduledTaskName"},
    ResponseList{"LifecycleHooks", ResourceKind::kHook, "LifecycleHookId", "LifecycleHookName"},
    ResponseList{"InstanceRefreshTasks", ResourceKind::kRefresh, "InstanceRefreshTaskId", "",
                 Paging::kToken},
    ResponseList{"ScalingActivities", ResourceKind::kActivity, "ScalingActivityId"},
    ResponseList{"VSwitches", ResourceKind::kVSwitch, "VSwitchId"},
    ResponseList{"LaunchTemplateVersionSets", ResourceKind::kTemplate,
                 "LaunchTemplateId VersionNumber", "LaunchTemplateName"},
    ResponseList{"SpotPrices", ResourceKind::kSpotPrice, "InstanceType ZoneId Timestamp", "",
                 Paging::kByHand},
    ResponseList{"InstanceTypes", ResourceKind::kInstanceType, "InstanceTypeId", "",
                 Paging::kToken},
    ResponseList{"PriceInfo", ResourceKind::kPrice, "", "", Paging::kByHand},
    ResponseList{"Datapoints", ResourceKind::kSample, "instanceId scaling_group timestamp", "",
                 Paging::kByHand},
};

std::string_view help_with(Paging paging) {
  if (paging == Paging::kByHand) return "give every page as a file; `--pager` cannot join these";
  return paging == Paging::kToken
             ? "add `--pager` to the `aliyun` command, or give every page as a file"
             : kNumberedPagesHelp;
}

/// A bare `--pager` stops after one numbered page and strips `TotalCount`, so the only sign of it
/// is a list as long as the default or the largest page. Instances are checked against their group
/// instead, and any stretch of the activities will do.
bool looks_like_one_page(const ResponseList& list, const Node& root, std::size_t length) {
  constexpr std::size_t kDefaultPage = 10;
  constexpr std::size_t kLargestPage = 50;
  return list.paging == Paging::kNumbered && list.kind != ResourceKind::kInstance &&
         list.kind != ResourceKind::kActivity && !number_at(root, "TotalCount") &&
         (length == kDefaultPage || length == kLargestPage);
}

/// The API nests what Terraform writes flat.
void flatten_response(Node& values) {
  for (const auto& [nested, prefix] : {std::pair{"CapacityOptions", "CapacityOptions"},
                                       {"DesiredConfiguration", "DesiredConfiguration"},
                                       {"LaunchTemplateData", ""}}) {
    for (Node& child : take_at(values, nested).children) {
      const std::string name = prefix + child.key;
      values.put(name, std::move(child));
    }
  }
}

/// CloudMonitor's points are JSON within a string.
Node unpack_points(const std::string& file, const Node& points) {
  if (!points.is_text()) return points;
  const SourceText inner{.text = points.text};
  std::optional<Node> parsed =
      try_parse_json({&inner, 0, static_cast<std::uint32_t>(inner.text.size())});
  if (!parsed) reject_file(file, "`Datapoints` does not hold valid JSON", "export it again");
  return std::move(*parsed);
}

}  // namespace

bool ResponseReader::is_response_key(std::string_view key) {
  return key == "RequestId" || key == "Success" ||
         std::ranges::count(kResponseLists, key, &ResponseList::key) > 0;
}

bool ResponseReader::is_new(const std::string& file, std::string_view list,
                            const std::string& identity, const Node& entry) {
  const std::size_t hash = std::hash<std::string>()(to_json(entry));
  const auto [first, is_first] = imported_.emplace(std::string(list) + identity, hash);
  if (is_first || first->second == hash) return is_first;
  const auto is_told = [&](const Diagnostic& warning) { return warning.file == file; };
  if (std::ranges::none_of(inventory_.warnings, is_told)) {
    inventory_.warnings.push_back(
        {.warning_code = WarningCode::kImportSkipped,
         .message = fmt::format("`{}` has {} again with other values, and only the first counts",
                                list, trim(identity)),
         .help = "give the responses of one moment, and import each metric on its own",
         .file = file});
  }
  return false;
}

void ResponseReader::read(const std::string& file, const Node& root) {
  const auto* list = std::ranges::find_if(
      kResponseLists, [&](const ResponseList& each) { return root.find(each.key) != nullptr; });
  const std::string code = text_at(root, "Code");
  if (is_zero(value_at(root, "Success")) || (!code.empty() && code != "200")) {
    reject_file(file, fmt::format("this is the answer to a call that failed (code {})", code),
                "fix the call, and export it again");
  }
  const std::string points = text_at(root, "Datapoints");
  if (root.find("Success") != nullptr &&
      (list == kResponseLists.end() || list->kind == ResourceKind::kSample) &&
      (is_unset(value_at(root, "Datapoints")) || points == "[]")) {
    inventory_.warnings.push_back({.warning_code = WarningCode::kImportSkipped,
                                   .message = "this response holds no samples",
                                   .help = "check the call's metric, dimensions and times",
                                   .file = file});
    return;
  }
  if (list == kResponseLists.end()) {
    Names known;
    for (const ResponseList& each : kResponseLists) known.push_back(each.key);
    reject_file(file, "this response holds nothing that can be imported",
                "give one with " + list_names(known));
  }
  const Node body =
      list->kind == ResourceKind::kSample
          ? unpack_points(file, value_at(root, list->key))
          : value_at(root, list->kind == ResourceKind::kPrice ? "PriceInfo.Price" : list->key);
  const std::span<const Node> entries = entries_of(body);
  // The pages of one call share their total; a call for another group most likely has another.
  const double total = number_at(root, "TotalCount").value_or(0);
  Listing& listing = listings_[fmt::format("{} {}", list->key, total)];
  listing.file = file;
  listing.total = total;
  listing.help = help_with(list->paging);
  if (looks_like_one_page(*list, root, entries.size())) {
    inventory_.warnings.push_back(
        {.warning_code = WarningCode::kTruncatedPage,
         .message = fmt::format("these {} `{}` fill exactly one page, and have no `TotalCount`, so "
                                "there may be more",
                                entries.size(), list->key),
         .help = std::string(listing.help),
         .file = file});
  }
  listing.has_last_page = listing.has_last_page ||
                          (text_at(root, "NextToken").empty() &&
                           (number_at(root, "NextOffset").value_or(0) == 0 || entries.empty()));
  const std::vector<std::string_view> fields = split(list->identity, ' ');
  for (const Node& entry : entries) {
    if (!entry.is_object()) {
      reject_file(file, fmt::format("`{}` must be a list of objects", list->key),
                  "give the CLI's output as it is, without --output or a query");
    }
    std::string identity;
    for (const std::string_view field : fields) identity += text_at(entry, field) + " ";
    if (trim(identity).empty()) identity = fmt::format("{} {}", file, listing.seen.size());
    listing.seen.insert(identity);
    if (!is_new(file, list->key, identity, entry)) continue;
    Resource resource{.kind = list->kind,
                      .origin = Resource::Origin::kApi,
                      .file = file,
                      .name = text_at(entry, list->name),
                      .id = text_at(entry, fields[0]),
                      .values = entry};
    if (resource.name.empty()) resource.name = resource.id;
    if (resource.id.empty()) resource.id = resource.name;
    resource.address = resource.id.empty() ? std::string(list->key) : resource.id;
    if (root.find("Currency") != nullptr) resource.values.put("Currency", *root.find("Currency"));
    if (entry.find("Containers") != nullptr) resource.kind = ResourceKind::kContainerConfiguration;
    flatten_response(resource.values);
    add(std::move(resource));
  }
}

void ResponseReader::add(Resource resource) {
  // As resources of their own, under the provider's ids, suspensions reach a group that Terraform
  // describes, and a plan can end them.
  for (const Node& process : entries_at(resource.values, "SuspendedProcesses")) {
    inventory_.resources.push_back(
        {.kind = ResourceKind::kSuspension,
         .origin = Resource::Origin::kApi,
         .file = resource.file,
         .address = resource.address,
         .id = resource.id + ":" + process.text,
         .values = object_of({{"scaling_group_id", Node::of(resource.id)}, {"process", process}})});
  }
  inventory_.resources.push_back(std::move(resource));
}

Inventory ResponseReader::finish() {
  for (const auto& [name, listing] : listings_) {
    const std::string_view key = split(name, ' ')[0];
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

}  // namespace fleetsim
