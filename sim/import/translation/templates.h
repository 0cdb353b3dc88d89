#pragma once

#include "sim/import/translation/translation.h"

namespace fleetsim::import {

/// How a provider numbers the versions of a launch template, and what a version holds.
struct TemplateRules {
  /// What a user writes in place of a number for the latest version, and for the default one.
  std::string_view latest_word;
  std::string_view default_word;
  /// The argument that holds the default version, and the one that moves it to each new version.
  std::string_view default_version_argument;
  std::string_view update_default_argument;
  /// The arguments that can be edited without making a new version.
  input::Names unversioned_arguments;

  input::Node (*translate_version)(Translation& translation, const Resource& resource,
                                   const std::string& path);
  /// Gives a version that names no instance type a guessed one.
  void (*ensure_types)(Translation& translation, const Resource& user, input::Node& version,
                       const std::string& path);
  /// Says what is guessed about a template that `user` links to and the files do not hold.
  void (*warn_of_absence)(Draft& draft, const Resource& user, const std::string& path);
};

/// A version of a launch template.
struct TemplateUse {
  std::string name;
  /// The version as its user asks for it, which is a number, a word or nothing.
  std::string version;
  /// The number that this stands for.
  std::string number;
  /// Whether the plan makes or changes the template.
  bool is_edited = false;

  /// What the scenario's `instances` call it.
  std::string configuration() const { return name + ":" + number; }
};

/// Declares the template in `link` under `launch_templates`, and makes it hold `version`. A version
/// without an instance type takes that of the first of `overrides`.
TemplateUse translate_template(Translation& translation, const TemplateRules& rules,
                               const Resource& user, const input::Node& link,
                               const input::Node& version, const input::Node& overrides);

}  // namespace fleetsim::import
