#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace fleetsim::inline model {

/// How long one request takes on an idle instance. Times are in seconds, and are not rounded to the
/// clock's milliseconds.
class ServiceTime {
 public:
  static ServiceTime exponential(double mean);
  static ServiceTime lognormal(double median, double p95);
  static ServiceTime uniform(double min, double max);
  static ServiceTime empirical(std::vector<double> samples);

  bool is_exponential() const { return knots_.empty(); }
  double mean() const { return mean_; }
  /// How long requests queue, against exponential times of the same mean: (1 + CV²) / 2. It is a
  /// half for a fixed time.
  double variability() const { return variability_; }

  double share_above(double seconds) const;
  /// The mean of the time beyond `seconds`, in which a quicker request counts as 0.
  double mean_excess(double seconds) const;

 private:
  /// A latency takes hundreds of readings of the distribution, so all but the exponential are kept
  /// as a table, with a straight line from one knot to the next.
  struct Knot {
    double seconds;
    double share_above;
    double slope;
    double mean_excess;
  };

  ServiceTime(double mean, double mean_square)
      : mean_(mean), variability_(mean_square / (2 * mean * mean)) {}
  void tabulate(double least, double most, const std::function<double(double)>& share_above);
  const Knot& knot_below(double seconds) const;

  double mean_;
  double variability_;
  std::uint64_t first_bucket_ = 0;
  std::vector<Knot> knots_;
};

}  // namespace fleetsim::inline model
