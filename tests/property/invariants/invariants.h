#pragma once

#include <fmt/core.h>

#include <memory>
#include <stdexcept>

#include "sim/run/simulation.h"
#include "tests/property/invariants/ledger.h"

namespace fleetsim {

/// Ends the run with a message that says which promise was broken.
template <class... Arguments>
void insist(bool holds, fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  if (!holds) throw std::runtime_error(fmt::format(message, std::forward<Arguments>(arguments)...));
}

/// What an invariant may look at: the simulator's own state, and the log's account of it.
struct Scene {
  run::Simulation& simulation;
  const ScenarioSpec& scenario;
  const Ledger& ledger;

  bool is_aws() const { return present(scenario.provider).name == "aws"; }
  Time now() const { return simulation.world().now(); }
  const fleet::Group& group(GroupId id) const { return simulation.group(id); }
  const Profile& profile(ProfileId id) const { return simulation.world().journal.profiles()[id]; }
};

class Invariant {
 public:
  explicit Invariant(const Scene& watched) : scene(watched) {}
  virtual ~Invariant() = default;

  /// The ledger already holds the event.
  virtual void on_event(const Event&) {}
  virtual void after_step() {}
  virtual void at_end(const run::Outcome&) {}

 protected:
  Scene scene;
};

/// Causes precede effects, and instances and refreshes change state only in legal ways.
std::unique_ptr<Invariant> lawful_log(const Scene& scene);
/// The log, the fleets, their indexes, the cloud and the metrics all count the same instances.
std::unique_ptr<Invariant> counts_agree(const Scene& scene);
/// No launch overdraws stock, addresses or a quota, or lands in a zone that is down.
std::unique_ptr<Invariant> supply_is_respected(const Scene& scene);
/// Sizes stay within their bounds but for the documented overshoots; suspended processes rest.
std::unique_ptr<Invariant> sizes_are_bounded(const Scene& scene);
std::unique_ptr<Invariant> aws_sizes_are_bounded(const Scene& scene);

/// A refresh never itself takes a group under its healthy floor.
std::unique_ptr<Invariant> refresh_keeps_its_floor(const Scene& scene);
/// While it is open, nothing takes the group above its ceiling.
std::unique_ptr<Invariant> refresh_keeps_its_ceiling(const Scene& scene);

/// On AWS the ceiling binds replacements, and not scaling. A maintenance policy sets one too.
std::unique_ptr<Invariant> aws_replacements_keep_their_ceiling(const Scene& scene);
/// An AWS refresh that succeeds, or is rolled back, has replaced all that it had to.
std::unique_ptr<Invariant> aws_refresh_does_its_job(const Scene& scene);

/// No node is overcommitted, no pod sits where it may not, no drain breaks a budget, and once
/// troubles end every pod that could run does, and the autoscalers come to rest.
std::unique_ptr<Invariant> pods_are_respected(const Scene& scene);
/// Each pod is placed within its affinity, spread and volume, preempts only lower priorities, and
/// stays pending only if no node would take it.
std::unique_ptr<Invariant> placement_is_lawful(const Scene& scene);
/// An ordinal has one pod at a time, and an HPA keeps to its bounds and its policies.
std::unique_ptr<Invariant> replicas_are_lawful(const Scene& scene);
/// Whenever a group is short or its refresh waits, the controller has a reason that is true, and
/// `explain` gives it.
std::unique_ptr<Invariant> waits_are_explained(const Scene& scene);
/// Whenever a pool's rollout is open or has failed, it has a reason that is true, and `explain`
/// gives it.
std::unique_ptr<Invariant> rollouts_are_explained(const Scene& scene);
/// Each of a load's requests is answered, fails or is dropped, and its metrics agree on how many.
std::unique_ptr<Invariant> requests_are_conserved(const Scene& scene, LoadOwner owner);
/// Each of a group's jobs is done, runs, waits or is held back, and none waits beside a free slot.
std::unique_ptr<Invariant> jobs_are_conserved(const Scene& scene, GroupId group);
/// Once troubles end, each group comes to rest at its size. Under `chronic` ones it keeps trying.
std::unique_ptr<Invariant> groups_settle(const Scene& scene, bool chronic);

}  // namespace fleetsim
