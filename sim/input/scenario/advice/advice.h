#pragma once

#include <algorithm>

#include "sim/input/scenario/context.h"

namespace fleetsim::input {

// These warn of set-ups that are valid but unlikely to do what their author means. They need a
// scenario that was read without errors.

/// What the cloud describes but no group uses, which is most likely misspelt.
void advise_on_unused(const Context& context, const Table<GroupId, Reach>& reach);
/// How a load meets the alarms, the schedules and the expectations.
void advise_on_load(const Context& context);

// The rest hold under any provider, whose own advice calls them on its own fields.

/// One group over the whole timeline, with the places where its fields are written.
class GroupReview {
 public:
  GroupReview(const Context& context, GroupId id, const Reach& reach);

  /// Whether its settings meet the condition at time 0, or after any `set`.
  template <class Holds>
  bool ever(Holds holds) const {
    return std::ranges::any_of(reach_.settings, holds);
  }
  bool has_spot() const { return std::ranges::any_of(reach_.sources, &Configuration::is_spot); }
  /// Each place where a field is written: in the group, then in each `set` of it.
  std::vector<const Node*> written(std::string_view name) const;
  /// The first of those places, or else the group.
  const Node& at(std::string_view name) const;

  /// Warns of the group's zones in which the catalogue does not sell the type.
  void check_sold(const Configuration& configuration, TypeId type, const Node& place) const;
  /// Warns if it buys spot that nothing in the scenario ever reclaims.
  void check_reclaims() const;
  /// Warns of each broken image that its health check cannot notice.
  void check_broken_images() const;

 private:
  const Context& context_;
  GroupId id_;
  const GroupSpec& group_;
  const Node& node_;
  const Reach& reach_;
  /// The group itself, then each `set` of it.
  std::vector<const Node*> writings_;
};

/// The group's settings after each `set` that is sure to come before the entry.
GroupSettings settings_before(const ScenarioSpec& scenario, EntryId id);

/// Warns of a scheduled task that is never due within the run.
void check_task_is_due(const Context& context, const Node& node, const ScheduledTask& task);
/// Warns if a falling alarm's threshold is not below that of a rising alarm on the same metric.
void check_thresholds(const Context& context, const Node& node, const GroupSpec& group,
                      const Alarm& low);
/// Warns of a predictive rule whose run is too short to give it a day of history.
void check_history(const Context& context, const Node& node, const Rule& rule);
/// Warns if the group may shrink to nothing, and then has no metric by which to grow again.
void check_empty_group(const Context& context, const Node& node, const GroupSpec& group);

}  // namespace fleetsim::input
