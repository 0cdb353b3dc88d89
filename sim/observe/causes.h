#pragma once

#include <deque>
#include <vector>

#include "sim/model/journal.h"
#include "sim/observe/evaluator.h"

namespace fleetsim {

/// Records a replay up to a moment, to explain it.
class CauseRecorder final : public Observer {
 public:
  explicit CauseRecorder(Origin origin) : origin_(origin) {}

  void on_event(const Event& event, const Profiles& profiles) override;

  /// What led to the origin's event, and to the last failed launch or refused action since, which
  /// is why things did not mend. Root causes come first.
  std::vector<Event> chain() const;

 private:
  /// Bounds the memory of a long run; a chain stops at what has been dropped.
  static constexpr std::size_t kKeptMax = 1'000'000;

  Origin origin_;
  std::deque<Event> events_;
  EventId last_setback_ = kNoEvent;
};

}  // namespace fleetsim
