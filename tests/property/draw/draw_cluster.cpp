// Random node pools, workloads, and what may befall them.
#include "tests/property/draw/generator.h"
#include "tests/property/draw/sketch.h"

namespace fleetsim {
namespace {

class ClusterDrawer {
 public:
  explicit ClusterDrawer(std::uint64_t seed)
      : seed_(seed), sketch_{.dice = Dice(RandomKey(seed, 1)), .zones = {"a", "b"}} {}

  Draft scenario() {
    has_pod_rules_ = dice_.chance(70);
    if (dice_.chance(40)) sketch_.zones.emplace_back("c");
    Draft pools = Draft::object();
    for (const std::string& name : pools_) pools.set(name, pool());
    Draft workloads = Draft::object();
    for (int left = dice_.between(1, 3); left > 0; --left)
      workloads_.push_back(fmt::format("w{}", left));
    for (const std::string& name : workloads_) workloads.set(name, workload());
    Draft daemon_sets = Draft::object();
    if (has_pod_rules_ && dice_.chance(30)) daemon_sets.set("agent", draw_daemon_set(dice_));
    Draft timeline = Draft::list();
    for (int left = dice_.between(1, 7); left > 0; --left) timeline.add(action());
    return Draft::object()
        .set("seed", seed_)
        .set("duration", kRunEnds)
        .set("cloud", cloud())
        .set("node_pools", pools)
        .set("workloads", workloads)
        .set("daemon_sets", daemon_sets)
        .set("cluster", cluster())
        .set("autoscaler", autoscaler())
        .set("timeline", timeline)
        .set("assumptions", assumptions());
  }

 private:
  Draft assumptions() {
    return Draft::object()
        .set("launch_failures_reported", dice_.chance(60))
        .set("pod_placement", dice_.pick({"spread", "pack"}))
        .set("lost_zone_keeps_nodes", dice_.chance(70))
        .set("grace_period_used", dice_.pick({1.0, 1.0, 0.25, 0.0}))
        .set("autoscaler_knows_zones", dice_.chance(75))
        .set("pod_metrics_interval", dice_.pick({15, 15, 60, 100}))
        .set("pod_cpu_burst", dice_.pick({1, 1, 2, 8}));
  }

  Draft cloud() {
    return Draft::object()
        .set("zones", sketch_.zones)
        .set("boot_time", sketch_.time_up_to(240))
        .set("images", Draft::raw(R"({"broken": {"broken_rate": 0.7}})"))
        .set("instance_types", Draft::raw(R"({
          "small": {"vcpu": 2, "memory_gib": 8, "price": 0.1, "spot_price": 0.03, "monthly_price": 50},
          "medium": {"vcpu": 4, "memory_gib": 8, "price": 0.2, "spot_price": 0.05, "monthly_price": 90},
          "large": {"vcpu": 8, "memory_gib": 32, "gpu": 2, "price": 1, "spot_price": 0.3, "monthly_price": 400}})"));
  }

  Draft cluster() {
    Draft cluster = Draft::object().set("daemon_sets", Draft::raw(R"({"cpu": "100m", "pods": 2})"));
    if (dice_.chance(30))
      cluster.set(
          "maintenance_window",
          Draft::raw(
              R"({"maintenance_time": "01:00:00Z", "duration": "1h", "weekly_period": "Monday"})"));
    return cluster;
  }

  Draft autoscaler() {
    return Draft::object()
        .set("expander", dice_.pick({"least-waste", "random"}))
        .set("scan_interval", dice_.pick({20, 30, 60}))
        .set("scale_down_enabled", dice_.chance(90))
        .set("scale_up_from_zero", dice_.chance(70))
        .set("min_replica_count", dice_.pick({0, 0, 0, 9}))
        .set("skip_nodes_with_local_storage", true)
        .set("max_graceful_termination_sec", dice_.pick({14400, 60}))
        .set("expendable_pods_priority_cutoff", dice_.pick({-10, -10, 0}))
        .set("utilization_threshold", dice_.pick({0.5, 0.8}));
  }

  Draft taints() {
    Draft all = Draft::list();
    if (dice_.chance(35))
      all.add(Draft::object()
                  .set("key", "special")
                  .set("effect", dice_.pick({"NoSchedule", "NoExecute", "PreferNoSchedule"})));
    return all;
  }

  Draft scaling() {
    const int least = dice_.between(0, 2);
    return Draft::object().set("min_size", least).set("max_size", least + dice_.between(1, 14));
  }

  Draft rolling() {
    return Draft::object()
        .set("max_parallelism", dice_.between(1, 6))
        .set("pause_policy", dice_.pick({"NotPause", "NotPause", "FirstBatch"}));
  }

  void add_subscription(Draft& pool) {
    constexpr int kTerm = 30 * 86400;
    pool.set("instance_charge_type", "PrePaid").set("auto_renew", dice_.chance(50));
    if (dice_.chance(40)) return;
    // These nodes were bought nearly a month ago, so their term ends during the storm.
    Draft nodes = Draft::object().set("zone", "a").set("count", dice_.between(1, 3));
    pool.set("instances", Draft::list().add(nodes.set("age", kTerm - 1 - sketch_.moment())));
  }

  Draft pool() {
    Draft pool =
        Draft::object().set("instance_types", dice_.some_of(sketch_.types)).set("taints", taints());
    Draft labels = Draft::object().set("tier", dice_.pick({"front", "back"}));
    if (dice_.chance(70)) labels.set("rack", dice_.pick({"1", "2", "3"}));
    pool.set("labels", labels)
        .set("multi_az_policy", dice_.pick({"PRIORITY", "BALANCE", "COST_OPTIMIZED"}));
    if (dice_.chance(65)) {
      pool.set("scaling_config", scaling());
    } else {
      pool.set("desired_size", dice_.between(1, 8));
    }
    if (dice_.chance(40)) {
      pool.set("spot_strategy", "SpotAsPriceGo")
          .set("spot_duration", 0)
          .set("spot_instance_remedy", dice_.chance(50));
    } else if (dice_.chance(35)) {
      add_subscription(pool);
    } else if (dice_.chance(50)) {
      pool.set("zones", std::vector{dice_.pick(sketch_.zones)});
    }
    if (dice_.chance(20)) pool.set("scaling_policy", "recycle");
    if (dice_.chance(60)) {
      pool.set("management", Draft::object()
                                 .set("surge", dice_.between(0, 2))
                                 .set("auto_vul_fix_policy",
                                      Draft::object().set("restart_node", dice_.chance(50))));
    }
    return pool;
  }

  Draft workload() {
    Draft workload = Draft::object().set("cpu", dice_.pick({"250m", "500m", "1", "3"}));
    if (has_pod_rules_) draw_pod_rules(dice_, workloads_, workload);
    if (!has_pod_rules_ || !draw_pod_scaling(sketch_, workload))
      workload.set("replicas", sketch_.stormy_series(0, 25, 1, dice_.between(1, 6)));
    workload.set("memory", dice_.pick({"256Mi", "1Gi", "3Gi"}))
        .set("gpu", dice_.chance(10) ? 1 : 0)
        .set("startup_time", dice_.pick({0, 30, 200}));
    if (dice_.chance(60))
      workload.set(dice_.chance(50) ? "max_unavailable" : "min_available",
                   dice_.pick({"0", "1", "2", "30%"}));
    if (dice_.chance(25)) workload.set("node_selector", Draft::object().set("tier", "front"));
    if (dice_.chance(50))
      workload.set(
          "tolerations",
          Draft::raw(dice_.pick({R"([{"key": "special"}])", R"([{"operator": "Exists"}])"})));
    if (dice_.chance(10)) workload.set("namespace", "kube-system");
    if (dice_.chance(10)) workload.set("local_storage", true);
    if (dice_.chance(10)) workload.set("safe_to_evict", false);
    return workload;
  }

  void add_update(Draft& entry) {
    if (dice_.chance(25)) entry.set("desired_size", dice_.between(0, 8));
    if (dice_.chance(15)) entry.set("scaling_config", scaling());
    if (dice_.chance(25)) entry.set("taints", taints()).set("update_nodes", dice_.chance(70));
    if (dice_.chance(25))
      entry.set("kubelet_configuration", Draft::object().set("max_pods", dice_.between(4, 9)));
    if (dice_.chance(50)) {
      entry.set("rolling_policy", rolling())
          .set("upgrade_policy", Draft::object()
                                     .set("use_replace", dice_.chance(70))
                                     .set("image_id", dice_.chance(20) ? "broken" : "good"));
    }
  }

  Draft action() {
    const std::string verb =
        dice_.pick({"update_node_pool", "update_node_pool", "update_node_pool", "offer_update",
                    "node_not_ready", "zone_outage", "stock_out", "spot_reclaim", "fail_instances",
                    "suspend_refresh", "resume_refresh", "cancel_refresh", "protect"});
    Draft entry = Draft::object().set("at", sketch_.moment()).set("do", verb).set("may_fail", true);
    if (verb == "zone_outage" || verb == "stock_out") {
      if (verb == "zone_outage" || dice_.chance(30)) entry.set("zone", "a");
      return entry.set("for", dice_.between(60, 3600));
    }
    entry.set("group", dice_.pick(pools_));
    if (verb == "update_node_pool") add_update(entry);
    if (verb == "offer_update") entry.set("kind", dice_.pick({"upgrade", "vulnerability_fix"}));
    if (verb == "node_not_ready")
      entry.set("cured_by", dice_.pick({"restart", "reboot", "nothing"}))
          .set("for", dice_.between(60, 3600));
    if (verb == "node_not_ready" || verb == "spot_reclaim" || verb == "fail_instances")
      entry.set("percent", dice_.pick({20, 100}));
    if (verb == "protect") entry.set("count", 1);
    return entry;
  }

  std::uint64_t seed_;
  Sketch sketch_;
  Dice& dice_ = sketch_.dice;
  std::vector<std::string> pools_{"one", "two"};
  std::vector<std::string> workloads_;
  /// Without any, the scheduler and the autoscaler take shorter paths, which need testing too.
  bool has_pod_rules_ = false;
};

}  // namespace

RandomScenario generate_cluster(std::uint64_t seed) {
  return {ClusterDrawer(seed).scenario().text()};
}

}  // namespace fleetsim
