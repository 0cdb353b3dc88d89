#include "sim/run/explain/citations/citations.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/run/explain/citations/citation_rules.h"
#include "sim/run/explain/cluster/cluster_questions.h"

namespace fleetsim::run {

std::string cite_time(std::string_view name, const RandomTime& value) {
  return fmt::format("{}={}{}", name, value.is_fixed() ? "" : "about ",
                     format_duration(value.typical()));
}

std::string cite_assumption(const cloud::World& world, AssumptionId id) {
  const AssumptionValues& values = world.scenario.assumptions;
  return fmt::format("assumptions.{}={}", values.info(id).name, values.text(id));
}

Citations cite_boot_time(const fleet::Group& group, ImageId image) {
  const CloudSpec& cloud = group.world.scenario.cloud;
  Citations cited;
  if (const auto& own = cloud.images[image].boot_time) {
    cited.push_back(
        cite_time(fmt::format("cloud.images.{}.boot_time", cloud.images[image].name), *own));
  } else if (cloud.boot_time) {
    cited.push_back(cite_time("cloud.boot_time", *cloud.boot_time));
  } else {
    cited.push_back(cite_assumption(group, fleet::assumed_boot_time(group.spec)));
  }
  if (group.settings().has_load_balancer())
    cited.push_back(cite_assumption(group, Assumption::kLbAttachDelay));
  return cited;
}

Citations cite_ready_time(const fleet::Group& group, ImageId image) {
  const CloudSpec& cloud = group.world.scenario.cloud;
  if (const auto& own = cloud.images[image].ready_time)
    return {cite_time(fmt::format("cloud.images.{}.ready_time", cloud.images[image].name), *own)};
  return cloud.ready_time ? Citations{cite_time("cloud.ready_time", *cloud.ready_time)}
                          : Citations();
}

Citations cite_suspended_processes(const fleet::Group& group) {
  std::vector<std::string_view> suspended;
  for (const Process process : IdRange<Process>(kProcessCount)) {
    if (group.processes.is_suspended(process))
      suspended.push_back(group.world.provider().words.of(process));
  }
  if (suspended.empty()) return {};
  return {fmt::format("suspended_processes={}", fmt::join(suspended, ","))};
}

Citations cite_launch_limit(const fleet::Group& group, const Profile& labels, Failure why,
                            std::string_view subnet_table) {
  const CloudSpec& cloud = group.world.scenario.cloud;
  Citations cited;
  if (why == Failure::kImage) {
    const Image& image = cloud.images[labels.image];
    cited.push_back(fmt::format("cloud.images.{}.failure_rate={}", image.name, image.failure_rate));
  }
  for (const Quota& quota : cloud.quotas) {
    if (why == Failure::kQuota && quota.market.value_or(labels.market) == labels.market)
      cited.push_back(
          fmt::format("cloud.quotas[{}].vcpus={}", &quota - cloud.quotas.data(), quota.vcpus));
  }
  for (const SubnetId id : group.settings().subnets) {
    const Subnet& subnet = cloud.subnets[id];
    if (why == Failure::kAddresses && subnet.zone == labels.zone)
      cited.push_back(
          fmt::format("{}.{}.free_addresses={}", subnet_table, subnet.name, subnet.addresses));
  }
  return cited;
}

std::vector<std::string> launch_type_names(const fleet::Group& group) {
  std::vector<std::string> types;
  for (const TypeChoice& choice : group.sources[group.launch_source()].configuration.types)
    types.push_back(group.world.scenario.cloud.types[choice.type].name);
  return types;
}

Citations cite_job_recovery(const JobsSpec& jobs) {
  return {fmt::format("jobs.on_scale_in={}", name_of(jobs.on_scale_in)),
          fmt::format("jobs.checkpoint_every={}", jobs.checkpoint_every == kNever
                                                      ? "never"
                                                      : format_duration(jobs.checkpoint_every))};
}

Citations settings_behind(const Event& event, const Simulation& simulation,
                          const RecentEventsRecorder& recent) {
  const cloud::World& world = simulation.world();
  const auto in = [&](GroupId group) {
    return world.provider().citations.of_event(*simulation.controllers()[group], event.body);
  };
  const auto group_of = [&](ProfileId profile) { return world.journal.profiles()[profile].group; };
  return std::visit(
      Overloaded{
          [&](const ActionTaken& action) {
            const TimelineEntry& entry = world.scenario.timeline[action.entry];
            return Citations{entry.name.empty() ? entry.path : "timeline." + entry.name};
          },
          [&](const ActionRefused& refused) {
            return in(present(world.scenario.timeline[refused.entry].group));
          },
          [&](const InstanceChanged& change) {
            const GroupId group = group_of(change.profile);
            const bool ends_warm_start = change.from == State::kPending && is_serving(change.to) &&
                                         recent.of(group).warm_starts.contains(change.name);
            return ends_warm_start
                       ? world.provider().citations.of_topic(*simulation.controllers()[group],
                                                             SettingsTopic::kWarmStart)
                       : in(group);
          },
          [&](const SpotNoticed& notice) {
            if (notice.why == ReclaimCause::kPrice) return in(group_of(notice.profile));
            return notice.why == ReclaimCause::kAction ? Citations() : Citations{"cloud.pools"};
          },
          [&](const InstanceCrashed& crash) {
            const Image& image =
                world.scenario.cloud.images[world.journal.profiles()[crash.profile].image];
            return Citations{cite_time(fmt::format("cloud.images.{}.crash_after", image.name),
                                       present(image.crash_after))};
          },
          [&](const JobsInterrupted& jobs) {
            return cite_job_recovery(present(world.scenario.groups[jobs.group].jobs));
          },
          [&](const LaunchFailed& failed) { return in(group_of(failed.profile)); },
          [&](const ActivityChanged& activity) { return in(activity.group); },
          [&](const RefreshChanged& change) {
            return recent.of(change.group).is_rollout ? Citations() : in(change.group);
          },
          [&](const PolicyFired& fired) { return in(fired.group); },
          [&](const GaveUp& gave_up) { return in(gave_up.group); },
          [&](const ClusterEvent& body) {
            return cluster_settings(body, present(simulation.cluster()).state());
          },
          [](const auto&) { return Citations(); },
      },
      event.body);
}

}  // namespace fleetsim::run
