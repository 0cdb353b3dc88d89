#include "sim/import/kubernetes/workloads/requests.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fleetsim::import::kubernetes {
namespace {

/// A scenario refuses less memory than this, as a mistake in the unit.
constexpr double kFewestBytes = 0x1p17;

/// Rounds up, but not for the error in a product such as 0.07 times 1000.
double rounded_up(double value) { return std::ceil(value - 1e-6); }

bool is_gpu(std::string_view resource) {
  return is_any_of(resource, "nvidia.com/gpu", "amd.com/gpu");
}

/// Only what is simulated is kept.
Amounts read_amounts(const Field& list) {
  Amounts amounts;
  for (const Field& member : list.members()) {
    const std::string name(member.name());
    const double value = member.quantity();
    if (name == "cpu") {
      amounts[name] = rounded_up(value * 1000);
    } else if (name == "memory" || is_gpu(name)) {
      amounts[name] = value;
    } else if (name.find_first_of("/-") == std::string::npos) {
      member.reject(fmt::format("there is no resource `{}`", name),
                    input::suggest(name, {"cpu", "memory", "ephemeral-storage"}));
    } else if (value > 0) {
      member.skip(fmt::format("the resource `{}` is not simulated", name),
                  "if only some nodes have enough of it, give the pods a `node_selector`");
    }
    if (name == "memory" && value > 0 && value < kFewestBytes) {
      member.guess(
          fmt::format("`memory: {}` is a count of bytes, and next to nothing", member.text()),
          "for mebibytes, write the unit `Mi`");
    }
  }
  return amounts;
}

double amount_of(const Amounts& amounts, std::string_view resource) {
  const auto found = amounts.find(resource);
  return found != amounts.end() ? found->second : 0;
}

void add_to(Amounts& sum, const Amounts& more) {
  for (const auto& [resource, amount] : more) sum[resource] += amount;
}

void raise_to(Amounts& highest, const Amounts& other) {
  for (const auto& [resource, amount] : other)
    highest[resource] = std::max(highest[resource], amount);
}

void fill_from(Amounts& amounts, const Amounts& defaults) {
  amounts.insert(defaults.begin(), defaults.end());
}

/// The first resource of which `low` has more than `high`, or else nothing.
std::string first_above(const Amounts& low, const Amounts& high) {
  for (const auto& [resource, amount] : low) {
    if (high.contains(resource) && amount > high.at(resource)) return resource;
  }
  return {};
}

struct ContainerAmounts {
  Amounts requests;
  Amounts limits;
};

ContainerAmounts read_stated(const Field& owner) {
  const Field resources = owner["resources"].with_keys("requests limits claims");
  return {read_amounts(resources["requests"]), read_amounts(resources["limits"])};
}

ContainerAmounts read_container(const Field& container, const ContainerRange& range) {
  ContainerAmounts amounts = read_stated(container);
  // The container's own limit stands in before any LimitRange is looked at.
  fill_from(amounts.requests, amounts.limits);
  fill_from(amounts.requests, range.requests);
  fill_from(amounts.limits, range.limits);
  if (const std::string resource = first_above(amounts.requests, amounts.limits); !resource.empty())
    container["resources"].reject(
        fmt::format("the request for `{}` is above its limit, so Kubernetes makes no pod",
                    resource),
        "lower the request, or raise the limit, which may be a LimitRange's default");
  if (!(first_above(range.min, amounts.requests) + first_above(amounts.limits, range.max)).empty())
    container["resources"].skip("a LimitRange refuses these pods, but they are simulated",
                                "keep requests and limits within its `min` and `max`");
  return amounts;
}

bool is_sidecar(const Field& init_container) {
  return init_container["restartPolicy"].choice({"Always", "OnFailure", "Never"}) == "Always";
}

void add_cpu(std::optional<double>& sum, const Amounts& amounts) {
  sum = sum && amounts.contains("cpu") ? std::optional(*sum + amounts.at("cpu")) : std::nullopt;
}

/// The pod's own `resources` outrank the sum. Its limit stands in only if no container asks.
void apply_pod_level(const Field& pod, PodRequests& result) {
  ContainerAmounts stated = read_stated(pod);
  for (const auto& [resource, limit] : stated.limits) {
    if (!result.total.contains(resource)) stated.requests.emplace(resource, limit);
  }
  for (const auto& [resource, request] : stated.requests) result.total[resource] = request;
  if (stated.limits.contains("cpu")) result.millicores_limit = stated.limits.at("cpu");
  if (stated.requests.contains("cpu") || stated.limits.contains("cpu"))
    result.running_millicores = result.total.at("cpu");
}

std::string cores_text(double millicores) {
  return std::fmod(millicores, 1000) == 0 ? fmt::format("{:.0f}", millicores / 1000)
                                          : fmt::format("{:.0f}m", millicores);
}

std::string bytes_text(double bytes) {
  constexpr std::array<std::pair<std::string_view, double>, 5> kUnits{
      {{"Gi", 0x1p30}, {"Mi", 0x1p20}, {"G", 1e9}, {"M", 1e6}, {"Ki", 0x1p10}}};
  for (const auto& [suffix, size] : kUnits) {
    if (std::fmod(bytes, size) == 0) return fmt::format("{:.0f}{}", bytes / size, suffix);
  }
  return fmt::format("{:.0f}", bytes);
}

/// The line to point at for a sum: that of the app container which gives the most.
Field largest_share(const Field& pod, std::string_view resource, const input::Names& lists) {
  std::vector<Field> owners = pod["containers"].items();
  if (!pod["resources"].is_empty()) owners.insert(owners.begin(), pod);
  Field largest = owners.front()["resources"];
  double most = 0;
  for (const Field& owner : owners) {
    for (const std::string_view list : lists) {
      const Field amount = owner["resources"][list][resource];
      if (amount.quantity() > most) std::tie(largest, most) = std::pair(amount, amount.quantity());
      if (amount) break;
    }
  }
  return largest;
}

}  // namespace

ContainerRanges read_limit_ranges(const Objects& objects) {
  ContainerRanges ranges;
  for (const Object* object : objects.of_kind("LimitRange")) {
    for (const Field& item : (*object)["spec"].with_keys("limits")["limits"].items()) {
      item.with_keys("type default defaultRequest min max maxLimitRequestRatio");
      if (item["type"].text() == "Pod" || item["maxLimitRequestRatio"])
        item.skip("bounds on whole pods and on ratios are not checked", "check them by hand");
      if (!is_any_of(item["type"].text(), "Container", "")) continue;
      ContainerRange own{read_amounts(item["defaultRequest"]), read_amounts(item["default"]),
                         read_amounts(item["min"]), read_amounts(item["max"])};
      fill_from(own.limits, own.max);
      fill_from(own.requests, own.limits);
      fill_from(own.requests, own.min);
      ContainerRange& range = ranges[object->in_namespace];
      if (!(first_above(own.requests, range.requests) + first_above(range.requests, own.requests))
               .empty())
        item.guess("an earlier LimitRange has other defaults, and those are used",
                   "keep one, since Kubernetes may apply either");
      fill_from(range.requests, own.requests);
      fill_from(range.limits, own.limits);
      raise_to(range.min, own.min);
      fill_from(range.max, own.max);
    }
  }
  return ranges;
}

std::vector<Field> running_containers(const Field& pod) {
  std::vector<Field> containers = pod["containers"].items();
  std::ranges::copy_if(pod["initContainers"].items(), std::back_inserter(containers), is_sidecar);
  return containers;
}

PodRequests add_up_requests(const Field& pod, const ContainerRange& range, const Field& overhead) {
  PodRequests result{.running_millicores = 0, .millicores_limit = 0};
  const auto add_running = [&](const ContainerAmounts& amounts) {
    add_to(result.total, amounts.requests);
    add_cpu(result.running_millicores, amounts.requests);
    add_cpu(result.millicores_limit, amounts.limits);
  };
  // An init container runs beside the sidecars that come before it, and beside nothing else.
  Amounts while_starting;
  for (const Field& container : pod["initContainers"].items()) {
    ContainerAmounts amounts = read_container(container, range);
    if (is_sidecar(container)) {
      add_running(amounts);
    } else {
      add_to(amounts.requests, result.total);
      raise_to(while_starting, amounts.requests);
    }
  }
  for (const Field& container : pod["containers"].required().items())
    add_running(read_container(container, range));
  raise_to(result.total, while_starting);
  apply_pod_level(pod, result);
  const Amounts extra = read_amounts(overhead);
  add_to(result.total, extra);
  if (result.millicores_limit) *result.millicores_limit += amount_of(extra, "cpu");
  return result;
}

void write_requests(const Field& pod, const PodRequests& requests, bool with_limit,
                    input::Node& fields) {
  const auto origin = [&](std::string_view resource) {
    return largest_share(pod, resource, {"requests", "limits"});
  };
  const double millicores = amount_of(requests.total, "cpu");
  const double bytes = rounded_up(amount_of(requests.total, "memory"));
  if (millicores > 0) fields.put("cpu", origin("cpu").gives(cores_text(millicores)));
  if (bytes >= kFewestBytes) fields.put("memory", origin("memory").gives(bytes_text(bytes)));
  for (const auto& [resource, amount] : requests.total) {
    if (is_gpu(resource) && amount > 0)
      fields.put("gpu", origin(resource).gives(input::Node::of(amount)));
  }
  if (with_limit && requests.millicores_limit > 0) {
    // An init container can raise the pod's request above the others' limits, and its limit too.
    const double limit = std::max(*requests.millicores_limit, millicores);
    fields.put("cpu_limit", largest_share(pod, "cpu", {"limits"}).gives(cores_text(limit)));
  }
  if (millicores == 0 || bytes == 0) {
    origin(millicores == 0 ? "cpu" : "memory")
        .guess(fmt::format("the pods request no {}, so they are placed as if they used none",
                           millicores > 0 ? "memory"
                           : bytes > 0    ? "CPU"
                                          : "CPU or memory"),
               "add `resources.requests`, or give the namespace's LimitRange too");
  }
}

}  // namespace fleetsim::import::kubernetes
