#pragma once

// What a group, a refresh or an instance launches from.

#include <string>

#include "sim/import/translation/translation.h"

namespace fleetsim::aws {

struct ImportedSource {
  /// `launch_template`, `mixed_instances_policy` or `launch_configuration`, under that key.
  input::Node field;
  /// The template or the launch configuration; null if the files do not hold it.
  const import::Resource* resource = nullptr;
  /// Its name in the scenario, and the number of its version, which a launch configuration lacks.
  std::string name;
  std::string number;
  /// The simulated fields of that version.
  input::Node machine;

  /// What the scenario's `instances` call it.
  std::string configuration() const { return number.empty() ? name : name + ":" + number; }
  bool is_mixed() const { return field.key == "mixed_instances_policy"; }
  bool is_spot() const;
  std::string image() const { return import::text_at(machine, "image_id"); }
  std::span<const input::Node> overrides() const;
  bool has_requirements() const;
  /// What holds each `instance_type` that it launches, with any `weighted_capacity`. Requirements
  /// name no types.
  std::span<const input::Node> types() const;
  /// Returns null if `types` lacks it.
  const input::Node* find_type(std::string_view type) const;
};

/// Whether the values name a template or a launch configuration.
bool names_launch_source(const input::Node& values);

/// Declares what `user` launches from. `path` is that of the object which is to hold the `field`.
ImportedSource translate_launch_source(import::Translation& translation,
                                       const import::Resource& user, const std::string& path);

/// Declares what a group launched from before the plan. `earlier` translates what runs now.
ImportedSource translate_former_source(import::Translation& translation,
                                       import::Translation& earlier, const import::Resource& group);

}  // namespace fleetsim::aws
