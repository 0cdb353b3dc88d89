#include "tests/import/kubernetes/reading.h"

namespace fleetsim::import::kubernetes {
namespace {

using testing::HasSubstr;

/// "'CPU' 'MEMORY' 'CPU LIMIT'" of a pod, beside any other objects.
std::string requests_of(std::string_view pod, const std::string& others = "") {
  const Reading read(workload({.containers = pod}) + others);
  return fmt::format("{} {} {}", read["web.cpu"], read["web.memory"], read["web.cpu_limit"]);
}

std::string container_range(std::string_view item) {
  return document("v1", "LimitRange", "name: range",
                  fmt::format("spec: {{limits: [{{type: Container, {}}}]}}", item));
}

// The figures of the next five tests are those of the pages that they name, on kubernetes.io.

TEST(ManifestRequests, ResourceManagementForPodsAndContainers) {
  EXPECT_EQ(requests_of(R"(containers: [
      {resources: {requests: {memory: 64Mi, cpu: 250m}, limits: {memory: 128Mi, cpu: 500m}}},
      {resources: {requests: {memory: 64Mi, cpu: 250m}, limits: {memory: 128Mi, cpu: 500m}}}])"),
            "'500m' '128Mi' '1'");
  // 123 times 2^20 is 128,974,848.
  for (const auto& [written, meant] :
       {std::pair("128974848", "123Mi"), std::pair("128974848000m", "123Mi"),
        std::pair("123Mi", "123Mi"), std::pair("129e6", "129M"), std::pair("129M", "129M")}) {
    EXPECT_EQ(requests_of(fmt::format(
                  "containers: [{{resources: {{requests: {{cpu: 0.1, memory: {}}}}}}}]", written)),
              fmt::format("'100m' '{}' ", meant));
  }
  const Reading slip(
      workload({.containers = "containers: [{resources: {requests: {memory: 400m}}}]"}));
  EXPECT_EQ(slip["web.memory"], "");
  EXPECT_THAT(slip.warnings(), HasSubstr("`memory: 400m` is a count of bytes"));
}

TEST(ManifestRequests, PodOverhead) {
  EXPECT_EQ(requests_of(R"(runtimeClassName: kata, containers: [
                {resources: {limits: {cpu: 500m, memory: 100Mi}}},
                {resources: {limits: {cpu: 1500m, memory: 100Mi}}}])",
                        document("node.k8s.io/v1", "RuntimeClass", "name: kata",
                                 "overhead: {podFixed: {memory: 120Mi, cpu: 250m}}")),
            "'2250m' '320Mi' '2250m'");
}

TEST(ManifestRequests, AssignPodLevelResources) {
  EXPECT_EQ(requests_of(R"(
      resources: {requests: {cpu: 1, memory: 100Mi}, limits: {cpu: 1, memory: 200Mi}},
      containers: [
        {resources: {requests: {cpu: 0.5, memory: 50Mi}, limits: {cpu: 0.5, memory: 100Mi}}},
        {name: second}])"),
            "'1' '100Mi' '1'");
}

TEST(ManifestRequests, DefaultMemoryRequestsForANamespace) {
  const std::string range =
      container_range("default: {memory: 512Mi}, defaultRequest: {memory: 256Mi}");
  EXPECT_EQ(requests_of("containers: [{name: a}]", range), " '256Mi' ");
  EXPECT_EQ(requests_of("containers: [{resources: {limits: {memory: 1Gi}}}]", range), " '1Gi' ");
  EXPECT_EQ(requests_of("containers: [{resources: {requests: {memory: 128Mi}}}]", range),
            " '128Mi' ");
}

TEST(ManifestRequests, DefaultCpuRequestsForANamespace) {
  const std::string range = container_range("default: {cpu: 1}, defaultRequest: {cpu: 0.5}");
  EXPECT_EQ(requests_of("containers: [{name: a}]", range), "'500m'  '1'");
  EXPECT_EQ(requests_of("containers: [{resources: {limits: {cpu: 1}}}]", range), "'1'  '1'");
  EXPECT_EQ(requests_of("containers: [{resources: {requests: {cpu: 0.75}}}]", range),
            "'750m'  '1'");
}

TEST(ManifestRequests, ALimitRangeHoldsInItsOwnNamespaceAndDefaultsFromItsMaximum) {
  const Reading read(
      workload({.containers = "containers: [{name: a}]"}) +
      workload({.name = "api", .in_namespace = "other", .containers = "containers: [{name: a}]"}) +
      container_range("max: {cpu: 800m}, min: {cpu: 200m}"));
  EXPECT_EQ(read["web.cpu"], "'800m'");
  EXPECT_EQ(read["api.cpu"], "");
  EXPECT_THAT(Reading(workload() + container_range("min: {cpu: 600m}")).warnings(),
              HasSubstr("a LimitRange refuses these pods"));
}

TEST(ManifestRequests, TheLargestInitContainerCountsForEachResourceByItself) {
  // CPU: max(700, 100, 200 + 300). Memory: max(100, 300, 200 + 200).
  EXPECT_EQ(requests_of(R"(
      initContainers: [{resources: {requests: {cpu: 700m, memory: 100Mi}}},
                       {resources: {requests: {cpu: 100m, memory: 300Mi}}}],
      containers: [{resources: {limits: {cpu: 200m, memory: 200Mi}}},
                   {resources: {limits: {cpu: 300m, memory: 200Mi}}}])"),
            "'700m' '400Mi' '700m'");
}

TEST(ManifestRequests, ASidecarRunsBesideTheInitContainersThatFollowIt) {
  const std::string_view sidecar = "{restartPolicy: Always, resources: {requests: {cpu: 200m}}}";
  const std::string_view init = "{resources: {requests: {cpu: 900m}}}";
  const auto cpu_of = [](std::string_view first, std::string_view second) {
    return Reading(
        workload({.pod = fmt::format("initContainers: [{}, {}]", first, second)}))["web.cpu"];
  };
  // The app container requests 500m.
  EXPECT_EQ(cpu_of(sidecar, init), "'1100m'");
  EXPECT_EQ(cpu_of(init, sidecar), "'900m'");
  EXPECT_EQ(cpu_of(sidecar, sidecar), "'900m'");
  EXPECT_EQ(cpu_of(sidecar, "{name: small}"), "'700m'");
}

TEST(ManifestRequests, ALimitStandsInOnlyForARequestThatIsAbsent) {
  EXPECT_EQ(
      requests_of("containers: [{resources: {requests: {cpu: 0}, limits: {cpu: 2, memory: 1Gi}}}]"),
      " '1Gi' '2'");
  EXPECT_EQ(requests_of("containers: [{resources: {limits: {cpu: 2}}}, {name: unlimited}]"),
            "'2'  ");
  EXPECT_EQ(requests_of("resources: {limits: {cpu: 2, memory: 2Gi}}, "
                        "containers: [{resources: {requests: {cpu: 70m}}}]"),
            "'70m' '2Gi' '2'");
}

TEST(ManifestRequests, GpusCountAndOtherResourcesAreNamed) {
  const Reading read(workload(
      {.containers =
           "containers: [{resources: {limits: {nvidia.com/gpu: 2, example.com/fpga: 1}}}]"}));
  EXPECT_EQ(read["web.gpu"], "2");
  EXPECT_THAT(read.warnings(), HasSubstr("`example.com/fpga` is not simulated"));
  EXPECT_THAT(read.warnings(), HasSubstr("request no CPU or memory"));
}

TEST(ManifestRequests, WhatKubernetesRefusesIsRefused) {
  for (const auto& [resources, words] :
       {std::pair("requests: {cpu: 2}, limits: {cpu: 1}", "above its limit"),
        std::pair("requests: {memory: 1GB}", "`memory` cannot be `1GB`"),
        std::pair("requests: {cpu: -1}", "`cpu` cannot be `-1`"),
        std::pair("requests: {memroy: 1Gi}", "did you mean `memory`?"),
        std::pair("requests: [cpu]", "`requests` is not a mapping")}) {
    EXPECT_THAT(refusal(workload(
                    {.containers = fmt::format("containers: [{{resources: {{{}}}}}]", resources)})),
                HasSubstr(words));
  }
}

}  // namespace
}  // namespace fleetsim::import::kubernetes
