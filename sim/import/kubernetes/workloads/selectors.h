#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "sim/import/kubernetes/workloads/workload_draft.h"

namespace fleetsim::import::kubernetes {

struct Requirement {
  std::string key;
  /// Whether the label must be there, and have one of `values` if there are any. If not, it must
  /// fail that test.
  bool is_wanted = true;
  std::set<std::string> values;
};
/// An empty one matches everything.
using Selector = std::vector<Requirement>;

Selector read_selector(const Field& selector);

/// Finds the workloads that a selector matches, looking only at those with its rarest label.
class PodIndex {
 public:
  /// The workloads must outlive the index, and keep their labels.
  PodIndex(std::span<WorkloadDraft> workloads, const Objects& objects);

  /// In the order of the files. `at` is blamed if the selectors pass a limit.
  std::vector<WorkloadDraft*> select(const Selector& selector, const std::string& in_namespace,
                                     const Field& at);
  /// A namespace that is not in the files has only the label that holds its name.
  std::vector<std::string> select_namespaces(const Selector& selector, const Field& at);

 private:
  using Members = std::vector<WorkloadDraft*>;
  struct Namespace {
    Labels labels;
    Members all;
    std::map<std::string, Members> by_key;
    std::map<std::pair<std::string, std::string>, Members> by_label;
  };

  static std::vector<const Members*> candidates(const Selector& selector, const Namespace& within);
  bool matches(const Selector& selector, const Labels& labels, const Field& at);

  std::map<std::string, Namespace> namespaces_;
  std::size_t comparisons_ = 0;
  std::size_t matches_ = 0;
};

}  // namespace fleetsim::import::kubernetes
