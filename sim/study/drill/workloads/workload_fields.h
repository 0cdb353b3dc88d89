#pragma once

// A workload's fields as a scenario spells them, and as its manifests do.

#include "sim/study/drill/fixes/fix_target.h"

namespace fleetsim::study {

inline constexpr std::string_view kHpaKind = "HorizontalPodAutoscaler";

/// A field that bears on how a workload fares in a drill.
struct WorkloadField {
  /// The path from the workload, as `--set` takes it.
  std::string_view path;
  /// The kind of the object that has it; empty for the workload's own.
  std::string_view kind;
  std::string_view manifest_path;
  /// Its value for `--set`, which is `null` if the workload lacks it.
  std::string (*value)(const Workload&, const ClusterSpec&);
};

/// `path` must be that of one of the fields.
const WorkloadField& workload_field(std::string_view path);

/// The fields that differ between a workload's two sides.
std::vector<const WorkloadField*> changed_fields(const Workload& before, const ClusterSpec& earlier,
                                                 const Workload& after, const ClusterSpec& later);

/// The constraints as the value of `topology_spread`.
std::string spread_json(std::span<const SpreadConstraint> rules, const Workload& own,
                        const ClusterSpec& cluster);

/// Whether its constraints are those that the scheduler gives a pod that has none, as an import
/// writes them out. They are too loose to keep a small workload out of one zone.
bool has_default_spread(const Workload& workload);

/// Whether a spread or an anti-affinity keeps the workload's own pods in different zones.
bool is_spread_over_zones(const Workload& workload, const ClusterSpec& cluster);

}  // namespace fleetsim::study
