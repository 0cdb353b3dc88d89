#include "sim/import/translator.h"

#include <algorithm>

#include "sim/import/translation/prices.h"
#include "sim/providers/aws/import/activities.h"
#include "sim/providers/aws/import/files/resource_types.h"
#include "sim/providers/aws/import/files/responses.h"
#include "sim/providers/aws/import/files/sent_values.h"
#include "sim/providers/aws/import/groups/groups.h"
#include "sim/providers/aws/parts.h"
#include "sim/providers/aws/prices/type_estimates.h"

namespace fleetsim::aws {
namespace {

constexpr import::ImportTerms kImportTerms{
    .vendor = "AWS",
    .cli = "aws",
    .cli_example = "aws autoscaling describe-...",
    .files_with_groups =
        "a file with an aws_autoscaling_group, or the output of `aws autoscaling "
        "describe-auto-scaling-groups`",
    .groups_call = "describe-auto-scaling-groups",
    .instances_call = "describe-auto-scaling-instances",
    .template_versions_call = "describe-launch-template-versions",
    .subnets_field = "subnets",
    .subnet_stand_in = "subnet",
};

/// The output of `describe-warm-pool` does not name its group, unless its user has added the name.
/// Returns nothing if it could be any of several.
std::string warm_pool_owner(const import::Translation& translation, const std::string& file) {
  const import::Resource* pool = translation.find(kWarmPoolKind, input::Node::of(file));
  if (pool == nullptr) return {};
  if (std::string named = import::text_at(pool->values, kGroupLink); !named.empty()) return named;
  std::vector<std::string> owners;
  for (const import::GroupDraft& group : translation.groups) {
    if (translation.groups.size() == 1 ||
        !import::is_unset(import::value_at(group.resource->values, "warm_pool")))
      owners.push_back(group.resource->id);
  }
  return owners.size() == 1 ? owners[0] : "";
}

class AwsTranslator final : public import::Translator {
 public:
  const import::ImportTerms& terms() const override { return kImportTerms; }
  const import::ResourceSchema& schema() const override { return resource_schema(); }

  std::optional<import::FileRefusal> refusal_of(const import::FileOutline& file) const override {
    // The version line is optional, so the types of the resources are looked for too.
    if (!file.has_section("AWSTemplateFormatVersion") &&
        !(file.has_section("Resources") && file.holds("AWS::")))
      return std::nullopt;
    return import::FileRefusal{"this is an AWS CloudFormation template, which cannot be imported",
                               "once the stack exists, give the output of `aws autoscaling "
                               "describe-auto-scaling-groups` and "
                               "`aws ec2 describe-launch-template-versions`; or write a scenario"};
  }

  bool is_response(const import::FileOutline& file) const override { return is_cli_output(file); }

  void read_response(const std::string& file, const input::Node& root,
                     import::ResponseCollector& responses) const override {
    read_cli_output(file, root, responses);
  }

  void apply_sent_values(import::Resource& resource) const override {
    settle_planned_values(resource);
  }

  std::string group_id_of(const import::Translation& translation,
                          const import::Resource& member) const override {
    const input::Node& link = import::value_at(member.values, kGroupLink);
    std::string name = import::id_in(link);
    if (name.empty()) return member.is_from_api() ? warm_pool_owner(translation, member.file) : "";
    if (translation.find(import::kGroupKind, link) != nullptr) return name;
    // A group that is yet to be made has its name already, but no id.
    const auto named =
        std::ranges::find(translation.groups, name, [](const import::GroupDraft& group) {
          return import::id_in(import::value_at(group.resource->values, "name"));
        });
    return named != translation.groups.end() ? named->resource->id : "";
  }

  void translate(import::Translation& translation) const override {
    translate_groups(translation);
    translate_activities(translation);
    constexpr double kAssumedVcpus = 2;
    for (const auto& [type, user] : translation.types) {
      if (!estimate_type(type)) import::assume_vcpus(translation.draft, *user, type, kAssumedVcpus);
    }
  }

  std::vector<WarningCode> advice_on_files() const override {
    return {WarningCode::kNoRefreshStarts, WarningCode::kRollbackRedeploys,
            WarningCode::kPartialRefresh};
  }
};

}  // namespace

const import::Translator& translator() {
  static const AwsTranslator part;
  return part;
}

}  // namespace fleetsim::aws
