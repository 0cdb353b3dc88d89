#include "sim/providers/alibaba/import/files/responses.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "sim/input/document/json_text.h"
#include "sim/providers/alibaba/import/kinds.h"

namespace fleetsim::alibaba {

using import::ResponseList;
using import::value_at;
using input::Node;

namespace {

constexpr std::string_view kTokenPagesHelp =
    "add `--pager` to the `aliyun` command, or give every page as a file";
constexpr std::string_view kUnjoinedPagesHelp =
    "give every page as a file; `--pager` cannot join these";

constexpr ResponseList numbered_list(std::string_view key, import::ResourceKind kind,
                                     std::string_view identity, std::string_view name = {}) {
  return {key, kind, identity, name, kNumberedPagesHelp};
}

constexpr std::array kResponseLists{
    numbered_list("ScalingGroups", import::kGroupKind, "ScalingGroupId", "ScalingGroupName"),
    numbered_list("ScalingConfigurations", kConfigurationKind, "ScalingConfigurationId",
                  "ScalingConfigurationName"),
    numbered_list("ScalingInstances", import::kInstanceKind, "InstanceId"),
    numbered_list("ScalingRules", import::kRuleKind, "ScalingRuleId", "ScalingRuleName"),
    numbered_list("AlarmList", import::kAlarmKind, "AlarmTaskId Name ScalingGroupId", "Name"),
    numbered_list("ScheduledTasks", import::kScheduleKind, "ScheduledTaskId", "ScheduledTaskName"),
    numbered_list("LifecycleHooks", import::kHookKind, "LifecycleHookId", "LifecycleHookName"),
    ResponseList{"InstanceRefreshTasks", import::kRefreshKind, "InstanceRefreshTaskId", "",
                 kTokenPagesHelp},
    numbered_list("ScalingActivities", import::kActivityKind, "ScalingActivityId"),
    numbered_list("VSwitches", import::kSubnetKind, "VSwitchId"),
    numbered_list("LaunchTemplateVersionSets", import::kTemplateKind,
                  "LaunchTemplateId VersionNumber", "LaunchTemplateName"),
    ResponseList{"SpotPrices", import::kSpotPriceKind, "InstanceType ZoneId Timestamp", "",
                 kUnjoinedPagesHelp},
    ResponseList{"InstanceTypes", import::kInstanceTypeKind, "InstanceTypeId", "", kTokenPagesHelp},
    ResponseList{"PriceInfo", import::kPriceKind, "", "", kUnjoinedPagesHelp},
    ResponseList{"Datapoints", import::kSampleKind, "instanceId scaling_group timestamp", "",
                 kUnjoinedPagesHelp},
};

/// A bare `--pager` stops after one numbered page and strips `TotalCount`, so the only sign of it
/// is a list as long as the default or the largest page. Instances are checked against their group
/// instead, and any stretch of the activities will do.
bool looks_like_one_page(const ResponseList& list, const Node& root, std::size_t length) {
  constexpr std::size_t kDefaultPage = 10;
  constexpr std::size_t kLargestPage = 50;
  return list.paging_help == kNumberedPagesHelp && list.kind != import::kInstanceKind &&
         list.kind != import::kActivityKind && !import::number_at(root, "TotalCount") &&
         (length == kDefaultPage || length == kLargestPage);
}

/// The API nests what Terraform writes flat.
void flatten_response(Node& values) {
  for (const auto& [nested, prefix] : {std::pair{"CapacityOptions", "CapacityOptions"},
                                       {"DesiredConfiguration", "DesiredConfiguration"},
                                       {"LaunchTemplateData", ""}}) {
    for (Node& child : import::take_at(values, nested).children) {
      const std::string name = prefix + child.key;
      values.put(name, std::move(child));
    }
  }
}

/// CloudMonitor's points are JSON within a string.
Node unpack_points(const std::string& file, const Node& points) {
  if (!points.is_text()) return points;
  const input::SourceText inner{.text = points.text};
  std::optional<Node> parsed =
      input::try_parse_json({&inner, 0, static_cast<std::uint32_t>(inner.text.size())});
  if (!parsed)
    import::reject_file(file, "`Datapoints` does not hold valid JSON", "export it again");
  return std::move(*parsed);
}

/// Makes each suspended process a resource, with the id that the Terraform provider gives it. That
/// way it reaches a group that Terraform describes, and a plan can end it.
void add_suspensions(const import::Resource& group, import::ResponseCollector& responses) {
  for (const Node& process : import::entries_at(group.values, "SuspendedProcesses")) {
    responses.add({.kind = kSuspensionKind,
                   .origin = import::Resource::Origin::kApi,
                   .file = group.file,
                   .address = group.address,
                   .id = group.id + ":" + process.text,
                   .values = input::object_of(
                       {{"scaling_group_id", Node::of(group.id)}, {"process", process}})});
  }
}

}  // namespace

bool is_aliyun_response_key(std::string_view key) {
  return key == "RequestId" || key == "Success" ||
         std::ranges::count(kResponseLists, key, &ResponseList::key) > 0;
}

void read_aliyun_response(const std::string& file, const Node& root,
                          import::ResponseCollector& responses) {
  const auto* list = std::ranges::find_if(
      kResponseLists, [&](const ResponseList& each) { return root.find(each.key) != nullptr; });
  const std::string code = import::text_at(root, "Code");
  if (import::is_zero(value_at(root, "Success")) || (!code.empty() && code != "200")) {
    import::reject_file(file,
                        fmt::format("this is the answer to a call that failed (code {})", code),
                        "fix the call, and export it again");
  }
  const std::string points = import::text_at(root, "Datapoints");
  if (root.find("Success") != nullptr &&
      (list == kResponseLists.end() || list->kind == import::kSampleKind) &&
      (import::is_unset(value_at(root, "Datapoints")) || points == "[]")) {
    responses.warn({.warning_code = WarningCode::kImportSkipped,
                    .message = "this response holds no samples",
                    .help = "check the call's metric, dimensions and times",
                    .file = file});
    return;
  }
  if (list == kResponseLists.end()) {
    input::Names known;
    for (const ResponseList& each : kResponseLists) known.push_back(each.key);
    import::reject_file(file, "this response holds nothing that can be imported",
                        "give one with " + input::list_names(known));
  }
  const Node body =
      list->kind == import::kSampleKind
          ? unpack_points(file, value_at(root, list->key))
          : value_at(root, list->kind == import::kPriceKind ? "PriceInfo.Price" : list->key);
  const std::span<const Node> entries = import::entries_of(body);
  if (looks_like_one_page(*list, root, entries.size())) {
    responses.warn(
        {.warning_code = WarningCode::kTruncatedPage,
         .message = fmt::format("these {} `{}` fill exactly one page, and have no `TotalCount`, so "
                                "there may be more",
                                entries.size(), list->key),
         .help = std::string(list->paging_help),
         .file = file});
  }
  const import::ResponsePage page{
      .entries = entries,
      .total = import::number_at(root, "TotalCount").value_or(0),
      .is_last = import::text_at(root, "NextToken").empty() &&
                 (import::number_at(root, "NextOffset").value_or(0) == 0 || entries.empty())};
  for (import::Resource& resource : responses.read_page(file, *list, page)) {
    if (root.find("Currency") != nullptr) resource.values.put("Currency", *root.find("Currency"));
    if (resource.values.find("Containers") != nullptr) resource.kind = kContainerConfigurationKind;
    flatten_response(resource.values);
    add_suspensions(resource, responses);
    responses.add(std::move(resource));
  }
}

}  // namespace fleetsim::alibaba
