// Budgets, HPAs, PriorityClasses and claims, and how each finds its workload.

#include "tests/import/kubernetes/reading.h"

namespace fleetsim::import::kubernetes {
namespace {

using testing::HasSubstr;

std::string budget(std::string_view spec, std::string_view metadata = "name: budget",
                   std::string_view api_version = "policy/v1") {
  return document(api_version, "PodDisruptionBudget", metadata, fmt::format("spec: {{{}}}", spec));
}

std::string hpa(std::string_view spec, std::string_view api_version = "autoscaling/v2",
                std::string_view metadata = "name: web") {
  return document(api_version, "HorizontalPodAutoscaler", metadata,
                  fmt::format("spec: {{scaleTargetRef: {{kind: Deployment, name: web}}, "
                              "minReplicas: 2, maxReplicas: 9, {}}}",
                              spec));
}

std::string resource_metric(std::string_view source) {
  return fmt::format("metrics: [{{type: Resource, resource: {{{}}}}}]", source);
}

TEST(ManifestBudgets, ABudgetSelectsPodsInItsOwnNamespace) {
  const Reading read(workload({.labels = "tier: front"}) +
                     workload({.name = "api", .in_namespace = "other", .labels = "tier: front"}) +
                     budget("minAvailable: 50%, unhealthyPodEvictionPolicy: AlwaysAllow, "
                            "selector: {matchLabels: {tier: front}}"));
  EXPECT_EQ(read["web.min_available"], "'50%'");
  EXPECT_EQ(read["web.unhealthy_pod_eviction_policy"], "'AlwaysAllow'");
  EXPECT_EQ(read["api.min_available"], "");
  EXPECT_EQ(read.warnings(), "");
}

TEST(ManifestBudgets, EachOperatorOfASelector) {
  const std::string three = workload({.name = "a", .labels = "tier: front"}) +
                            workload({.name = "b", .labels = "tier: back"}) +
                            workload({.name = "c"});
  for (const auto& [test, covered] :
       {std::pair("operator: In, values: [front, side]", "1--"),
        std::pair("operator: NotIn, values: [front]", "-11"), std::pair("operator: Exists", "11-"),
        std::pair("operator: DoesNotExist", "--1")}) {
    const Reading read(
        three +
        budget(fmt::format("maxUnavailable: 1, selector: {{matchExpressions: [{{key: tier, {}}}]}}",
                           test)));
    std::string found;
    for (const char* path : {"a.max_unavailable", "b.max_unavailable", "c.max_unavailable"})
      found += read[path].empty() ? "-" : read[path];
    EXPECT_EQ(found, covered) << test;
  }
}

TEST(ManifestBudgets, AnEmptySelectorMatchesAllPodsExceptInTheBeta) {
  const std::string_view spec = "maxUnavailable: 1, selector: {}";
  EXPECT_EQ(Reading(workload() + budget(spec))["web.max_unavailable"], "1");
  for (const std::string& idle :
       {budget(spec, "name: b", "policy/v1beta1"), budget("maxUnavailable: 1")}) {
    const Reading read(workload() + idle);
    EXPECT_EQ(read["web.max_unavailable"], "");
    EXPECT_THAT(read.warnings(), HasSubstr("selects no workload"));
  }
  EXPECT_THAT(refusal(workload() + budget("maxUnavailable: 1, selector: {app: web}")),
              HasSubstr("under `matchLabels`"));
}

TEST(ManifestBudgets, OneBudgetOverSeveralWorkloadsAllowsEachItsSlack) {
  const Reading read(workload({.spec = "replicas: 3"}) +
                     workload({.name = "api", .spec = "replicas: 4"}) +
                     budget("minAvailable: 5, selector: {}"));
  EXPECT_EQ(read["web.max_unavailable"] + read["api.max_unavailable"], "22");
  EXPECT_THAT(read.warnings(), HasSubstr("covers several workloads"));
}

TEST(ManifestBudgets, TwoBudgetsOnOnePodBlockEveryEviction) {
  const Reading read(workload() + budget("minAvailable: 1, selector: {}") +
                     budget("maxUnavailable: 3, selector: {}", "name: second"));
  EXPECT_EQ(read["web.max_unavailable"], "0");
  EXPECT_EQ(read["web.min_available"], "");
  EXPECT_THAT(read.warnings(), HasSubstr("another budget selects too"));
}

TEST(ManifestAutoscalers, EachVersionGivesItsTarget) {
  // The pod requests 500m, of which 200m is 40%.
  for (const auto& [text, percent] :
       {std::pair(hpa("", "autoscaling/v1"), "80"),
        std::pair(hpa("targetCPUUtilizationPercentage: 50", "autoscaling/v1"), "50"),
        std::pair(
            hpa(resource_metric("name: cpu, targetAverageUtilization: 55"), "autoscaling/v2beta1"),
            "55"),
        std::pair(
            hpa(resource_metric("name: cpu, targetAverageValue: 200m"), "autoscaling/v2beta1"),
            "40"),
        std::pair(
            hpa(resource_metric("name: cpu, target: {type: Utilization, averageUtilization: 65}")),
            "65"),
        std::pair(
            hpa(resource_metric("name: cpu, target: {type: AverageValue, averageValue: 200m}")),
            "40")}) {
    const Reading read(workload() + text);
    EXPECT_EQ(
        read["web.hpa"],
        fmt::format("{{'min_replicas':2,'max_replicas':9,'target_cpu_utilization':{}}}", percent));
    EXPECT_EQ(read["web.replicas"], "");
    EXPECT_EQ(read.warnings(), "");
  }
}

TEST(ManifestAutoscalers, UtilisationIsOfTheRunningContainersAlone) {
  // The init container makes the pod's request 1000m, and has ended before the HPA looks.
  const Reading read(workload({.pod = "initContainers: [{resources: {requests: {cpu: 1}}}]"}) +
                     hpa(""));
  EXPECT_EQ(read["web.hpa.target_cpu_utilization"], "80");
}

TEST(ManifestAutoscalers, BehaviorIsCopied) {
  const Reading read(workload() + hpa(R"(behavior: {
      scaleUp: {tolerance: 50m, policies: [{type: Pods, value: 2, periodSeconds: 60}]},
      scaleDown: {stabilizationWindowSeconds: 0, selectPolicy: Disabled}})"));
  EXPECT_EQ(read["web.hpa.behavior.scale_up"],
            "{'tolerance':0.05,'policies':[{'type':'Pods','value':2,'period_seconds':60}]}");
  EXPECT_EQ(read["web.hpa.behavior.scale_down"],
            "{'stabilization_window_seconds':0,'select_policy':'Disabled'}");
}

TEST(ManifestAutoscalers, OneThatCannotScaleIsLeftOutWithAWarning) {
  const struct {
    std::string text;
    const char* replicas;
    const char* why;
  } cases[] = {
      {workload({.spec = "replicas: 20"}) + hpa(resource_metric("name: memory")), "9",
       "memory metric"},
      {workload() + hpa("metrics: [{type: External}]"), "2", "External metric"},
      {workload({.pod = "initContainers: [{restartPolicy: Always}]"}) + hpa(""), "2",
       "requests no CPU"},
      {workload({.spec = "replicas: 0"}) + hpa(""), "0", "`replicas: 0`"},
      {workload({.in_namespace = "other"}) + hpa(""), "1", "in its namespace"},
      {workload({.kind = "StatefulSet"}) + hpa(""), "1", "its target is no"},
      {workload() + hpa("") + hpa("", "autoscaling/v2", "name: second"), "1", "share a target"}};
  for (const auto& each : cases) {
    const Reading read(each.text);
    EXPECT_EQ(read["web.hpa"], "") << each.why;
    EXPECT_EQ(read["web.replicas"], each.replicas) << each.why;
    EXPECT_THAT(read.warnings(), HasSubstr(each.why));
  }
}

TEST(ManifestPriorities, APodTakesItsClassOrElseTheDefault) {
  const auto priority_class = [](std::string_view name, std::string_view rest) {
    return document("scheduling.k8s.io/v1", "PriorityClass", fmt::format("name: {}", name), rest);
  };
  const Reading read(priority_class("batch", "value: -5, preemptionPolicy: Never") +
                     priority_class("usual", "value: 10, globalDefault: true") +
                     priority_class("idle", "value: 1") +
                     workload({.name = "a", .pod = "priorityClassName: batch"}) +
                     workload({.name = "b"}) +
                     workload({.name = "c", .pod = "priorityClassName: system-cluster-critical"}) +
                     workload({.name = "d", .pod = "priorityClassName: absent, priority: 7"}) +
                     workload({.name = "e", .pod = "priorityClassName: absent"}));
  EXPECT_EQ(read["a.priority"] + read["a.preemption_policy"], "-5'Never'");
  EXPECT_EQ(read["b.priority"], "10");
  EXPECT_EQ(read["c.priority"], "2000000000");
  EXPECT_EQ(read["d.priority"], "7");
  EXPECT_EQ(read["e.priority"], "");
  EXPECT_THAT(read.warnings(), HasSubstr("Deployment e: the PriorityClass `absent` is not"));
  EXPECT_THAT(read.warnings(), HasSubstr("PriorityClass idle: left out"));
}

TEST(ManifestVolumes, OnlyAClaimForOneNodeHoldsAPodToAZone) {
  for (const auto& [mode, is_zonal] :
       {std::pair("ReadWriteOnce", "true"), std::pair("ReadWriteMany", "")}) {
    const std::string spec = fmt::format("spec: {{accessModes: [{}]}}", mode);
    const Reading read(
        document("v1", "PersistentVolumeClaim", "name: data", spec) +
        workload({.pod = "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]"}) +
        workload({.name = "db",
                  .kind = "StatefulSet",
                  .spec = fmt::format("volumeClaimTemplates: [{{{}}}]", spec)}));
    EXPECT_EQ(read["web.zonal_volume"], is_zonal);
    EXPECT_EQ(read["db.zonal_volume"], is_zonal);
    EXPECT_EQ(read.warnings(), "");
  }
  EXPECT_THAT(
      Reading(workload({.pod = "volumes: [{persistentVolumeClaim: {claimName: x}}]"})).warnings(),
      HasSubstr("is taken for a disk in one zone"));
}

TEST(ManifestVolumes, LocalStorageIsAsTheAutoscalerSeesIt) {
  const auto is_local = [](std::string_view source, std::string_view annotations = "") {
    return Reading(workload({.annotations = annotations,
                             .pod = fmt::format("volumes: [{{name: v, {}}}]",
                                                source)}))["web.local_storage"] == "true";
  };
  EXPECT_TRUE(is_local("emptyDir: {}"));
  EXPECT_TRUE(is_local("emptyDir: null"));
  EXPECT_TRUE(is_local("hostPath: {path: /var}"));
  EXPECT_FALSE(is_local("emptyDir: {medium: Memory}"));
  EXPECT_FALSE(is_local("configMap: {name: c}"));
  EXPECT_FALSE(is_local("emptyDir: {}",
                        "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: 'u,v'"));
}

}  // namespace
}  // namespace fleetsim::import::kubernetes
