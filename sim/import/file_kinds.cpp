#include "sim/import/file_kinds.h"

#include <algorithm>

#include "sim/import/inventory/inventory.h"

namespace fleetsim {
namespace {

std::size_t closing_quote(std::string_view text, std::size_t opening) {
  std::size_t at = opening + 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2U : 1U;
  return std::min(at, text.size());
}

/// The keys of the outermost object; none if the text does not begin with one.
Names outer_keys(std::string_view text) {
  Names keys;
  std::string_view last_text;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (static_cast<unsigned char>(letter) <= ' ') continue;
    if (letter == '/') {
      const std::string_view end = text.substr(at, 2) == "/*" ? "*/" : "\n";
      at = std::min(text.find(end, at + 2), text.size()) + end.size() - 1;
    } else if (depth == 0 && (letter != '{' || !keys.empty())) {
      break;
    } else if (letter == '"') {
      const std::size_t opening = std::exchange(at, closing_quote(text, at));
      last_text = text.substr(opening + 1, at - opening - 1);
    } else if (letter == ':' && depth == 1) {
      keys.push_back(last_text);
    } else {
      depth += int{letter == '{' || letter == '['} - int{letter == '}' || letter == ']'};
    }
  }
  return keys;
}

/// The version line of both formats may be missing, but their resources' types tell them apart.
FileFormat format_of_stack_template(const SourceText& source) {
  if (source.text.find("ALIYUN::") != std::string::npos) return FileFormat::kRosTemplate;
  return source.text.find("AWS::") != std::string::npos ? FileFormat::kCloudFormation
                                                        : FileFormat::kOther;
}

FileFormat format_of_plain_text(const SourceText& source) {
  const auto has_line = [&](const Names& beginnings) {
    return std::ranges::any_of(beginnings, [&](std::string_view beginning) {
      return source.text.starts_with(beginning) ||
             source.text.find("\n" + std::string(beginning)) != std::string::npos;
    });
  };
  // JSON after a wrapper's own output. Its reader reports that without quoting it.
  if (source.text.find(R"("terraform_version")") != std::string::npos)
    return FileFormat::kTerraform;
  if (has_line({"Terraform will perform", "OpenTofu will perform", "Terraform used the selected",
                "OpenTofu used the selected"})) {
    return FileFormat::kTerraformText;
  }
  if (source.name.ends_with(".tf") || source.name.ends_with(".tofu") ||
      has_line({"resource \"", "module \"", "provider \"", "variable \"", "terraform {"})) {
    return FileFormat::kTerraformSource;
  }
  if (has_line({"ROSTemplateFormatVersion:"})) return FileFormat::kRosTemplate;
  if (has_line({"AWSTemplateFormatVersion:"})) return FileFormat::kCloudFormation;
  if (has_line({"Resources:"}) && source.text.find("::") != std::string::npos)
    return format_of_stack_template(source);
  if (has_line({"apiVersion:"})) return FileFormat::kKubernetes;
  return has_line({"runtime:"}) || source.text.find("@pulumi/") != std::string::npos
             ? FileFormat::kPulumiSource
             : FileFormat::kOther;
}

}  // namespace

FileFormat format_of(const SourceText& source) {
  const Names keys = outer_keys(source.text);
  if (keys.empty()) return format_of_plain_text(source);
  const auto has = [&](const Names& wanted) {
    return std::ranges::find_first_of(keys, wanted) != keys.end();
  };
  if (has({"groups", "cloud", "extends", "node_pools"})) return FileFormat::kOther;
  if (has({"encrypted_data"})) return FileFormat::kEncryptedState;
  if (has({"@level", "@module"})) return FileFormat::kTerraformLog;
  if (has({"format_version", "terraform_version", "lineage", "planned_values", "resource_changes"}))
    return FileFormat::kTerraform;
  if (has({"deployment", "checkpoint", "steps", "changeSummary", "diagnostics"}))
    return FileFormat::kPulumi;
  const auto holds = [&](std::string_view text) {
    return source.text.find(text) != std::string::npos;
  };
  if (has({"ROSTemplateFormatVersion"})) return FileFormat::kRosTemplate;
  if (has({"AWSTemplateFormatVersion"})) return FileFormat::kCloudFormation;
  if (has({"Resources"})) return format_of_stack_template(source);
  if (has({"contentVersion"})) return FileFormat::kAzureTemplate;
  if (has({"apiVersion"}) && has({"kind"})) return FileFormat::kKubernetes;
  if (has({"nodepools", "nodepool_info"}) && holds(R"("nodepool_info")"))
    return FileFormat::kAckResponse;
  if (has({"AutoScalingGroups", "LaunchTemplateVersions", "ScalingPolicies", "InstanceRefreshes",
           "ScheduledUpdateGroupActions", "MetricAlarms", "Subnets", "TargetGroups"}) ||
      (has({"LifecycleHooks"}) && holds(R"("AutoScalingGroupName")"))) {
    return FileFormat::kAwsResponse;
  }
  if (has({"resource", "terraform", "module"})) return FileFormat::kTerraformSource;
  if (has({"runtime"})) return FileFormat::kPulumiSource;
  return std::ranges::any_of(keys, ResponseReader::is_response_key) ? FileFormat::kApi
                                                                    : FileFormat::kOther;
}

void require_readable(const SourceText& source, FileFormat format) {
  constexpr const char* kShowPlan =
      "run `terraform plan -out=tfplan && terraform show -json tfplan > plan.json` (or the same "
      "with `tofu`), and give plan.json";
  constexpr const char* kWriteScenario =
      "only Alibaba Cloud's groups are simulated; describe this one in a scenario, as in "
      "docs/tutorial.md";
  switch (format) {
    case FileFormat::kRosTemplate:
      reject_file(source.name, "this is a ROS template, which cannot be imported",
                  "once the stack exists, give the output of `aliyun ess DescribeScalingGroups` "
                  "and `aliyun ess DescribeScalingConfigurations`; or write a scenario");
    case FileFormat::kCloudFormation:
      reject_file(source.name, "this is an AWS CloudFormation template, which cannot be imported",
                  kWriteScenario);
    case FileFormat::kAwsResponse:
      reject_file(source.name, "this is output of the AWS CLI, which cannot be imported",
                  kWriteScenario);
    case FileFormat::kAzureTemplate:
      reject_file(source.name,
                  "this is an Azure Resource Manager template, which cannot be imported",
                  kWriteScenario);
    case FileFormat::kAckResponse:
      reject_file(source.name, "this is a response of ACK's API, which cannot be imported",
                  "give the node pool's Terraform state, or describe it under `node_pools` in a "
                  "scenario");
    case FileFormat::kKubernetes:
      reject_file(source.name, "this is a Kubernetes manifest, which cannot be imported",
                  "describe its pods under `workloads` in a scenario");
    case FileFormat::kTerraformSource:
      reject_file(source.name, "this is Terraform source, whose values only Terraform can work out",
                  kShowPlan);
    case FileFormat::kTerraformLog:
      reject_file(source.name, "this is the log of `plan -json`, not the plan", kShowPlan);
    case FileFormat::kTerraformText:
      reject_file(source.name, "this is a plan as printed for people", kShowPlan);
    case FileFormat::kEncryptedState:
      reject_file(source.name, "this state or plan is encrypted",
                  "where its key is configured, run `tofu show -json > state.json` (for a plan, "
                  "`tofu show -json FILE`), and give the output");
    case FileFormat::kPulumiSource:
      reject_file(source.name, "this is a Pulumi program, whose values only Pulumi can work out",
                  "run `pulumi preview --json --show-sames > preview.json` or `pulumi stack export "
                  "> stack.json`, and give that file");
    case FileFormat::kOther:
      if (source.text.find_first_not_of(" \t\r\n") == std::string::npos)
        reject_file(source.name, "this file is empty",
                    "see whether the command that wrote it failed");
      reject_file(source.name, "this is no Terraform, Pulumi or `aliyun` output that can be read",
                  "give the JSON of `terraform show -json`, `pulumi stack export`, `pulumi preview "
                  "--json` or `aliyun ess Describe...`; a scenario needs no import");
    default:
      break;
  }
}

}  // namespace fleetsim
