#include "sim/engine/random.h"

#include <algorithm>
#include <boost/random/exponential_distribution.hpp>
#include <boost/random/normal_distribution.hpp>

namespace fleetsim::inline engine {
namespace {

/// Feeds Boost's distributions which, unlike the standard ones, agree on every platform.
class Generator {
 public:
  using result_type = std::uint64_t;
  explicit Generator(RandomKey random_key) : random_key_(random_key) {}
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }
  result_type operator()() { return random_key_.of(++drawn_).bits(); }

 private:
  RandomKey random_key_;
  std::uint64_t drawn_ = 0;
};

}  // namespace

double RandomKey::standard_normal() const {
  Generator generator(*this);
  return boost::random::normal_distribution<double>()(generator);
}

double RandomKey::standard_exponential() const {
  Generator generator(*this);
  return boost::random::exponential_distribution<double>()(generator);
}

RandomTime RandomTime::fixed(Duration length) { return {Kind::kFixed, length}; }

RandomTime RandomTime::exponential(Duration mean) { return {Kind::kExponential, mean}; }

RandomTime RandomTime::lognormal(Duration median, Duration p95) {
  return {Kind::kLognormal, median,
          std::log(to_seconds(p95) / to_seconds(median)) / kNormal95thPercentile};
}

RandomTime RandomTime::uniform(Duration min, Duration max) {
  RandomTime time(Kind::kUniform, (min + max) / 2);
  time.samples_ = {min, max};
  return time;
}

RandomTime RandomTime::empirical(std::vector<Duration> samples) {
  std::ranges::sort(samples);
  RandomTime time(Kind::kEmpirical, samples[samples.size() / 2]);
  time.samples_ = std::move(samples);
  return time;
}

Duration RandomTime::draw_random(RandomKey random_key) const {
  switch (kind_) {
    case Kind::kExponential:
      return from_seconds(to_seconds(typical_) * random_key.standard_exponential());
    case Kind::kLognormal:
      return from_seconds(to_seconds(typical_) * std::exp(spread_ * random_key.standard_normal()));
    case Kind::kUniform:
      return samples_[0] +
             from_seconds(to_seconds(samples_[1] - samples_[0]) * random_key.fraction());
    case Kind::kEmpirical:
      return samples_[random_key.below(samples_.size())];
    case Kind::kFixed:
      break;
  }
  return typical_;
}

}  // namespace fleetsim::inline engine
