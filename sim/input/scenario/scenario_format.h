#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "sim/base/check.h"
#include "sim/input/document/diagnostics.h"
#include "sim/input/document/document.h"
#include "sim/input/expressions/reach.h"
#include "sim/input/scenario/catalog.h"
#include "sim/input/schema/shape.h"

namespace fleetsim::input {

struct Context;

/// A provider's names for the fields and values that shared readers and their messages mention.
struct FormatWords {
  /// The plural of `ProviderWords::subnet`.
  std::string_view subnets;
  /// The field of `cloud` that declares subnets, and the field of a group that lists them.
  std::string_view subnets_field;
  std::string_view group_subnets_field;
  /// The field of a group that holds its scaling rules.
  std::string_view rules_field;
  /// The field of a group that says what it launches.
  std::string_view launch_field;
  /// The `health_check_type` that asks the load balancer.
  std::string_view load_balancer_check;
  std::string_view example_type;
  /// The fields of an `update_node_pool` that rolls the image `IMAGE` out to every node, as a JSON
  /// object. Empty without node pools.
  std::string_view pool_release = {};
};

/// A metric of the provider's monitoring service that a group's work gives. One of the kind
/// `kSeries` is never given, and is listed for what it stands for.
struct LoadMetric {
  std::string_view name;
  Signal::Kind kind;
  /// Another name for a metric that is listed too, so that no message need suggest it.
  bool is_alias = false;
  /// It needs the same kind of work as this one.
  Metric like = Metric::kDemand;
  /// A series of this name serves for it too.
  std::string_view stands_for = {};
};

/// A matter for which each provider has fields of its own.
enum class FieldTopic : std::uint8_t {
  kSubnetTable,
  kSubnets,
  kLaunchSource,
  kInstanceTypes,
  kZoneBalance,
  kOnDemandBase,
  kOnDemandPercentage,
  kOnDemandStrategy,
  kSpotStrategy,
  kSpotPools,
  kSpotMarket,
  kSpotBid,
  kSpotReplacement,
  kRemovalOrder,
  kStoppedInstances,
  kLoadBalancers,
  kRules,
  kSchedules,
  kRuleType,
  kAdjustment,
  kTrackedMetric,
  kStatistic,
  kEvaluationCount,
  kScheduledMinimum,
  kScheduledMaximum,
  kScheduleStart,
  kRecurrence,
  kRefreshTarget,
  kRefreshImage,
  kMinHealthy,
  kMaxHealthy,
  kSkipMatching,
  kCheckpoints,
  kCheckpointPause,
};

/// What a provider brings to the scenario format. The records that its shapes point to must last as
/// long as the program.
struct ProviderTables {
  std::string_view provider;
  const AssumptionTable& assumptions;
  FormatWords words;
  /// The top-level fields between `cloud` and `timeline`, such as `groups`.
  std::vector<Field> fleet_fields;
  /// The field that `words.subnets_field` names; see `subnet_fields`.
  Field subnets;
  /// How many addresses of a subnet's block no instance can have.
  int reserved_addresses = 0;
  /// These follow the shared fields of `cloud`, of an instance type and of `assumptions`.
  std::vector<Field> cloud_fields;
  std::vector<Field> instance_type_fields;
  std::vector<Field> assumption_fields;
  /// The actions other than faults that it can carry out, each with its own fields.
  std::map<Verb, Record> requests;
  std::vector<LoadMetric> load_metrics;
  /// These follow the shared fields of an image.
  std::vector<Field> image_fields;
  /// Paths from the object that has them, by which the error for another provider's field names
  /// the one to write instead.
  std::map<FieldTopic, Names> topics;
};

/// A provider's scenario format: its tables joined with the shared ones, and the readers of its own
/// parts. `read_scenario` reads all that is shared, and calls the virtual functions in the order in
/// which they stand here. They report through the context, and carry on after an error.
class ScenarioFormat {
 public:
  explicit ScenarioFormat(ProviderTables tables);
  ScenarioFormat(const ScenarioFormat&) = delete;
  ScenarioFormat& operator=(const ScenarioFormat&) = delete;
  virtual ~ScenarioFormat() = default;

  const ProviderTables& tables() const { return tables_; }
  const FormatWords& words() const { return tables_.words; }
  /// A whole scenario. Checking, the JSON Schema and the manual all start from here.
  const Shape& shape() const { return shape_; }
  const Record& top_level() const { return *shape_.record; }
  const ActionRecords& actions() const { return actions_; }

  /// The size, and perhaps a price, that a type's name implies.
  virtual std::optional<CatalogType> estimate_type(std::string_view name) const = 0;

  /// The metrics that one of a group's `alarms` or rules needs data for, as the nodes that name
  /// them. It is asked before the readers run; see `set_aside_idle_policies`.
  virtual std::vector<const Node*> metrics_watched_by(const Node& policy) const = 0;
  /// Its `assumption_fields` and `cloud_fields`, and those of its `fleet_fields` that groups refer
  /// to, such as launch templates.
  virtual void read_definitions(Context& context) const = 0;
  virtual GroupSpec read_group(Context& context, const Node& node) const = 0;
  /// This and the two about the cluster are for a provider whose `fleet_fields` have node pools.
  virtual GroupSpec read_node_pool(Context&, const Node&) const {
    report_bug("this provider has no node pools");
  }
  /// The cluster, its autoscaler and its workloads.
  virtual void read_cluster(Context&) const {}
  /// The own fields of one of its `requests`. The entry's timing, group and selection have been
  /// read. The time that this takes must not grow with the number of earlier entries.
  virtual void read_request(Context& context, const Node& node, TimelineEntry& entry) const = 0;
  /// Prices the capacity pools that the scenario and its catalogue leave unpriced.
  virtual void add_default_prices(Context& context) const = 0;

  // These warn of a scenario that was read without errors, but is unlikely to do what its author
  // means. The only error that they may report is an instance type that its group cannot use.
  virtual void advise_on_group(const Context& context, GroupId id, const Reach& reach) const = 0;
  virtual void advise_on_policies(const Context& context) const = 0;
  virtual void advise_on_cluster(const Context&, const Table<GroupId, Reach>&) const {}

 private:
  ProviderTables tables_;
  /// The shared records that differ by provider. Shapes point to them, so they must not move.
  std::deque<Record> records_;
  ActionRecords actions_;
  Shape shape_;
};

}  // namespace fleetsim::input
