#include "sim/import/file_kinds.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/import/kubernetes/files/recognition.h"

namespace fleetsim::import {
namespace {

FileIdentity refused(std::string message, std::string help) {
  return {.kind = FileKind::kRefused, .refusal = {std::move(message), std::move(help)}};
}

FileIdentity refused_for_a_plan(std::string message) {
  return refused(
      std::move(message),
      "run `terraform plan -out=tfplan && terraform show -json tfplan > plan.json` (or the same "
      "with `tofu`), and give plan.json");
}

FileIdentity terraform_program() {
  return refused("this is one file of a Terraform module, which is read as a whole",
                 "give its folder instead, or the output of `terraform show -json`");
}

/// Knows what Terraform, Pulumi and kubectl write as JSON.
std::optional<FileIdentity> identify_json(const FileOutline& file) {
  if (file.has_key({"groups", "cloud", "extends", "node_pools"})) return FileIdentity{};
  if (kubernetes::is_manifest(file)) return FileIdentity{.kind = FileKind::kManifest};
  if (file.has_key({"encrypted_data"})) {
    return refused("this state or plan is encrypted",
                   "where its key is configured, run `tofu show -json > state.json` (for a plan, "
                   "`tofu show -json FILE`), and give the output");
  }
  if (file.has_key({"@level", "@module"}))
    return refused_for_a_plan("this is the log of `plan -json`, not the plan");
  if (file.has_key(
          {"format_version", "terraform_version", "lineage", "planned_values", "resource_changes"}))
    return FileIdentity{.kind = FileKind::kTerraform};
  if (file.has_key({"deployment", "checkpoint", "steps", "changeSummary", "diagnostics"}))
    return FileIdentity{.kind = FileKind::kPulumi};
  return std::nullopt;
}

/// Knows manifests, and Terraform's files that are not JSON.
std::optional<FileIdentity> identify_plain_text(const FileOutline& file) {
  if (kubernetes::is_manifest(file)) return FileIdentity{.kind = FileKind::kManifest};
  if (file.has_line({"NAME  ", "NAMESPACE  "}) && file.holds(" AGE"))
    return refused("this is a table as `kubectl get` prints it for people", "add `-o yaml` to it");
  // A wrapper has printed something before the JSON. The parser reports that without quoting it.
  if (file.holds(R"("terraform_version")")) return FileIdentity{.kind = FileKind::kTerraform};
  if (file.has_line({"Terraform will perform", "OpenTofu will perform",
                     "Terraform used the selected", "OpenTofu used the selected"})) {
    return refused_for_a_plan("this is a plan as printed for people");
  }
  if (file.name().ends_with(".tf") || file.name().ends_with(".tofu") ||
      file.has_line({"resource \"", "module \"", "provider \"", "variable \"", "terraform {"})) {
    return terraform_program();
  }
  return std::nullopt;
}

/// Says what the file is, if it is of a vendor that has no provider here.
std::optional<std::string_view> describe_foreign_file(const FileOutline& file) {
  if (file.has_key({"contentVersion"})) return "an Azure Resource Manager template";
  return std::nullopt;
}

/// Knows programs. Their signs are the weakest, so they are looked for late.
std::optional<FileIdentity> identify_program(const FileOutline& file) {
  if (file.has_key({"resource", "terraform", "module"})) return terraform_program();
  if (file.has_section("runtime") || (file.keys().empty() && file.holds("@pulumi/"))) {
    return refused(
        "this is a Pulumi program, whose values only Pulumi can work out",
        "run `pulumi preview --json --show-sames > preview.json` or `pulumi stack export "
        "> stack.json`, and give that file");
  }
  return std::nullopt;
}

}  // namespace

FileIdentity identify_file(const FileOutline& file, std::span<const Provider* const> providers) {
  if (auto known = file.keys().empty() ? identify_plain_text(file) : identify_json(file))
    return std::move(*known);
  for (const Provider* provider : providers) {
    if (auto refusal = provider->translator.refusal_of(file))
      return {.kind = FileKind::kRefused, .refusal = std::move(*refusal)};
  }
  if (const auto foreign = describe_foreign_file(file)) {
    return refused(fmt::format("this is {}, which cannot be imported", *foreign),
                   fmt::format("only {}'s groups are simulated; describe this one in a scenario, "
                               "as in docs/tutorial.md",
                               fmt::join(terms_of(providers, &ImportTerms::vendor), "'s and ")));
  }
  if (auto program = identify_program(file)) return std::move(*program);
  if (kubernetes::may_be_manifest(file)) return {.kind = FileKind::kManifest};
  FileIdentity identity;
  for (const Provider* provider : providers) {
    if (provider->translator.is_response(file)) identity.responders.push_back(provider);
  }
  if (!identity.responders.empty()) identity.kind = FileKind::kResponse;
  return identity;
}

FileIdentity require_importable(const FileOutline& file,
                                std::span<const Provider* const> providers) {
  FileIdentity identity = identify_file(file, providers);
  if (identity.kind == FileKind::kRefused)
    reject_file(file.name(), identity.refusal.message, identity.refusal.help);
  if (identity.kind != FileKind::kOther) return identity;
  if (file.is_blank())
    reject_file(file.name(), "this file is empty", "see whether the command that wrote it failed");
  reject_file(
      file.name(),
      fmt::format("this is no Terraform, Pulumi or `{}` output that can be read",
                  fmt::join(terms_of(providers, &ImportTerms::cli), "` or `")),
      fmt::format("give the JSON of `terraform show -json`, `pulumi stack export`, `pulumi preview "
                  "--json` or `{}`, or Kubernetes manifests; a scenario needs no import",
                  fmt::join(terms_of(providers, &ImportTerms::cli_example), "` or `")));
}

input::Names terms_of(std::span<const Provider* const> providers,
                      std::string_view ImportTerms::*term) {
  input::Names terms;
  for (const Provider* provider : providers) terms.push_back(provider->translator.terms().*term);
  return terms;
}

}  // namespace fleetsim::import
