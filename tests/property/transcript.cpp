#include "tests/property/transcript.h"

namespace fleetsim {
namespace {

template <class... Values>
std::array<double, 7> as_fields(Values... values) {
  return {static_cast<double>(values)...};
}

double zone_field(std::optional<ZoneId> zone) { return zone ? static_cast<double>(*zone) : -1; }

double refusal_field(std::optional<Refusal> refusal) {
  return !refusal ? -1 : RandomKey().of(refusal->code).fraction();
}

/// Ids of profiles depend on when each was first needed, so this goes by the labels.
double profile_field(const Profile& labels) {
  RandomKey hash;
  for (const double label : as_fields(labels.group, labels.zone, labels.type, labels.market,
                                      labels.configuration, labels.image, labels.refreshed)) {
    hash = hash.of(index_of(label));
  }
  return hash.fraction();
}

}  // namespace

void Transcript::on_event(const Event& event, const Profiles& profiles) {
  const auto labels = [&](const auto& body) { return profile_field(profiles[body.profile]); };
  const Overloaded fields_of{
      [](const ActionTaken& e) { return as_fields(e.entry, zone_field(e.zone), e.length.count()); },
      [](const ActionRefused& e) { return as_fields(e.entry, refusal_field(e.refusal)); },
      [](const FaultEnded& e) { return as_fields(e.entry, zone_field(e.zone)); },
      [&](const InstanceChanged& e) {
        return as_fields(labels(e), e.name, e.from, e.to, e.reason);
      },
      [&](const SpotNoticed& e) { return as_fields(labels(e), e.name, e.why); },
      [&](const SpotReclaimed& e) { return as_fields(labels(e), e.name); },
      [&](const InstanceCrashed& e) { return as_fields(labels(e), e.name); },
      [&](const JobsInterrupted& e) {
        return as_fields(labels(e), e.name, e.count, e.lost_work.count());
      },
      [&](const LaunchFailed& e) { return as_fields(labels(e), e.count, e.reason, e.failure); },
      [](const ActivityChanged& e) {
        return as_fields(e.group, e.kind, e.status, e.failure, e.done, e.failed,
                         refusal_field(e.refusal));
      },
      [](const RefreshChanged& e) { return as_fields(e.group, e.status, e.checkpoint, e.percent); },
      [](const SizeSet& e) {
        return as_fields(e.group, e.min_size, e.max_size, e.desired.value_or(-1));
      },
      [](const PolicyFired& e) { return as_fields(e.group, e.kind, e.index, e.value); },
      [](const GaveUp& e) { return as_fields(e.group); },
      [](const ClusterEvent& e) {
        return as_fields(e.kind, e.why, e.pool.value_or(GroupId{}), e.node.value_or(InstanceName{}),
                         e.workload.value_or(WorkloadId{}), e.count);
      }};
  lines_.push_back({event.at, event.cause, event.obstacle, event.body.index(),
                    std::visit(fields_of, event.body)});
}

}  // namespace fleetsim
