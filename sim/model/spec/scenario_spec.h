#pragma once

#include <set>
#include <string>
#include <vector>

#include "sim/base/limits.h"
#include "sim/model/assumptions.h"
#include "sim/model/kube/cluster_spec.h"
#include "sim/model/provider.h"
#include "sim/model/spec/cloud_spec.h"
#include "sim/model/spec/group_spec.h"
#include "sim/model/spec/timeline.h"
#include "sim/model/warning.h"

namespace fleetsim::inline model {

inline constexpr int kFormatVersion = 1;

/// Everything that a run needs: validated, with names resolved, and never changed by the run.
struct ScenarioSpec {
  const Provider* provider = nullptr;
  std::string name;
  std::string file;
  /// A hash of every input, by which shards of one study recognise each other.
  std::uint64_t fingerprint = 0;
  /// Whether a folder of Terraform files is among its inputs, so that variables apply to it.
  bool reads_folder = false;
  /// The variables whose values must be left out of a command that is printed.
  std::vector<std::string> secret_variables;
  Duration duration{};
  Timestamp start{};
  /// Whether `start` was given. Without it, a month is 30 days.
  bool has_calendar = false;
  std::uint64_t seed = 1;
  int runs = 1;

  CloudSpec cloud;
  Table<ConfigurationId, std::string> configuration_names;
  Table<TemplateId, LaunchTemplate> launch_templates;
  /// The scaling groups, then the node pools.
  Table<GroupId, GroupSpec> groups;
  ClusterSpec cluster;
  Table<EntryId, TimelineEntry> timeline;
  std::vector<Expectation> expectations;
  /// Figures to report beside the unlabelled metrics.
  std::vector<Expression> extra_metrics;
  /// The unlabelled metrics that were asked for by name, which reports show like those figures.
  std::set<Metric> requested_metrics;
  AssumptionValues assumptions;

  std::vector<Warning> warnings;
  std::vector<WarningCode> allowed_warnings;

  bool has_node_pools() const {
    return std::ranges::any_of(groups,
                               [](const GroupSpec& group) { return group.node_pool.has_value(); });
  }
  /// The groups that have a `load`, then the workloads that have one.
  std::vector<LoadOwner> load_owners() const;
  const LoadSpec& load_of(LoadOwner owner) const;
  const std::string& name_of_owner(LoadOwner owner) const;
  bool has_load() const { return !load_owners().empty(); }
  bool has_latency() const;
  /// Whether requests can fail other than by overload.
  bool has_errors() const;
  bool has_warm_pool() const { return std::ranges::any_of(groups, &GroupSpec::has_warm_pool); }
  bool has_jobs() const {
    return std::ranges::any_of(groups,
                               [](const GroupSpec& group) { return group.jobs.has_value(); });
  }
};

}  // namespace fleetsim::inline model
