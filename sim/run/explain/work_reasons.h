#pragma once

#include "sim/run/explain/explanation.h"

namespace fleetsim::run {

/// 0 if no request is answered, or the load has no service time.
double p99_of(const TrafficFlow& flow);
/// The same on an idle, warm instance of an ordinary image.
double idle_p99_of(const TrafficFlow& flow);
/// Whether more than a trickle of requests is dropped.
bool is_overloaded(const TrafficFlow& flow);
/// Whether the p99 is well above the idle one.
bool is_slow(const TrafficFlow& flow);

/// Puts into words how one group's requests or jobs stand now. Each list is empty if there is
/// nothing of its kind to say.
class WorkReasons {
 public:
  WorkReasons(const fleet::GroupController& controller, const traffic::Traffic& traffic)
      : controller_(controller),
        group_(controller.group()),
        requests_(traffic.requests()),
        jobs_(traffic.jobs()) {}

  bool is_overloaded() const {
    return requests_ != nullptr && run::is_overloaded(requests_->flow());
  }
  bool is_slow() const { return requests_ != nullptr && run::is_slow(requests_->flow()); }
  /// The latest event that made things worse.
  EventId harm() const;

  /// The figures in one sentence.
  std::vector<Step> summary() const;
  std::vector<Step> of_errors() const;
  std::vector<Step> of_overload() const;
  std::vector<Step> of_latency() const;
  std::vector<Step> of_uneven_load() const;
  std::vector<Step> of_waiting_jobs() const;

 private:
  Step say(std::string text, Citations settings = {}) const;
  const Image& image(ImageId id) const { return group_.world.scenario.cloud.images[id]; }
  Citations cite_slowness(const TargetFlow& target) const;
  Citations cite_ejection() const;
  Citations cite_balancing() const;

  const fleet::GroupController& controller_;
  const fleet::Group& group_;
  const traffic::Requests* requests_;
  const traffic::Jobs* jobs_;
};

}  // namespace fleetsim::run
