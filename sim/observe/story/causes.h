#pragma once

#include <span>
#include <vector>

#include "sim/model/journal.h"
#include "sim/observe/story/narrator.h"

namespace fleetsim::observe {

/// One step of a chain of causes.
struct Link {
  Event event;
  /// How many steps this one replaces. The middle of a long chain repeats a few steps, and is cut
  /// to one.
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
  /// The last failed launch or refused action, which often explains why a group did not recover.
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

}  // namespace fleetsim::observe
