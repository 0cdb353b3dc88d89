#pragma once

#include <array>
#include <string_view>

#include "sim/base/calendar.h"
#include "sim/model/assumptions.h"
#include "sim/model/states.h"

namespace fleetsim {

/// How a provider's cloud takes spot instances back, and rounds its bills.
struct MarketRules {
  /// From the notice to the reclaim. For container instances it is an assumption.
  Duration spot_notice;
  /// How often prices and stock are compared with the bids.
  Duration spot_review_interval;
  /// The time that is added to the bill of an on-demand instance when it is released.
  Duration (*minimum_top_up)(Timestamp created, Timestamp released, double vcpus);
  /// When a subscription runs out.
  Timestamp (*end_of_term)(Timestamp bought, int months);
};

/// A service's own names for things that shared code mentions in its messages.
struct ProviderWords {
  std::string_view of(Process process) const { return processes[index_of(process)]; }

  std::array<std::string_view, kProcessCount> processes;
  std::string_view subnet;
  /// The value that asks for `ZoneBalance::kStrict`.
  std::string_view strict_balance;
  /// The way of paying for a term in advance, and the field that renews the term.
  std::string_view subscription;
  std::string_view renewal_field;
  /// The time in which a new spot instance cannot be reclaimed, and the field that sets it.
  std::string_view spot_protection;
  std::string_view spot_protection_field;
};

// Each of these is declared by the folder that uses it, and implemented by every provider.
class ControllerFactory;   // sim/run
class CitationRules;       // sim/run/explain
class KubernetesRules;     // sim/model/kube
class PoolManagerFactory;  // sim/kube
class ScenarioFormat;      // sim/input
class Translator;          // sim/import
class DrillAdvisor;        // sim/study/drill

/// All that differs between clouds. Shared code reaches a vendor only through this value, which
/// lives as long as the program. sim/api has the list of them.
struct Provider {
  /// As a scenario writes it.
  std::string_view name;
  const AssumptionTable& assumptions;
  MarketRules market;
  ProviderWords words;
  const ControllerFactory& controllers;
  const CitationRules& citations;
  const KubernetesRules& kubernetes;
  const PoolManagerFactory& pool_managers;
  const ScenarioFormat& format;
  const Translator& translator;
  const DrillAdvisor& drill_advisor;
};

}  // namespace fleetsim
