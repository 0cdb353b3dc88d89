#include "sim/import/kubernetes/workloads/selectors.h"

#include <algorithm>

#include "sim/import/kubernetes/limits.h"

namespace fleetsim::import::kubernetes {
namespace {

constexpr const char* kNarrowSelectors =
    "import fewer workloads, or select them by their own labels";

}  // namespace

Selector read_selector(const Field& selector) {
  for (const Field& member : selector.members()) {
    // A selector that had lost this key would match every pod.
    if (!is_any_of(member.name(), "matchLabels", "matchExpressions"))
      member.reject("a selector holds only `matchLabels` and `matchExpressions`",
                    "check the spelling, or put this label under `matchLabels`");
  }
  Selector requirements;
  for (const auto& [key, value] : selector["matchLabels"].labels())
    requirements.push_back({key, true, {value}});
  for (const Field& expression : selector["matchExpressions"].items()) {
    expression.with_keys("key operator values");
    const std::string test =
        expression["operator"].required().choice({"In", "NotIn", "Exists", "DoesNotExist"});
    Requirement& requirement = requirements.emplace_back(
        Requirement{expression["key"].required().text(), is_any_of(test, "In", "Exists")});
    if (!test.ends_with("In")) continue;
    for (std::string& value : expression["values"].required().texts())
      requirement.values.insert(std::move(value));
  }
  return requirements;
}

PodIndex::PodIndex(std::span<WorkloadDraft> workloads, const Objects& objects) {
  for (WorkloadDraft& workload : workloads) {
    Namespace& within = namespaces_[workload.object.in_namespace];
    within.all.push_back(&workload);
    for (const auto& label : workload.labels) {
      within.by_key[label.first].push_back(&workload);
      within.by_label[label].push_back(&workload);
    }
  }
  for (auto& [name, within] : namespaces_) {
    if (const Object* object = objects.find("Namespace", "", name))
      within.labels = (*object)["metadata"]["labels"].labels();
    within.labels["kubernetes.io/metadata.name"] = name;
  }
}

std::vector<const PodIndex::Members*> PodIndex::candidates(const Selector& selector,
                                                           const Namespace& within) {
  std::vector<const Members*> fewest{&within.all};
  std::size_t fewest_count = within.all.size();
  for (const Requirement& requirement : selector) {
    if (!requirement.is_wanted) continue;
    std::vector<const Members*> lists;
    std::size_t count = 0;
    const auto add = [&](const auto& index, const auto& key) {
      if (const auto found = index.find(key); found != index.end())
        count += lists.emplace_back(&found->second)->size();
    };
    if (requirement.values.empty()) add(within.by_key, requirement.key);
    for (const std::string& value : requirement.values)
      add(within.by_label, std::pair(requirement.key, value));
    if (count >= fewest_count) continue;
    fewest = std::move(lists);
    fewest_count = count;
  }
  return fewest;
}

bool PodIndex::matches(const Selector& selector, const Labels& labels, const Field& at) {
  comparisons_ += 1 + selector.size();
  if (comparisons_ > kLabelComparisonsMax)
    at.reject("the selectors are " + over_limit(kLabelComparisonsMax, "comparisons of labels"),
              kNarrowSelectors);
  return std::ranges::all_of(selector, [&](const Requirement& requirement) {
    const auto label = labels.find(requirement.key);
    return requirement.is_wanted ==
           (label != labels.end() &&
            (requirement.values.empty() || requirement.values.contains(label->second)));
  });
}

std::vector<WorkloadDraft*> PodIndex::select(const Selector& selector,
                                             const std::string& in_namespace, const Field& at) {
  Members selected;
  const auto within = namespaces_.find(in_namespace);
  if (within == namespaces_.end()) return selected;
  for (const Members* list : candidates(selector, within->second)) {
    std::ranges::copy_if(*list, std::back_inserter(selected), [&](const WorkloadDraft* workload) {
      return matches(selector, workload->labels, at);
    });
  }
  matches_ += selected.size();
  if (matches_ > kSelectorMatchesMax)
    at.reject("the selectors are " + over_limit(kSelectorMatchesMax, "matches"), kNarrowSelectors);
  // They are elements of one array, so this is the order of the files.
  std::ranges::sort(selected);
  return selected;
}

std::vector<std::string> PodIndex::select_namespaces(const Selector& selector, const Field& at) {
  std::vector<std::string> names;
  for (const auto& [name, within] : namespaces_) {
    if (matches(selector, within.labels, at)) names.push_back(name);
  }
  return names;
}

}  // namespace fleetsim::import::kubernetes
