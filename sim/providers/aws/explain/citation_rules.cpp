#include "sim/run/explain/citation_rules.h"

#include "sim/base/check.h"
#include "sim/providers/aws/parts.h"

namespace fleetsim::aws {
namespace {
using namespace run;
class UnwrittenCitationRules final : public CitationRules {
 public:
  Citations of_topic(const fleet::GroupController&, SettingsTopic) const override { return {}; }
  Citations of_wait(const fleet::GroupController&, fleet::Awaited,
                    const fleet::Wait&) const override {
    return {};
  }
  Citations of_event(const fleet::GroupController&, const EventBody&) const override { return {}; }
  Citations of_rejection(const fleet::GroupController&,
                         const observe::RejectedRequest&) const override {
    return {};
  }
};
}
const CitationRules& citation_rules() {
  static const UnwrittenCitationRules it;
  return it;
}

}  // namespace fleetsim::aws
