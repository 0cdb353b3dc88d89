#pragma once

#include <any>
#include <map>
#include <optional>
#include <string>

#include "sim/input/document/diagnostics.h"
#include "sim/input/document/spelling.h"
#include "sim/input/loading/files.h"
#include "sim/input/scenario/name_index.h"
#include "sim/input/scenario/scenario_format.h"
#include "sim/input/series/job_trace.h"
#include "sim/model/spec/scenario_spec.h"

namespace fleetsim::input {

/// What has been made from a file, so that the variants of a study share it.
template <class Facts>
struct Cached {
  Facts facts;
  SharedSeries series;
  /// For each of its options, whether making it needed that one.
  std::vector<bool> options_read;
};
/// By file and options.
template <class Facts>
using FileCache = std::map<std::pair<const SourceText*, std::string>, Cached<Facts>>;
struct SeriesCache {
  FileCache<FileSeries> series;
  FileCache<JobTrace> job_traces;
};

using IdlePolicies = std::vector<std::pair<std::string, std::string>>;

/// What the readers of one scenario share: the scenario so far, and the names that it defines.
/// A lookup that fails reports why, unless it says otherwise.
struct Context {
  const ScenarioFormat& format() const { return scenario.provider->format(); }

  void error(const Node& at, std::string message, std::string help) const;
  /// Reports that an object's fields do not fit together, unless one of them is wrong by itself.
  void conflict(const Node& object, const Node& at, std::string message, std::string help) const;
  void warn(WarningCode warning_code, const Node& at, std::string message, std::string help) const;
  /// A field that the object's other fields make necessary.
  const Node* require(const Node& object, std::string_view name) const;
  /// The one of these fields that is given. More than one is an error; so is none, if `needed`.
  const Node* one_of(const Node& object, const Names& names, bool needed) const;

  /// The position of `name.text` among `names`.
  std::optional<std::size_t> position_of(const Node& name, const Names& names,
                                         std::string_view noun) const;
  template <class Id>
  std::optional<Id> look_up(const Node& name, const Names& names, std::string_view noun) const {
    const std::optional<std::size_t> index = position_of(name, names, noun);
    return index ? std::optional(static_cast<Id>(*index)) : std::nullopt;
  }
  std::optional<GroupId> group(const Node& name, std::string_view noun) const;
  /// Reports nothing if there is no such group.
  std::optional<GroupId> find_group(const std::string& name) const;
  std::optional<ZoneId> zone(const Node& name) const;
  std::optional<SubnetId> subnet(const Node& name) const;
  /// The first subnets are the unlimited ones that stand for whole zones.
  static SubnetId whole_zone(ZoneId zone) { return static_cast<SubnetId>(zone); }
  std::optional<TypeId> type(const Node& name);
  TypeId use_type(const std::string& name, const CatalogType& facts);
  ImageId image(const std::string& name);
  ConfigurationId configuration_name(const std::string& name);
  /// The time since the start, whether the node gives that or a timestamp.
  Time moment(const Node& node) const;
  /// The same for a field, whose time must lie within the run.
  std::optional<Time> moment_in_run(const Node& object, std::string_view name) const;

  Files& files;
  SeriesCache& series_cache;
  const Policies& policies;
  Diagnostics& diagnostics;
  ScenarioSpec& scenario;
  /// The whole checked document.
  const Node& root;

  /// Every type that could be used, and the facts of those that are. `zones` and `spot_prices` use
  /// the scenario's zone names; no zones means all.
  std::map<std::string, CatalogType, std::less<>> known_types;
  Table<TypeId, CatalogType> used_types;
  /// The addresses that the instances listed so far take up.
  Table<SubnetId, int> addresses_used;
  /// The number of steps in all the series read so far.
  std::size_t series_steps = 0;
  /// How many jobs the groups read so far can expect.
  double jobs = 0;
  /// Where each group's policies name one of the simulator's metrics. Its labels can be read only
  /// once every image is known.
  std::vector<std::pair<std::string, const Node*>> watched_selectors;
  /// The series files that have timestamps and no `origin`, each with its earliest.
  std::vector<std::pair<const Node*, Timestamp>> dated_files;
  /// The timeline entries without a name so far, by verb. Their numbers key their random streams.
  std::array<int, kCountOf<Verb>> unnamed_entries{};
  /// The alarms and rules that were set aside for lack of data, each after its group's name.
  IdlePolicies idle_policies;
  /// What the provider's readers remember from one call to the next.
  std::any own;

  mutable NameIndex<GroupId> group_index;
  mutable NameIndex<SubnetId> subnet_index;
  /// By group, then by the `id` that the user gave.
  mutable std::map<std::pair<std::string, std::string>, InstanceName> instance_index;
  NameIndex<TypeId> type_index;
  NameIndex<ImageId> image_index;
  NameIndex<ConfigurationId> configuration_index;
};

}  // namespace fleetsim::input
