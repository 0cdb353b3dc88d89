// Scenarios of tools/soak that an invariant once misjudged. What it found in the simulator itself
// is among the unit tests, in the files named found_test.cpp.

#include <gtest/gtest.h>

#include "tests/property/audit.h"

namespace fleetsim {
namespace {

TEST(Misjudged, TheFirstInstancesAreNotLaunchedByARefreshThatStartsWithThem) {
  audit({R"({
    "duration": "1h",
    "cloud": {"zones": ["a"], "instance_types": {"t": {"vcpu": 2, "price": 0.1}}},
    "groups": {"web": {"min_size": 0, "max_size": 4, "desired_capacity": 2,
      "configurations": {"v1": {"instance_types": ["t"], "image_id": "old"}},
      "instances": [{"zone": "a", "count": 8}]}},
    "timeline": [{"at": 0, "do": "start_refresh", "desired_configuration_image_id": "new",
                  "min_healthy_percentage": 50, "max_healthy_percentage": 100}]})"},
        {});
}

TEST(Misjudged, AProtectedInstanceMayGoAfterItHasRecoveredFromAFailedCheck) {
  audit(generate_aws_scenario(39009), {});
  audit(generate_aws_scenario(46345), {});
}

TEST(Misjudged, AGroupWhoseUnhealthyInstanceHasJustCrashedIsNotAtRest) {
  audit(generate_aws_scenario(47145), {});
}

TEST(Misjudged, AHeavyInstanceGoesAloneAlthoughAReclaimedOneIsStillBeingRemoved) {
  audit(generate_scenario(58467), {});
}

TEST(Misjudged, AGroupStaysTooLargeWhileJobsProtectItsInstances) {
  audit(generate_scenario(85667), {});
  audit(generate_scenario(109151), {});
}

TEST(Misjudged, AHeavyInstanceAndItsReplacementsBothPassTheCeilingOfARebalance) {
  audit(generate_aws_scenario(591598), {});
}

TEST(Misjudged, AWaveAndABatchOfHeavierReplacementsStartTogether) {
  audit(generate_aws_scenario(93199), {});
}

TEST(Misjudged, ABrokenNodeTakesARunningPodJustBeforeADrainOfUnhealthyOnes) {
  audit(generate_cluster(548760), {});
}

TEST(Misjudged, AWarmPoolStaysLargerWhileItsRefreshWaitsForAnAlarmsData) {
  audit(generate_aws_scenario(693684), {});
  audit(generate_aws_scenario(856013), {});
}

TEST(Misjudged, AnHpaFlapsWhileOneZoneIsOverloaded) {
  audit(generate_cluster(133285), {});
  audit(generate_cluster(171795), {});
}

TEST(Misjudged, TheAutoscalerFlapsWhileABudgetSheltersExpendablePods) {
  audit(generate_cluster(343370), {});
}

}  // namespace
}  // namespace fleetsim
