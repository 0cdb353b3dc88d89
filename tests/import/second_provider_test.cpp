// The shared importer must serve a provider that supplies nothing but its own tables and rules.

#include <gtest/gtest.h>

#include <array>

#include "sim/api/providers.h"
#include "sim/import/importer.h"
#include "sim/import/translation/subnets.h"
#include "sim/import/translator.h"
#include "sim/input/document/json_text.h"

namespace fleetsim {

using import::Resource;
using import::text_at;
using input::Node;

namespace {

const import::ResourceSchema kAcmeSchema{
    .package = "acme",
    .types = {{"scale_set", import::kGroupKind},
              {"network", import::kSubnetKind},
              {"blueprint", import::kTemplateKind},
              {"policy", import::kRuleKind}},
    .group_argument = "set_id",
    .links = {{"set_id", import::kGroupKind},
              {"networks", import::kSubnetKind, true},
              {"launch.blueprint_id", import::kTemplateKind}},
    .name_arguments = {"title"},
    .zone_arguments = {"site"},
    .service_id = [](const Resource& resource) { return resource.id; },
    .linked_id = [](std::string link) { return link; },
    .outlives_deletion = [](const Resource&) { return false; },
    .is_changed_by_service = [](std::string_view) { return false; },
};

constexpr import::ImportTerms kAcmeTerms{.vendor = "Acme",
                                         .cli = "acme",
                                         .files_with_groups = "an acme_scale_set",
                                         .subnets_field = "networks"};

/// An invented vendor that shares no name with a real one. It writes down what the shared code has
/// found out about each group.
class AcmeTranslator final : public import::Translator {
 public:
  const import::ImportTerms& terms() const override { return kAcmeTerms; }
  const import::ResourceSchema& schema() const override { return kAcmeSchema; }
  std::optional<import::FileRefusal> refusal_of(
      const import::FileOutline& /*file*/) const override {
    return std::nullopt;
  }
  bool is_response(const import::FileOutline& file) const override {
    return file.has_key({"ScaleSets", "LifecycleHooks"});
  }
  void read_response(const std::string& file, const Node& root,
                     import::ResponseCollector& responses) const override {
    const import::ResponseList list{
        .key = "ScaleSets", .kind = import::kGroupKind, .identity = "SetId"};
    for (Resource& resource : responses.read_page(file, list, {import::entries_at(root, list.key)}))
      responses.add(std::move(resource));
  }
  void apply_sent_values(Resource& /*resource*/) const override {}
  std::string group_id_of(const import::Translation& /*translation*/,
                          const Resource& member) const override {
    return text_at(member.values, "set_id");
  }
  void translate(import::Translation& translation) const override {
    for (import::GroupDraft& group : translation.groups) {
      const Node& values = group.resource->values;
      group.node.put("networks", import::declare_subnets(translation, group,
                                                         import::entries_at(values, "networks")));
      if (const Node* link = import::find_argument(values, "launch.blueprint_id"))
        group.node.put("blueprint",
                       Node::of(present(translation.find(import::kTemplateKind, *link)).name));
      for (const Resource* rule : group.members_of(import::kRuleKind))
        import::append_to(group.node, "rules", Node::of(rule->name));
    }
  }
};

class SecondTranslator : public testing::Test {
 protected:
  Node imported(const std::vector<std::string>& texts) const {
    std::vector<input::SourceText> files;
    for (const std::string& text : texts) files.push_back({.name = "file.json", .text = text});
    std::vector<const input::SourceText*> sources;
    for (const input::SourceText& file : files) sources.push_back(&file);
    const std::array both{&first_, &acme_};
    const input::Import import = import::InfrastructureImporter(both).translate(sources, nullptr);
    input::Diagnostics diagnostics;
    return input::parse_json(import.after.source, diagnostics);
  }

  std::string refusal(const std::vector<std::string>& texts) const {
    try {
      imported(texts);
    } catch (const input::InputError& failure) {
      return failure.errors().back().message + "\n" + failure.errors().back().help;
    }
    return "nothing was refused";
  }

 private:
  const AcmeTranslator translator_{};
  const Provider& first_ = *api::providers().front();
  const Provider acme_{.name = "acme",
                       .assumptions = first_.assumptions,
                       .controllers = first_.controllers,
                       .citations = first_.citations,
                       .kubernetes = first_.kubernetes,
                       .pool_managers = first_.pool_managers,
                       .format = first_.format,
                       .translator = translator_,
                       .drill_advisor = first_.drill_advisor};
};

constexpr const char* kAcmePlan = R"({"format_version": "1.2",
  "resource_changes": [
    {"type": "acme_network", "name": "a",
     "change": {"actions": ["create"], "after": {"site": "north"}}},
    {"type": "acme_blueprint", "name": "decoy", "change": {"actions": ["create"], "after": {}}},
    {"type": "acme_blueprint", "name": "app", "change": {"actions": ["create"], "after": {}}},
    {"type": "acme_policy", "name": "cpu",
     "change": {"actions": ["create"], "after": {}, "after_unknown": {"set_id": true}}},
    {"type": "acme_scale_set", "name": "this",
     "change": {"actions": ["create"], "after": {"title": "web", "launch": [{}]},
                "after_unknown": {"networks": true, "launch": [{"blueprint_id": true}]}}}],
  "configuration": {"root_module": {"resources": [
    {"address": "acme_policy.cpu",
     "expressions": {"set_id": {"references": ["acme_scale_set.this.id"]}}},
    {"address": "acme_scale_set.this", "expressions": {
      "networks": {"references": ["acme_network.a.id"]},
      "launch": [{"blueprint_id": {"references": ["acme_blueprint.app.id"]}}]}}]}}})";

constexpr const char* kAlibabaGroups =
    R"({"ScalingGroups": [{"ScalingGroupId": "asg-1", "MinSize": 1, "MaxSize": 2}]})";

TEST_F(SecondTranslator, APlanIsReadByItsOwnTables) {
  const Node scenario = imported({kAcmePlan});
  EXPECT_EQ(text_at(scenario, "provider"), "acme");
  EXPECT_EQ(text_at(scenario, "cloud.networks.a.zone"), "north");
  EXPECT_EQ(input::to_json(import::value_at(scenario, "groups.web.networks")), R"(["a"])");
  EXPECT_EQ(input::to_json(import::value_at(scenario, "groups.web.rules")), R"(["cpu"])");
}

TEST_F(SecondTranslator, ALinkInANestedBlockIsFollowed) {
  EXPECT_EQ(text_at(imported({kAcmePlan}), "groups.web.blueprint"), "app");
}

TEST_F(SecondTranslator, APulumiStackChoosesItToo) {
  const Node scenario = imported({R"({"deployment": {"resources": [
    {"urn": "urn::web", "type": "acme:scale/set:Set", "custom": true, "id": "set-1"}]}})"});
  EXPECT_EQ(text_at(scenario, "provider"), "acme");
  EXPECT_TRUE(import::value_at(scenario, "groups.web").is_object());
}

TEST_F(SecondTranslator, TheDefaultProviderIsNotNamed) {
  const Node scenario = imported({kAlibabaGroups});
  EXPECT_EQ(scenario.items("groups").size(), 1U);
  EXPECT_EQ(scenario.find("provider"), nullptr);
}

TEST_F(SecondTranslator, AResponseThatEitherCouldGiveFollowsTheOtherFiles) {
  const std::string hooks = R"({"LifecycleHooks": []})";
  EXPECT_EQ(text_at(imported({hooks, R"({"ScaleSets": [{"SetId": "s"}]})"}), "provider"), "acme");
  EXPECT_EQ(imported({hooks, kAlibabaGroups}).find("provider"), nullptr);
}

TEST_F(SecondTranslator, OnlyItsGroupsCountForAProvider) {
  const Node scenario = imported({kAlibabaGroups, R"({"format_version": "1.0", "values":
    {"root_module": {"resources": [{"type": "acme_network", "name": "a"}]}}})"});
  EXPECT_EQ(scenario.find("provider"), nullptr);
}

TEST_F(SecondTranslator, TheGroupsOfTwoProvidersAreRefused) {
  EXPECT_NE(refusal({kAlibabaGroups, kAcmePlan}).find("both Alibaba Cloud and Acme"),
            std::string::npos);
}

TEST_F(SecondTranslator, FilesWithoutGroupsAreToldWhatEachProviderReads) {
  const std::string message = refusal({R"({"format_version": "1.0"})"});
  EXPECT_NE(message.find("alicloud_ess_scaling_group"), std::string::npos) << message;
  EXPECT_NE(message.find("acme_scale_set"), std::string::npos) << message;
}

}  // namespace
}  // namespace fleetsim
