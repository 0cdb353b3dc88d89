#include "sim/study/hunt/shrink.h"

#include <ranges>

namespace fleetsim::study {
namespace {

class Shrinker {
 public:
  Shrinker(Faults faults, const std::function<bool(const Faults&)>& breaks)
      : best_(std::move(faults)), breaks_(breaks) {}

  Faults run() {
    // It repeats until nothing changes, since one change can make room for another.
    for (Faults before; std::exchange(before, best_) != best_;) {
      drop_faults();
      for (std::size_t index = 0; index < best_.size(); ++index) {
        soften(index);
        soften_release(index);
        shorten(index);
        narrow(index);
      }
    }
    for (std::size_t index = 0; index < best_.size(); ++index) round_start(index);
    return best_;
  }

 private:
  bool keep_if_it_breaks(Faults faults) {
    if (faults == best_) return true;
    if (!breaks_(faults)) return false;
    best_ = std::move(faults);
    return true;
  }

  bool try_instead(std::size_t index, const Fault& fault) {
    Faults faults = best_;
    faults[index] = fault;
    return keep_if_it_breaks(std::move(faults));
  }

  /// Bisects for the least size from 1 to `enough` at which `works`.
  static void find_least(std::int64_t enough, const std::function<bool(std::int64_t)>& works) {
    if (enough <= 1 || works(1)) return;
    for (std::int64_t too_little = 1; enough - too_little > 1;) {
      const std::int64_t middle = (too_little + enough) / 2;
      (works(middle) ? enough : too_little) = middle;
    }
  }

  void drop_faults() {
    for (std::size_t index = best_.size(); index-- > 0 && best_.size() > 1;) {
      Faults fewer = best_;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(index));
      keep_if_it_breaks(std::move(fewer));
    }
  }

  /// An outage or a reclaim is both a loss of instances and a shortage. One of the two may be
  /// enough.
  void soften(std::size_t index) {
    const Fault whole = best_[index];
    if (whole.kind != Verb::kZoneOutage && whole.kind != Verb::kSpotReclaim) return;
    Fault loss = whole;
    loss.length = {};
    if (whole.kind == Verb::kZoneOutage) loss.kind = Verb::kFailInstances;
    if (try_instead(index, loss) || whole.kind == Verb::kSpotReclaim) return;
    Fault shortage = whole;
    shortage.kind = Verb::kStockOut;
    try_instead(index, shortage);
  }

  void soften_release(std::size_t index) {
    Fault fault = best_[index];
    if (!fault.release) return;
    // A refresh that the hunt starts may do the harm by itself.
    Fault sound = fault;
    sound.release = BadRelease{.group = fault.release->group};
    if (fault.has_entry() && try_instead(index, sound)) return;
    for (const double amount : std::views::reverse(severities_of(fault.release->flaw))) {
      fault.release->amount = amount;
      if (try_instead(index, fault)) return;
    }
  }

  /// Cuts whole minutes off a fault, first from its end and then from its start.
  void shorten(std::size_t index) {
    for (const bool keeps_end : {false, true}) {
      const Fault whole = best_[index];
      find_least(round_up(whole.length, kMinute) / kMinute, [&](std::int64_t minutes) {
        Fault part = whole;
        part.length = minutes * kMinute;
        if (keeps_end) part.at += whole.length - part.length;
        return try_instead(index, part);
      });
    }
  }

  void narrow(std::size_t index) {
    if (!best_[index].takes_instances()) return;
    const auto takes = [&](std::int64_t count) {
      Fault fault = best_[index];
      fault.count = static_cast<int>(count);
      return try_instead(index, fault);
    };
    for (int count = 1; !best_[index].count && count <= 2 * kGroupSizeMax; count *= 2) takes(count);
    find_least(best_[index].count.value_or(0), takes);
  }

  void round_start(std::size_t index) {
    Fault fault = best_[index];
    if (!fault.has_entry()) return;
    const Time exact = fault.at;
    for (const Duration step : {10 * kMinute, kMinute, 10 * kSecond}) {
      for (const Time time : {round_down(exact, step), round_up(exact, step)}) {
        fault.at = time;
        if (try_instead(index, fault)) return;
      }
    }
  }

  Faults best_;
  const std::function<bool(const Faults&)>& breaks_;
};

}  // namespace

Faults shrink(Faults faults, const std::function<bool(const Faults&)>& breaks) {
  return Shrinker(std::move(faults), breaks).run();
}

}  // namespace fleetsim::study
