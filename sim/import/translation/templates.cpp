#include "sim/import/translation/templates.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/import/inventory/address.h"
#include "sim/input/document/literals.h"

namespace fleetsim::import {

using input::Node;

namespace {

std::string version_key(double number) { return fmt::format("{}", number); }

double number_of_version(const Node& version) {
  return input::parse_number(version.key).value_or(0);
}

/// One entry of `launch_templates`. Several groups, refreshes and instances may add to it.
class TemplateTranslator {
 public:
  TemplateTranslator(Translation& translation, const TemplateRules& rules, const Resource& user,
                     const Node& link)
      : translation_(translation),
        draft_(translation.draft),
        rules_(rules),
        user_(user),
        resource_(translation.find(kTemplateKind, link)),
        name_(resource_ == nullptr ? translation.printable_id(link, "template") : resource_->id) {
    if (resource_ != nullptr && !resource_->is_from_api())
      name_ = label_of_address(resource_->scope, resource_->name, resource_->key);
    path_ = input::path_to("launch_templates", name_);
  }

  TemplateUse use(const Node& version, const Node& overrides) {
    if (section(draft_.root(), "launch_templates").find(name_) == nullptr) declare(overrides);
    TemplateUse use{.name = name_, .version = version.is_text() ? version.text : ""};
    if (version.is_number()) use.version = version_key(version.number);
    if (is_withheld(version)) use.version = resolve_withheld(version);
    use.number = number_meant_by(use.version);
    use.is_edited = resource_ != nullptr && (resource_->is_new() || resource_->former != nullptr);
    if (input::parse_number(use.number)) require_version(use.number);
    return use;
  }

 private:
  Node& entry() { return section(section(draft_.root(), "launch_templates"), name_); }
  Node& versions() { return section(entry(), "versions"); }
  std::string path_of(const std::string& key) const {
    return input::path_to(path_ + ".versions", key);
  }

  /// A version cannot be edited, so the Terraform provider answers an edit with a new version.
  bool adds_version(const Resource& resource) const {
    return resource.former != nullptr &&
           std::ranges::any_of(resource.edited, [this](const std::string& name) {
             return !is_among(name, rules_.unversioned_arguments);
           });
  }

  double stored_version(const Node& values) const {
    return std::max(1.0,
                    number_at(values, translation_.schema.latest_version_argument).value_or(1));
  }

  /// The version that a resource of Terraform or Pulumi describes.
  double latest_version(const Resource& resource) const {
    const double stored = stored_version(resource.values);
    return adds_version(resource) ? std::max(stored, stored_version(*resource.former) + 1) : stored;
  }

  /// The default moves only when an apply is told to move it.
  std::optional<double> default_version(const Resource& resource) const {
    if (resource.is_from_api()) {
      return is_true_at(resource.values, "default_version")
                 ? number_at(resource.values, "version_number")
                 : std::nullopt;
    }
    if (resource.former != nullptr && is_true_at(resource.values, rules_.update_default_argument))
      return latest_version(resource);
    const std::optional<double> stored =
        number_at(resource.values, rules_.default_version_argument);
    // A new template has one version, so there is nothing to choose.
    return stored >= (resource.is_new() ? 2 : 1) ? stored : std::nullopt;
  }

  /// The template's resource, and each version that the API gives.
  std::span<const Resource* const> descriptions() const {
    if (resource_ == nullptr) return {};
    return translation_.template_descriptions.at(resource_->id);
  }

  std::optional<double> known_default() const {
    for (const Resource* each : descriptions()) {
      if (const std::optional<double> number = default_version(*each)) return number;
    }
    return std::nullopt;
  }

  void add_version(const Resource& resource, double number) {
    const std::string key = version_key(number);
    if (versions().find(key) != nullptr) return;
    Node version = rules_.translate_version(translation_, resource, path_of(key));
    versions().put(key, std::move(version));
  }

  /// A state holds only the latest version, and a plan the one before it too. The API gives any.
  void add_known_versions() {
    for (const Resource* each : descriptions()) {
      add_version(*each, each->is_from_api() ? number_at(each->values, "version_number").value_or(1)
                                             : latest_version(*each));
      if (adds_version(*each)) {
        Resource earlier = *each;
        earlier.values = *each->former;
        add_version(earlier, stored_version(earlier.values));
      }
    }
    std::ranges::sort(versions().children, {}, number_of_version);
    // A default that is not among these is made up only once something launches it.
    const std::optional<double> number = known_default();
    if (number && versions().find(version_key(*number)) != nullptr)
      entry().put("default_version", Node::of(*number));
  }

  void declare(const Node& overrides) {
    if (resource_ != nullptr) {
      add_known_versions();
    } else {
      versions().put("1", Node::object());
      rules_.warn_of_absence(draft_, user_, path_);
    }
    for (Node& each : versions().children) {
      if (each.find("instance_type") == nullptr && !overrides.children.empty())
        each.put("instance_type", value_at(overrides.children[0], "instance_type"));
      rules_.ensure_types(translation_, user_, each, path_of(each.key));
    }
    translation_.note_types(resource_ != nullptr ? *resource_ : user_, entry());
  }

  std::string resolve_withheld(const Node& version) {
    std::string latest = versions().children.back().key;
    const bool is_being_made = resource_ != nullptr && is_unknown(version) &&
                               (resource_->is_new() || adds_version(*resource_));
    if (!is_being_made) {
      draft_.warn(WarningCode::kImportGuess, user_, "",
                  fmt::format("its launch template's version is taken to be {}, since {}", latest,
                              why_missing(version)),
                  "if that is wrong, give the version with --set");
    }
    return latest;
  }

  /// Turns the words for the latest and the default version into numbers. Any other word stays, for
  /// the scenario's reader to refuse.
  std::string number_meant_by(const std::string& version) {
    if (same_name(version, rules_.latest_word)) return versions().children.back().key;
    if (!version.empty() && !same_name(version, rules_.default_word)) return version;
    if (entry().find("default_version") != nullptr) return text_at(entry(), "default_version");
    if (const std::optional<double> number = known_default()) {
      entry().put("default_version", Node::of(*number));
      return version_key(*number);
    }
    const double lowest = number_of_version(versions().children.front());
    if (resource_ != nullptr && (resource_->is_from_api() || lowest > 1)) {
      draft_.guess(user_, path_ + ".default_version",
                   fmt::format("the default version of its launch template is not in these files, "
                               "and is taken to be {}",
                               lowest),
                   "NUMBER");
    }
    // Without it, a lower version that is added later would become the default.
    entry().put("default_version", Node::of(lowest));
    return version_key(lowest);
  }

  /// An older version is copied from the next that is known. That is the same one on both sides of
  /// a plan, so an edit does not leak into the versions before it.
  void require_version(const std::string& key) {
    if (versions().find(key) != nullptr) return;
    std::vector<Node>& known = versions().children;
    const auto next = std::ranges::find_if(known, [&](const Node& each) {
      return number_of_version(each) > input::parse_number(key);
    });
    Node copy = next != known.end() ? *next : known.back();
    draft_.warn(WarningCode::kImportGuess, user_, path_of(key),
                fmt::format("version {} of its launch template is not in these files, and is taken "
                            "to equal version {}",
                            key, copy.key),
                fmt::format("give the template's {} response too",
                            translation_.terms.template_versions_call));
    copy.key = key;
    known.insert(next, std::move(copy));
  }

  Translation& translation_;
  Draft& draft_;
  const TemplateRules& rules_;
  const Resource& user_;
  const Resource* resource_;
  std::string name_;
  std::string path_;
};

}  // namespace

TemplateUse translate_template(Translation& translation, const TemplateRules& rules,
                               const Resource& user, const Node& link, const Node& version,
                               const Node& overrides) {
  return TemplateTranslator(translation, rules, user, link).use(version, overrides);
}

}  // namespace fleetsim::import
