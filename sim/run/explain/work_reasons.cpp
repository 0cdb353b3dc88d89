#include "sim/run/explain/work_reasons.h"

#include <fmt/core.h>

#include <map>

#include "sim/base/text/text.h"
#include "sim/run/explain/citations/citation_rules.h"
#include "sim/run/explain/citations/citations.h"

namespace fleetsim::run {
namespace {

/// Some of a flow's targets together.
struct Part {
  double instances = 0;
  double attempts = 0;

  void add(const TargetFlow& target) {
    instances += target.instances;
    attempts += target.attempts;
  }
  std::string count() const { return count_of(std::llround(instances), "instance"); }
  std::string share_of(const TrafficFlow& flow) const {
    return format_percent(attempts / (flow.offered + flow.retries));
  }
};

}  // namespace

double p99_of(const TrafficFlow& flow) {
  return FlowFigures({Metric::kLatency}, flow).latency().value_or(0);
}

double idle_p99_of(const TrafficFlow& flow) {
  return p99_of({.targets = {{.answered = 1}}, .waits = {{}}, .service_time = flow.service_time});
}

bool is_overloaded(const TrafficFlow& flow) {
  return flow.lost > (flow.service_time != nullptr ? 1e-6 * flow.offered : 0);
}

bool is_slow(const TrafficFlow& flow) {
  return flow.service_time != nullptr && p99_of(flow) > 1.25 * idle_p99_of(flow);
}

Step WorkReasons::say(std::string text, Citations settings) const {
  return {group_.now(), std::move(text), std::move(settings)};
}

EventId WorkReasons::harm() const {
  if (requests_ != nullptr) return requests_->harm();
  return jobs_ != nullptr ? jobs_->harm() : kNoEvent;
}

std::vector<Step> WorkReasons::summary() const {
  if (jobs_ != nullptr) {
    return {say(fmt::format("it has {}, with {} running and {} waiting",
                            count_of(jobs_->slots(), "slot"), count_of(jobs_->running(), "job"),
                            format_number(jobs_->waiting())))};
  }
  if (requests_ == nullptr) return {};
  const TrafficFlow& flow = requests_->flow();
  std::string text = fmt::format("demand is {} requests a second, and it can serve {}",
                                 format_number(flow.offered), format_number(flow.capacity));
  if (const double p99 = p99_of(flow); p99 > 0) text += "; the p99 is " + format_latency(p99);
  return {say(std::move(text))};
}

Citations WorkReasons::cite_ejection() const {
  Citations cited = group_.world.provider().citations.of_ejection(controller_);
  if (!cited.empty()) return cited;
  const std::optional<Duration>& time = present(present(group_.spec.load).balancer).eject_after;
  return {time ? "load.balancer.eject_after=" + (*time == kNever ? "never" : format_duration(*time))
               : cite_assumption(group_, Assumption::kEjectAfter)};
}

Citations WorkReasons::cite_balancing() const {
  Citations cited = group_.world.provider().citations.of_balancing(controller_);
  if (!cited.empty()) return cited;
  const BalancerSpec& balancer = present(present(group_.spec.load).balancer);
  cited.push_back(fmt::format("load.balancer.algorithm={}", name_of(balancer.algorithm)));
  if (!balancer.cross_zone) cited.emplace_back("load.balancer.cross_zone=false");
  return cited;
}

std::vector<Step> WorkReasons::of_errors() const {
  if (requests_ == nullptr || requests_->flow().errors <= 0) return {};
  const TrafficFlow& flow = requests_->flow();
  const LoadSpec& load = present(group_.spec.load);
  std::map<ImageId, Part> failing;
  Part down;
  for (const TargetFlow& target : flow.targets) {
    if (target.status == TargetStatus::kDown) {
      down.add(target);
    } else if (image(target.image).error_rate > 0) {
      failing[target.image].add(target);
    }
  }
  std::vector<Step> steps;
  for (const auto& [id, part] : failing) {
    const Image& bad = image(id);
    steps.push_back(say(
        fmt::format("image {} fails {} of its requests, and gets {} of the traffic on {}", bad.name,
                    format_percent(bad.error_rate), part.share_of(flow), part.count()),
        {fmt::format("cloud.images.{}.error_rate={}", bad.name, bad.error_rate)}));
  }
  if (down.instances > 0) {
    steps.push_back(
        say(fmt::format("the balancer still sends {} of the traffic to {} that cannot answer",
                        down.share_of(flow), down.count()),
            cite_ejection()));
  }
  steps.push_back(say(
      fmt::format("{} of requests fail{}", format_percent((flow.errors + flow.lost) / flow.offered),
                  load.retries > 0 ? " even with their retries" : ""),
      {fmt::format("load.retries={}", load.retries)}));
  return steps;
}

std::vector<Step> WorkReasons::of_overload() const {
  const TrafficFlow& flow = present(requests_).flow();
  const LoadSpec& load = present(group_.spec.load);
  std::vector<Step> steps{
      say(fmt::format("demand is {} requests a second, and what is in service can take {}",
                      format_number(flow.offered), format_number(flow.capacity)))};
  if (flow.retries > 0.01 * flow.offered) {
    steps.push_back(say(fmt::format("retries add {} a second", format_number(flow.retries)),
                        {fmt::format("load.retries={}", load.retries)}));
  }
  if (flow.service_time != nullptr && flow.capacity > 0) {
    steps.push_back(say(fmt::format("{} of requests would wait longer than the timeout",
                                    format_percent(flow.lost / flow.offered)),
                        {"load.timeout=" + format_duration(load.timeout)}));
  }
  std::ranges::move(of_uneven_load(), std::back_inserter(steps));
  return steps;
}

Citations WorkReasons::cite_slowness(const TargetFlow& target) const {
  const Image& slow = image(target.image);
  Citations cited;
  if (slow.slowdown != 1)
    cited.push_back(fmt::format("cloud.images.{}.slowdown={}", slow.name, slow.slowdown));
  if (target.status == TargetStatus::kCold) {
    cited.push_back(fmt::format("cloud.images.{}.warm_up.for={}", slow.name,
                                format_duration(slow.warm_up.length)));
  }
  return cited;
}

std::vector<Step> WorkReasons::of_latency() const {
  if (!group_.spec.has_latency() || p99_of(requests_->flow()) == 0) return {};
  const TrafficFlow& flow = requests_->flow();
  std::vector<Step> steps{
      say(fmt::format("the p99 is {} at {} utilisation, against {} on an idle instance",
                      format_latency(p99_of(flow)), format_percent(flow.load / flow.capacity),
                      format_latency(idle_p99_of(flow))),
          {"load.service_time=mean " + format_latency(flow.service_time->mean())})};
  if (const double backlog = FlowFigures({Metric::kBacklog}, flow).backlog();
      backlog > flow.capacity / 2) {
    steps.push_back(say(fmt::format("{} requests wait in queues", format_number(backlog))));
  }
  std::map<std::pair<ImageId, TargetStatus>, std::pair<Part, const TargetFlow*>> slowed;
  for (const TargetFlow& target : flow.targets) {
    if (target.slowdown <= 1 || target.status == TargetStatus::kDown) continue;
    auto& [part, example] = slowed[{target.image, target.status}];
    part.add(target);
    example = &target;
  }
  for (const auto& [key, found] : slowed) {
    const auto& [part, example] = found;
    steps.push_back(
        say(fmt::format("image {} takes {} times as long{}, and gets {} of the traffic on {}",
                        image(key.first).name, format_number(example->slowdown),
                        key.second == TargetStatus::kCold ? " while it warms up" : "",
                        part.share_of(flow), part.count()),
            cite_slowness(*example)));
  }
  return steps;
}

std::vector<Step> WorkReasons::of_uneven_load() const {
  if (requests_ == nullptr) return {};
  std::vector<TargetFlow> serving = requests_->flow().targets;
  std::erase_if(serving, [](const TargetFlow& each) { return each.status == TargetStatus::kDown; });
  if (serving.empty()) return {};
  const auto [idlest, busiest] = std::ranges::minmax(serving, {}, &TargetFlow::utilization);
  if (busiest.utilization <= 1.05 * idlest.utilization) return {};
  Part part;
  for (const TargetFlow& target : serving) {
    if (order_of(target.utilization, busiest.utilization) == 0) part.add(target);
  }
  Citations cited = cite_slowness(busiest);
  std::ranges::move(cite_balancing(), std::back_inserter(cited));
  return {say(fmt::format("the balancer's shares do not follow capacity: utilisation is {} on {}, "
                          "and {} on the least busy",
                          format_percent(busiest.utilization), part.count(),
                          format_percent(idlest.utilization)),
              std::move(cited))};
}

std::vector<Step> WorkReasons::of_waiting_jobs() const {
  if (jobs_ == nullptr || jobs_->waiting() == 0) return {};
  const std::int64_t barred = jobs_->slots() - jobs_->slots_in_use();
  std::vector<Step> steps{
      say(fmt::format("{} waiting, and the oldest came {} ago",
                      count_of(jobs_->waiting(), "job") + (jobs_->waiting() == 1 ? " is" : " are"),
                      format_duration(group_.now() - jobs_->oldest())))};
  steps.push_back(
      say(jobs_->slots() == 0
              ? "no instance is in service"
              : fmt::format("the instances in service have {}, with {} in use",
                            count_of(jobs_->slots(), "slot"),
                            format_number(static_cast<double>(jobs_->slots_in_use())))));
  if (barred > 0)
    steps.push_back(
        say("the others are on instances that have a spot notice, or are being replaced"));
  if (const std::int64_t leaving = jobs_->running() - jobs_->slots_in_use();
      leaving > 0 && present(group_.spec.jobs).on_scale_in == JobsSpec::OnScaleIn::kDrain) {
    steps.push_back(say(
        fmt::format(
            "instances that are out of service still drain {}, and their removal lasts until then",
            count_of(leaving, "job")),
        {"jobs.on_scale_in=drain"}));
  }
  return steps;
}

}  // namespace fleetsim::run
