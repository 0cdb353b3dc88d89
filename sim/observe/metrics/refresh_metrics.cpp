#include "sim/observe/metrics/refresh_metrics.h"

namespace fleetsim::observe {

void RefreshMetrics::take(const RefreshChanged& change) {
  const Time now = tracks_.now();
  const EventId cause = tracks_.cause();
  history_.add(scenario_.groups[change.group].name, change, now);
  const std::optional<RefreshStatus> before =
      std::exchange(groups_[change.group].status, change.status);
  // A task that has ended stays counted under its final status when the next one begins.
  const bool was_open = before && is_open(*before);
  for (SelectorTrack* count : tracks_.route(Metric::kRefreshes, change.group)) {
    const bool left = was_open && count->selector.admits(Label::kStatus, *before);
    const bool entered = count->selector.admits(Label::kStatus, change.status);
    count->track.add(now, int{entered} - int{left}, cause);
  }
  for (SelectorTrack* seconds : tracks_.route(Metric::kRefreshSeconds, change.group)) {
    seconds->rate += int{is_open(change.status)} - int{was_open};
    seconds->track.set_slope(now, to_double(seconds->rate) * kPerSecond, cause);
  }
  for (SelectorTrack* pauses : tracks_.route(Metric::kRefreshPauses, change.group)) {
    const bool counts =
        change.checkpoint != 0 && pauses->selector.admits(Label::kCheckpoint, change.checkpoint);
    pauses->track.add(now, counts ? 1 : 0, cause);
  }
  update_percent(change.group);
}

void RefreshMetrics::take(const RefreshBase& base) {
  if (std::exchange(groups_[base.group].base, base.capacity) != base.capacity)
    update_percent(base.group);
}

void RefreshMetrics::take(const RefreshProgress& progress) {
  if (std::exchange(groups_[progress.group].percent, progress.percent) != progress.percent)
    update_percent(progress.group);
}

void RefreshMetrics::count_refreshed(GroupId id, int change) {
  groups_[id].refreshed_capacity += change;
  update_percent(id);
}

/// The progress of several groups is that of the one that is furthest behind.
void RefreshMetrics::update_percent(GroupId id) {
  if (!groups_[id].status) return;
  for (SelectorTrack* percent : tracks_.route(Metric::kRefreshPercent, id)) {
    double least = 100;
    for_each_admitted(groups_, percent->selector, [&](const GroupRow& group) {
      if (!group.status) return;
      least = std::min(least, group.percent.value_or(100.0 * group.refreshed_capacity /
                                                     std::max(1, group.base)));
    });
    percent->track.set(tracks_.now(), least, tracks_.cause());
  }
}

}  // namespace fleetsim::observe
