#pragma once

#include <span>
#include <string_view>

#include "sim/base/calendar.h"
#include "sim/model/assumptions.h"
#include "sim/model/states.h"

// Each of these is declared by the folder that uses it, and implemented by every provider.
namespace fleetsim::run {
class ControllerFactory;
class CitationRules;
}  // namespace fleetsim::run

namespace fleetsim::kube {
class PoolManagerFactory;
}  // namespace fleetsim::kube

namespace fleetsim::input {
class ScenarioFormat;
}  // namespace fleetsim::input

namespace fleetsim::import {
class Translator;
}  // namespace fleetsim::import

namespace fleetsim::study {
class DrillAdvisor;
}  // namespace fleetsim::study

namespace fleetsim::inline model {

/// How a provider's cloud takes spot instances back, and rounds its bills.
struct MarketRules {
  /// From the notice to the reclaim. For container instances it is an assumption.
  Duration spot_notice;
  /// How often prices and stock are compared with the bids.
  Duration spot_review_interval;
  /// The time that is added to the bill of an on-demand instance when it is released.
  Duration (*minimum_top_up)(Timestamp created, Timestamp released, double vcpus);
  /// When a subscription runs out. Null if none is sold.
  Timestamp (*end_of_term)(Timestamp bought, int months);
  /// Whether that minimum holds for spot instances too, and anew each time that one is stopped.
  bool has_minimum_for_every_start = false;
  /// Whether spot is priced by the instance's own hours, and is free if reclaimed in the first.
  bool has_free_first_spot_hour = false;
};

/// A service's own names for things that shared code mentions in its messages.
struct ProviderWords {
  std::string_view of(Process process) const { return processes[index_of(process)]; }

  /// As many of `Process` as the service has, in its order.
  std::span<const std::string_view> processes;
  std::string_view subnet;
  /// The value that asks for `ZoneBalance::kStrict`.
  std::string_view strict_balance;
  /// The way of paying for a term in advance, and the field that renews the term.
  std::string_view subscription;
  std::string_view renewal_field;
  /// The time in which a new spot instance cannot be reclaimed, and the field that sets it.
  std::string_view spot_protection;
  std::string_view spot_protection_field;
  /// What scales a group on a metric, and what does so by the clock.
  std::string_view rule = "rule";
  std::string_view rules = "rules";
  std::string_view task = "scheduled task";
  /// What becomes of a task that cannot run. It follows the task's name.
  std::string_view lost_task = "is dropped, as its retry window has closed";
  /// The setting that has a node pool keep its zones even.
  std::string_view balanced_pool = {};
};

/// A scenario that `init` prints. Its first line is a comment that says what it is for.
struct ScenarioTemplate {
  std::string_view name;
  std::string_view text;
};

class KubernetesRules;

/// All that differs between clouds. Shared code reaches a vendor only through this value, which
/// lives as long as the program. sim/api has the list of them.
struct Provider {
  /// As a scenario writes it.
  std::string_view name;
  const AssumptionTable& assumptions;
  MarketRules market;
  ProviderWords words;
  const run::ControllerFactory& controllers;
  const run::CitationRules& citations;
  /// These two are null if it has no node pools.
  const KubernetesRules* kubernetes;
  const kube::PoolManagerFactory* pool_managers;
  /// Its tables are a large part of the start-up time, so they are built only when asked for.
  const input::ScenarioFormat& (*format)();
  const import::Translator& translator;
  const study::DrillAdvisor& drill_advisor;
  std::span<const ScenarioTemplate> templates = {};
};

}  // namespace fleetsim::inline model
