#include "sim/traffic/traffic.h"

namespace fleetsim::traffic {

Traffic::Traffic(fleet::Group& group) {
  ChangeListener& listener = *this;
  if (group.spec.load) requests_ = std::make_unique<Requests>(group, listener);
  if (group.spec.jobs) jobs_ = std::make_unique<Jobs>(group, listener);
}

void Traffic::watch(fleet::MemberStates& members) {
  if (requests_) members.watch(requests_->watcher());
  if (jobs_) members.watch(*jobs_);
}

}  // namespace fleetsim::traffic
