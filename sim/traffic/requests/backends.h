#pragma once

#include <span>
#include <vector>

#include "sim/traffic/requests/queue.h"
#include "sim/traffic/requests/targets.h"

namespace fleetsim::traffic {

/// Alike instances that have a queue each, or some instances that share one.
struct Backend {
  /// What sets its instances apart from other backends'. A shared queue has only a zone, and that
  /// only if requests stay within their zone.
  struct Key {
    std::optional<ZoneId> zone;
    ImageId image{};
    double vcpus = 0;
    bool is_cold = false;
    double ramp = 1;
    bool operator==(const Key&) const = default;
  };

  Key key;
  double instances = 0;
  /// How many alike queues it stands for.
  double queues = 1;
  /// Of all attempts, the share that goes to each of them.
  double share = 0;
  /// The share of the attempts that it answers with an error.
  double error_rate = 0;
  /// Of each queue. `arrivals` are those of the latest flow.
  QueueLoad load;
  /// None without a service time.
  std::optional<Queue> queue;
};

/// Some of a backend's instances, or some that are down.
struct Route {
  TargetCount target;
  double instances = 0;
  double slowdown = 1;
  /// Of all attempts, the share that goes to them together.
  double share = 0;
  /// None if they are down.
  std::optional<std::size_t> backend;
};

/// How attempts are split among a group's instances (TRF-4), and the queues that they join.
class Backends {
 public:
  Backends(const LoadSpec& load, const Table<ImageId, Image>& images)
      : load_(load), images_(images) {}

  /// Follows a change in the registered instances. Those that stay keep their backlog.
  void arrange(std::span<const TargetCount> targets);
  /// Lets time pass under the latest arrivals. True if `arrange` could now merge some backends.
  bool advance(double seconds);

  std::span<Backend> all() { return backends_; }
  const std::vector<Route>& routes() const { return routes_; }
  double capacity() const { return capacity_; }

 private:
  bool shares_queues() const;
  double slowdown_of(const TargetCount& target) const;
  Backend::Key key_of(const TargetCount& target) const;
  bool is_sent_requests(const TargetCount& target, std::span<const TargetCount> all) const;
  void split(std::span<const TargetCount> targets);
  void gather();
  void carry_over(const Backend& wanted);
  void spread_routes();

  const LoadSpec& load_;
  const Table<ImageId, Image>& images_;
  std::vector<Backend> backends_;
  std::vector<Route> routes_;
  double capacity_ = 0;
  // `arrange` runs for every instance that comes or goes, so it reuses these.
  std::vector<Route> whole_routes_;
  std::vector<Backend> wanted_;
  std::vector<Backend> earlier_;
};

}  // namespace fleetsim::traffic
