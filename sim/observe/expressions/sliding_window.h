#pragma once

#include <deque>

#include "sim/model/spec/expression.h"
#include "sim/observe/metrics/track.h"

namespace fleetsim::observe {

/// When a term took its present value, and the event that caused that.
struct Origin {
  Time at{};
  Time until{};  // The end of the stretch, for `seconds` and `longest`.
  EventId cause = kNoEvent;
};

/// The recent past of a function's operand, as straight pieces. Each reading takes constant time.
///
/// The readings cover the time from `start` to the end of the last piece. `start` must lie within
/// the first piece, so the caller drops that piece when the window has passed it.
class SlidingWindow {
 public:
  struct Piece {
    Time from{};
    Time until{};
    double first = 0;
    double last = 0;

    double at(Time time) const;
  };
  /// A value that may yet be the window's extreme or, for `longest`, a spell's length.
  struct Peak {
    Time at{};
    double value = 0;
    Origin origin;
  };

  SlidingWindow(Operation function, Duration length) : function_(function), length_(length) {}

  bool is_empty() const { return pieces_.empty(); }
  /// Whether a straight line through the piece will do, given the operand's value in its middle.
  bool is_straight(const Piece& piece, Time middle, double value) const;
  /// The piece begins where the last one ends.
  void add(const Piece& piece, const Origin& origin);
  void drop_before(Time start);

  /// The end of the first piece; `kNever` if that is the only one and `next` would continue it.
  Time first_corner(const Piece& next) const;
  double value_at(Time start) const { return pieces_.front().at(start); }
  /// In the operand's unit times milliseconds.
  double area_from(Time start) const;
  /// Null if there is none after `start`.
  const Peak* peak() const { return peaks_.empty() ? nullptr : &peaks_.front(); }
  /// For a condition: the longest time in seconds for which it held without a break, and since when
  /// it has held at the end.
  double longest_spell_from(Time start) const;
  Time true_since() const;

 private:
  struct KeptPiece : Piece {
    /// The slope with which it began. Holding each extension to that bounds the error of a curve.
    double slope = 0;
    /// A running sum over the pieces before it. Only its differences mean anything.
    double area_before = 0;
  };

  bool is_close(double expected, double value, double slope) const;
  bool continues_last(const Piece& piece) const;
  void add_peak(const Peak& peak);

  Operation function_;
  Duration length_;
  std::deque<KeptPiece> pieces_;
  /// Each is more extreme than all later ones.
  std::deque<Peak> peaks_;
};

}  // namespace fleetsim::observe
