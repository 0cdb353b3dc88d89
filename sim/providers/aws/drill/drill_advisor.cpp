#include "sim/study/drill/drill_advisor.h"

#include "sim/base/check.h"
#include "sim/providers/aws/parts.h"

namespace fleetsim::aws {
namespace {
using namespace study;
class UnwrittenDrillAdvisor final : public DrillAdvisor {
 public:
  const DrillWords& words() const override { report_bug("not written yet"); }
  const FixAdvisor& fixes() const override { report_bug("not written yet"); }
  RefreshRequest image_refresh(ImageId, const RefreshRequest*) const override {
    report_bug("not written yet");
  }
  GroupChange image_rollout(const GroupSpec&, ImageId) const override {
    report_bug("not written yet");
  }
  bool rollout_pauses(const GroupSpec&) const override { report_bug("not written yet"); }
  Duration refresh_time_max() const override { report_bug("not written yet"); }
  bool refuses_refresh(const GroupSpec&) const override { report_bug("not written yet"); }
  bool is_about_refused_refresh(WarningCode) const override { report_bug("not written yet"); }
  bool differ_in_spot_share(const GroupSettings&, bool, const GroupSettings&, bool) const override {
    report_bug("not written yet");
  }
  std::string_view way_to_change_in_place(std::string_view) const override {
    report_bug("not written yet");
  }
};
}
const DrillAdvisor& drill_advisor() {
  static const UnwrittenDrillAdvisor it;
  return it;
}

}  // namespace fleetsim::aws
