#include "sim/import/translator.h"

#include <algorithm>

#include "sim/providers/alibaba/import/files/resource_types.h"
#include "sim/providers/alibaba/import/files/responses.h"
#include "sim/providers/alibaba/import/files/sent_values.h"
#include "sim/providers/alibaba/import/groups/groups.h"
#include "sim/providers/alibaba/import/measurements/measurements.h"
#include "sim/providers/alibaba/parts.h"

namespace fleetsim::alibaba {
namespace {

constexpr import::ImportTerms kImportTerms{
    .vendor = "Alibaba Cloud",
    .cli = "aliyun",
    .cli_example = "aliyun ess Describe...",
    .files_with_groups =
        "a file with an alicloud_ess_scaling_group or an alicloud_cs_kubernetes_node_pool, or a "
        "DescribeScalingGroups response",
    .groups_call = "DescribeScalingGroups",
    .instances_call = "DescribeScalingInstances",
    .template_versions_call = "DescribeLaunchTemplateVersions",
    .samples_call = "DescribeMetricList",
    .price_call = "DescribePrice",
    .subnets_field = "vswitches",
    .subnet_stand_in = "vswitch",
};

class AlibabaTranslator final : public import::Translator {
 public:
  const import::ImportTerms& terms() const override { return kImportTerms; }
  const import::ResourceSchema& schema() const override { return alicloud_schema(); }

  std::optional<import::FileRefusal> refusal_of(const import::FileOutline& file) const override {
    // A template may lack its version line, but the types of its resources give it away.
    if (file.has_section("ROSTemplateFormatVersion") ||
        (file.has_section("Resources") && file.holds("ALIYUN::"))) {
      return import::FileRefusal{
          "this is a ROS template, which cannot be imported",
          "once the stack exists, give the output of `aliyun ess DescribeScalingGroups` "
          "and `aliyun ess DescribeScalingConfigurations`; or write a scenario"};
    }
    if (file.has_key({"nodepools", "nodepool_info"}) && file.holds(R"("nodepool_info")")) {
      return import::FileRefusal{
          "this is a response of ACK's API, which cannot be imported",
          "give the node pool's Terraform state, or describe it under `node_pools` in a scenario"};
    }
    return std::nullopt;
  }

  bool is_response(const import::FileOutline& file) const override {
    return std::ranges::any_of(file.keys(), is_aliyun_response_key);
  }

  void read_response(const std::string& file, const input::Node& root,
                     import::ResponseCollector& responses) const override {
    read_aliyun_response(file, root, responses);
  }

  void apply_sent_values(import::Resource& resource) const override {
    apply_terraform_provider_rules(resource);
  }

  std::string group_id_of(const import::Translation& translation,
                          const import::Resource& member) const override {
    // A scheduled task that runs a rule belongs to the rule's group.
    const import::Resource* rule =
        translation.find(import::kRuleKind, import::value_at(member.values, "scheduled_action"));
    return import::id_in(
        import::value_at((rule != nullptr ? *rule : member).values, "scaling_group_id"));
  }

  void translate(import::Translation& translation) const override {
    count_vswitch_addresses(translation);
    for (import::GroupDraft& group : translation.groups) {
      if (group.resource->kind == import::kNodePoolKind) {
        translate_node_pool(translation, group);
      } else {
        translate_group(translation, group);
      }
    }
    translate_cluster(translation);
    translate_calendar(translation);
    translate_samples(translation);
    translate_market(translation);
    translate_activities(translation);
  }
};

}  // namespace

const import::Translator& translator() {
  static const AlibabaTranslator part;
  return part;
}

}  // namespace fleetsim::alibaba
