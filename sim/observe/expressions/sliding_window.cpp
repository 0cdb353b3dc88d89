#include "sim/observe/expressions/sliding_window.h"

namespace fleetsim::observe {
namespace {

using Piece = SlidingWindow::Piece;

double span_of(Time from, Time until) { return static_cast<double>((until - from).count()); }

double slope_of(const Piece& piece) {
  return piece.last == piece.first ? 0
                                   : (piece.last - piece.first) / span_of(piece.from, piece.until);
}

double area_of(const Piece& piece, Time from) {
  return (piece.at(from) + piece.last) / 2 * span_of(from, piece.until);
}

}  // namespace

double Piece::at(Time time) const {
  return time == until ? last : first + slope_of(*this) * span_of(from, time);
}

/// The tolerance is a share of the change across one window, and not of the value, since the
/// increase of a large total is a small difference.
bool SlidingWindow::is_close(double expected, double value, double slope) const {
  return expected == value || (std::isnan(expected) && std::isnan(value)) ||
         std::abs(expected - value) <=
             1e-5 * std::abs(slope) * span_of(Time{}, length_) + 1e-13 * std::abs(value);
}

bool SlidingWindow::is_straight(const Piece& piece, Time middle, double value) const {
  return is_close(piece.at(middle), value, slope_of(piece));
}

bool SlidingWindow::continues_last(const Piece& piece) const {
  if (pieces_.empty()) return false;
  const KeptPiece& last = pieces_.back();
  return is_close(last.last, piece.first, 0) &&
         is_close(last.first + last.slope * span_of(last.from, piece.until), piece.last,
                  last.slope);
}

void SlidingWindow::add_peak(const Peak& peak) {
  const double sign = function_ == Operation::kMin ? -1 : 1;
  while (!peaks_.empty() && sign * peaks_.back().value <= sign * peak.value) peaks_.pop_back();
  peaks_.push_back(peak);
}

void SlidingWindow::add(const Piece& piece, const Origin& origin) {
  if (continues_last(piece)) {
    // Its old end is no corner any more, so nothing would drop that peak in time.
    if (is_extreme(function_) && !peaks_.empty() && peaks_.back().at == piece.from)
      peaks_.pop_back();
    pieces_.back().until = piece.until;
    pieces_.back().last = piece.last;
  } else {
    const double area_before =
        pieces_.empty() ? 0
                        : pieces_.back().area_before + area_of(pieces_.back(), pieces_.back().from);
    pieces_.push_back({piece, slope_of(piece), area_before});
    if (is_extreme(function_) && pieces_.size() > 1) add_peak({piece.from, piece.first, origin});
  }
  const KeptPiece& last = pieces_.back();
  if (is_extreme(function_)) add_peak({last.until, last.last, origin});
  if (function_ == Operation::kLongest && last.last != 0) {
    add_peak(
        {last.from, to_seconds(last.until - last.from), {last.from, last.until, origin.cause}});
  }
}

void SlidingWindow::drop_before(Time start) {
  while (!pieces_.empty() && pieces_.front().until <= start) {
    const double dropped = area_of(pieces_.front(), pieces_.front().from);
    pieces_.pop_front();
    // In the running sums, a huge or unknown area would drown those that are left.
    if (!pieces_.empty() && (!std::isfinite(dropped) ||
                             std::abs(dropped) > 1e6 * std::abs(area_from(pieces_.front().from)))) {
      double sum = 0;
      for (KeptPiece& piece : pieces_) {
        piece.area_before = sum;
        sum += area_of(piece, piece.from);
      }
    }
  }
  while (!peaks_.empty() && peaks_.front().at <= start) peaks_.pop_front();
}

Time SlidingWindow::first_corner(const Piece& next) const {
  return pieces_.size() == 1 && continues_last(next) ? kNever : pieces_.front().until;
}

double SlidingWindow::area_from(Time start) const {
  const double in_first = area_of(pieces_.front(), start);
  if (pieces_.size() == 1) return in_first;
  const KeptPiece& last = pieces_.back();
  return in_first + (last.area_before - pieces_[1].area_before) + area_of(last, last.from);
}

double SlidingWindow::longest_spell_from(Time start) const {
  const KeptPiece& first = pieces_.front();
  return std::max(first.last != 0 ? to_seconds(first.until - start) : 0,
                  peaks_.empty() ? 0 : peaks_.front().value);
}

Time SlidingWindow::true_since() const {
  return pieces_.back().last != 0 ? pieces_.back().from : pieces_.back().until;
}

}  // namespace fleetsim::observe
