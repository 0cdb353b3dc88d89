#include "tests/property/invariants/ledger.h"

#include "tests/property/invariants/invariants.h"

namespace fleetsim {

void Ledger::enter(const Event& event, const Profiles& profiles) {
  // A rollout changes a node's image where it stands.
  const auto* happening = std::get_if<ClusterEvent>(&event.body);
  if (happening != nullptr && happening->kind == ClusterEvent::Kind::kBatch)
    rolled_.insert(*happening->pool);
  if (const auto* reclaim = std::get_if<SpotReclaimed>(&event.body)) {
    Entry& entry = instances_[{profiles[reclaim->profile].group, reclaim->name}];
    insist(entry.labels.market == Market::kSpot && entry.holds_stock(),
           "something other than a running spot instance was reclaimed");
    entry.reclaimed = true;
  }
  const auto* change = std::get_if<InstanceChanged>(&event.body);
  if (change == nullptr) return;
  const Profile& labels = profiles[change->profile];
  const Key key{labels.group, change->name};
  Entry& entry = instances_[key];
  insist(entry.state == change->from, "instance {} left {}, but was {}", index_of(change->name),
         name_of(change->from), name_of(entry.state));
  insist(entry.state == State::kTerminated ||
             (entry.labels.zone == labels.zone && entry.labels.type == labels.type &&
              entry.labels.market == labels.market &&
              (entry.labels.image == labels.image || rolled_.contains(labels.group))),
         "instance {} changed its labels", index_of(change->name));
  insist(!entry.reclaimed || !is_committed(change->to), "a reclaimed instance came back");
  entry.labels = labels;
  entry.state = change->to;
  if (entry.state == State::kTerminated) instances_.erase(key);
}

}  // namespace fleetsim
