#include "sim/input/kube/kube_fields.h"

#include <algorithm>

#include "sim/input/scenario/fields/fields.h"
#include "sim/model/kube/node_pool_spec.h"

namespace fleetsim::input {
namespace {

using namespace shapes;

std::vector<Field> resource_fields(const std::string& whose) {
  return {{"cpu", text(), "Cores that " + whose + ", such as `500m` (0)."},
          {"memory", text(), "Memory likewise, such as `1Gi` (0)."}};
}

const Record& toleration_record() {
  static const Record record = with_blanks_unset(
      {"Toleration",
       {
           {"key", text(), "Without it, every taint."},
           Field{"operator", choice({"Equal", "Exists"}), "`Exists` takes any value."}.by_default(
               R"("Equal")"),
           {"value", Shape{}, "For `Equal` (empty)."},
           {"effect", choice<TaintEffect>(), "Without it, every effect."},
           {"toleration_seconds", integer(0, 1e9),
            "For `node.kubernetes.io/not-ready`: how long the pod stays."},
       }},
      {"value"});
  return record;
}

}  // namespace

Record with_blanks_unset(Record record, std::initializer_list<std::string_view> may_be_empty) {
  for (Field& field : record.fields)
    field.blank_is_unset = !field.is_required && std::ranges::count(may_be_empty, field.name) == 0;
  return record;
}

const Record& daemon_set_record() {
  static const Record record =
      Record{"DaemonSets", resource_fields("they request on each node")}.add(
          {Field{"pods", integer(0, 10'000), "How many pods they are."}.by_default("0")});
  return record;
}

const Record& workload_record() {
  static const Record record =
      Record{"Workload", {Field{"replicas", series_shape(), "Rounded up."}.required()}}
          .add(resource_fields("each pod requests"))
          .add({
              Field{"gpu", integer(0, 1000), "GPUs likewise."}.by_default("0"),
              {"node_selector", map(Shape{}), "Labels that its nodes must have."},
              {"tolerations", list(object(toleration_record())), "Taints that it puts up with."},
              {"max_unavailable", text(), "Its disruption budget: pods, or a share such as `25%`."},
              {"min_available", text(), "The other form of a budget."},
              Field{"startup_time", time(), "From having a node to running."}.by_default(R"("0s")"),
              {"namespace", text(),
               "Only `kube-system` matters: it keeps the autoscaler off a node."},
              Field{"local_storage", boolean(), "For `skip_nodes_with_local_storage`."}.by_default(
                  "false"),
              {"safe_to_evict", boolean(), "The autoscaler's annotation of that name."},
          });
  return record;
}

}  // namespace fleetsim::input
