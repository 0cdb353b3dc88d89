#pragma once

#include <span>
#include <vector>

#include "sim/model/journal.h"
#include "sim/observe/story/narrator.h"

namespace fleetsim {

/// One step of a chain of causes.
struct Link {
  Event event;
  /// More than 1 for the middle of a long chain, which is the same few steps over and over.
  int stands_for = 1;
};
/// Root causes first.
using Chain = std::vector<Link>;
using Effects = std::vector<EventId>;

Sentence tell(const Narrator& narrator, const Link& link);

/// Records a replay, to explain it. In a long run it forgets the old events that led to nothing.
class CauseRecorder final : public Observer {
 public:
  void on_event(const Event& event, const Profiles& profiles) override;

  /// Keeps an event, past or still to come, and its causes.
  void pin(EventId id) { pinned_.push_back(id); }
  /// The last failed launch or refused action, which is why things did not mend.
  EventId last_setback() const { return last_setback_; }

  /// For each list of effects, those events and all that led to them.
  std::vector<Chain> chains(std::span<const Effects> questions) const;

 private:
  static constexpr std::size_t kKeptMax = 400'000;

  void forget();

  std::vector<Event> events_;
  std::size_t room_ = kKeptMax;
  Effects pinned_;
  EventId last_setback_ = kNoEvent;
};

}  // namespace fleetsim
