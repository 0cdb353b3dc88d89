#pragma once

#include <array>
#include <vector>

#include "sim/model/journal.h"

namespace fleetsim {

/// Every field of every event, in a form that two runs can be compared by.
class Transcript final : public Observer {
 public:
  struct Line {
    Time at;
    EventId cause;
    EventId obstacle;
    std::size_t kind;
    std::array<double, 7> fields;
    bool operator==(const Line&) const = default;
  };

  void on_event(const Event& event, const Profiles& profiles) override;
  const std::vector<Line>& lines() const { return lines_; }

 private:
  std::vector<Line> lines_;
};

}  // namespace fleetsim
