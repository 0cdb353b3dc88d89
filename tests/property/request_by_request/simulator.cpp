#include "tests/property/request_by_request/simulator.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <queue>
#include <random>

namespace request_by_request {
namespace {

template <class Item>
using EarliestFirst = std::priority_queue<Item, std::vector<Item>, std::greater<>>;

struct Attempt {
  double at;
  int retries_left;
  bool is_counted;
  /// The instance whose queue has just been too long for it, and so would be again.
  std::size_t refused_by = SIZE_MAX;
  bool operator>(const Attempt& other) const { return at > other.at; }
};

class OneRun {
 public:
  OneRun(const Setup& setup, std::mt19937_64& random, Tally& tally, std::vector<float>& latencies)
      : setup_(setup), random_(random), tally_(tally), latencies_(latencies) {
    free_at_.resize(setup.one_queue ? 1 : setup.instances.size());
  }

  void run() {
    for (std::size_t step = 0; step < setup_.demand.size(); ++step) {
      const double until =
          step + 1 < setup_.demand.size() ? setup_.demand[step + 1].from : setup_.duration;
      double now = step == 0 ? -setup_.lead_in : setup_.demand[step].from;
      while ((now += exponential() / setup_.demand[step].rate) < until) {
        send_retries_until(now);
        if (now >= 0) ++tally_.requests;
        send({now, setup_.retries, now >= 0});
      }
    }
    send_retries_until(HUGE_VAL);
  }

 private:
  double uniform() { return (static_cast<double>(random_() >> 11U) + 0.5) * 0x1p-53; }
  double exponential() { return -std::log(uniform()); }
  double service_time() {
    if (setup_.sigma == 0) return setup_.mean_service * exponential();
    const double radius = std::sqrt(2 * exponential());
    const double normal = radius * std::cos(2 * std::numbers::pi * uniform());
    return setup_.mean_service * std::exp(setup_.sigma * (normal - setup_.sigma / 2));
  }

  void send_retries_until(double time) {
    while (!retries_.empty() && retries_.top().at <= time) {
      const Attempt retry = retries_.top();
      retries_.pop();
      send(retry);
    }
  }

  /// Instances are listed in the order in which they join.
  void admit_instances(double now) {
    for (; joined_ < setup_.instances.size() && setup_.instances[joined_].joins_at <= now;
         ++joined_) {
      for (int worker = 0; worker < setup_.instances[joined_].workers; ++worker)
        free_at_[setup_.one_queue ? 0 : joined_].push(now);
    }
  }

  void send(const Attempt& attempt) {
    admit_instances(attempt.at);
    std::size_t drawn = attempt.refused_by;
    while (drawn == attempt.refused_by) drawn = random_() % joined_;
    const Instance& instance = setup_.instances[drawn];
    EarliestFirst<double>& workers = free_at_[setup_.one_queue ? 0 : drawn];
    const double starts = std::max(attempt.at, workers.top());
    if (starts - attempt.at > setup_.timeout) {
      fail(attempt, attempt.at, drawn);
      return;
    }
    const double ends = starts + instance.slowdown * service_time();
    workers.pop();
    workers.push(ends);
    const bool is_error = instance.error_rate > 0 && uniform() < instance.error_rate;
    if (attempt.is_counted && (!is_error || attempt.retries_left == 0))
      latencies_.push_back(static_cast<float>(ends - attempt.at));
    if (is_error) fail(attempt, ends, SIZE_MAX);
  }

  void fail(const Attempt& attempt, double at, std::size_t refused_by) {
    if (attempt.retries_left > 0) {
      retries_.push({at, attempt.retries_left - 1, attempt.is_counted, refused_by});
    } else if (attempt.is_counted) {
      ++tally_.failures;
    }
  }

  const Setup& setup_;
  std::mt19937_64& random_;
  Tally& tally_;
  std::vector<float>& latencies_;
  /// For each queue, when each of its workers is next free.
  std::vector<EarliestFirst<double>> free_at_;
  std::size_t joined_ = 0;
  EarliestFirst<Attempt> retries_;
};

}  // namespace

Tally simulate(const Setup& setup, int repeats, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  Tally tally;
  std::vector<float> latencies;
  for (int repeat = 0; repeat < repeats; ++repeat) OneRun(setup, random, tally, latencies).run();
  const auto p99 = latencies.begin() + std::ssize(latencies) * 99 / 100;
  std::nth_element(latencies.begin(), p99, latencies.end());
  return {tally.requests / repeats, tally.failures / repeats, *p99};
}

}  // namespace request_by_request
