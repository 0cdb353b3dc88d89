// The instances that a group has at time 0.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/import/translation/groups.h"
#include "sim/import/translation/subnets.h"
#include "sim/input/document/json_text.h"
#include "sim/input/scenario/fields/fields.h"
#include "sim/providers/aws/import/groups/groups.h"

namespace fleetsim::aws {

using import::number_at;
using import::Resource;
using import::text_at;
using import::value_at;
using input::Node;

namespace {

class FleetTranslator {
 public:
  FleetTranslator(import::Translation& translation, import::GroupDraft& group,
                  const ImportedSource& source, const FormerLaunches* former)
      : translation_(translation),
        draft_(translation.draft),
        group_(group),
        source_(source),
        former_(former != nullptr ? &former->source : nullptr),
        earlier_(former != nullptr ? former->earlier : nullptr),
        path_(group.path_of("instances")) {}

  void translate() {
    // A group that a plan replaces loses the instances that the API lists.
    if (group_.resource->is_new()) return;
    const std::vector<const Resource*> instances = group_.members_of(import::kInstanceKind);
    const auto is_warm = [](const Resource* each) {
      return state_in_api(*each).starts_with("Warmed");
    };
    if (!std::ranges::all_of(instances, is_warm)) {
      list(instances);
    } else if (former_ != nullptr && is_outdated(*former_)) {
      keep_former_fleet();
    } else if (!instances.empty()) {
      draft_.skip(*instances[0], "only the instances of its group's warm pool are in these files",
                  "give the output of `aws autoscaling describe-auto-scaling-groups` too");
    }
    if (takes_planned_market_) {
      draft_.warn(WarningCode::kImportGuess, *group_.resource, path_,
                  fmt::format("it launches {0} after the plan, so its instances are taken to be "
                              "{0}, as they will be once they are replaced",
                              source_.is_spot() ? "spot" : "on-demand"),
                  "give `instances` in a --with file to keep their markets");
    }
  }

 private:
  static std::string state_in_api(const Resource& instance) {
    return text_at(instance.values, "lifecycle_state");
  }

  static double weight_in(const Node& holder) {
    return number_at(holder, "weighted_capacity").value_or(1);
  }

  /// Whether what the group launched before the plan differs in a way that a run can show.
  bool is_outdated(const ImportedSource& former) const {
    if (former.configuration() != source_.configuration() &&
        (update_starts_refresh(group_) ||
         input::to_json(former.machine) != input::to_json(source_.machine)))
      return true;
    return !source_.has_requirements() &&
           std::ranges::any_of(former.types(), [&](const Node& each) {
             return source_.find_type(text_at(each, "instance_type")) == nullptr;
           });
  }

  /// An instance has the weight that its group gives its type, or else keeps the one that it had.
  /// The scenario works out only the first, and only for the version that the group launches.
  void set_weight(double former_weight, Node& entry) {
    const Node* listed = source_.find_type(text_at(entry, "instance_type"));
    if (listed != nullptr && entry.find("configuration") == nullptr) return;
    const double weight = listed != nullptr ? weight_in(*listed) : former_weight;
    if (weight > input::kInstanceWeightMax) {
      draft_.pass_over("instances' own weights in MiB");
    } else if (weight != 1) {
      entry.put("weighted_capacity", Node::of(weight));
    }
  }

  /// In the scenario, only the version that a group launches has the types and weights that its
  /// requirements pick. So where those matter, an older instance differs in its image alone.
  void set_origin(const ImportedSource& origin, Node& entry) {
    if (origin.configuration() == source_.configuration()) return;
    const bool has_type =
        entry.find("instance_type") != nullptr || origin.machine.find("instance_type") != nullptr;
    if (has_type && !(source_.is_mixed() && source_.has_requirements())) {
      entry.put("configuration", Node::of(origin.configuration()));
    } else {
      if (!origin.image().empty()) entry.put("image", Node::of(origin.image()));
      draft_.pass_over("older template versions of instances with requirements");
    }
    // Otherwise the running instances would hide a move to or from spot.
    if (former_ == nullptr || source_.is_mixed() || former_->is_spot() == source_.is_spot()) return;
    entry.put("market", Node::of(source_.is_spot() ? "spot" : "on_demand"));
    takes_planned_market_ = true;
  }

  void spread(double count, std::span<const std::string> all, const Node& entry) {
    auto ways = static_cast<double>(all.size());
    for (const std::string& zone : all) {
      const double share = std::ceil(count / ways--);
      count -= share;
      if (share <= 0) continue;
      import::add_zone(translation_, zone);
      Node part = input::object_of({{"zone", Node::of(zone)}, {"count", Node::of(share)}});
      part.children.insert(part.children.end(), entry.children.begin(), entry.children.end());
      import::append_to(group_.node, "instances", std::move(part));
    }
  }

  /// The group's sizes and warm pool when the plan is applied or, for a drill, once it has settled.
  Node starting_sizes() const {
    const Resource& resource = *group_.resource;
    Node sizes = Node::object();
    for (const char* name : {"min_size", "max_size", "desired_capacity", "warm_pool"}) {
      const bool is_former = !translation_.options.starts_settled && resource.is_edited(name);
      sizes.put(name, import::block_at(is_former ? resource.former_values() : group_.node, name));
    }
    if (translation_.options.starts_settled) return sizes;
    // The group's node has the desired capacity within the new limits, even if it is not edited.
    for (const Node* values :
         {&resource.former_values(), group_.live != nullptr ? &group_.live->values : nullptr}) {
      if (values != nullptr && number_at(*values, "desired_capacity"))
        sizes.put("desired_capacity", value_at(*values, "desired_capacity"));
    }
    return sizes;
  }

  /// An apply replaces no instance by itself, so those that run now stay as they were launched.
  void keep_former_fleet() {
    const ImportedSource& former = present(former_);
    const bool starts_settled = translation_.options.starts_settled;
    const bool is_mixed = source_.is_mixed() || former.is_mixed();
    constexpr const char* kHelp =
        "give the output of `aws autoscaling describe-auto-scaling-groups` too";
    if (is_mixed && (starts_settled || former.has_requirements() || source_.has_requirements())) {
      if (former.configuration() == source_.configuration()) return;
      draft_.warn(WarningCode::kImportGuess, *group_.resource, path_,
                  fmt::format("its running instances are not in these files, so they are "
                              "taken to run the new template version, {}, already",
                              source_.configuration()),
                  kHelp);
      return;
    }
    Node entry = Node::object();
    const Node& first_type = is_mixed ? former.types().front() : former.machine;
    if (is_mixed) {
      const std::string type = text_at(first_type, "instance_type");
      entry.put("instance_type", Node::of(type));
      translation_.note_types(*group_.resource, entry);
      draft_.warn(WarningCode::kImportGuess, *group_.resource, path_,
                  fmt::format("its instances are not in these files, so all are taken to be {}, in "
                              "the markets that it buys in after the plan",
                              type),
                  kHelp);
    }
    set_origin(former, entry);
    if (is_mixed) set_weight(weight_in(first_type), entry);

    const Node sizes = starting_sizes();
    const double size =
        number_at(sizes, "desired_capacity").value_or(number_at(sizes, "min_size").value_or(0));
    const std::vector<std::string> zones = starts_settled
                                               ? planned_zones(draft_, group_)
                                               : former_zones(draft_, present(earlier_), group_);
    // Without the list, a group that was empty would start at its new size.
    group_.node.put("instances", Node::list());
    spread(std::ceil(size / std::max(1.0, weight_in(first_type))), zones, entry);
    const Node& pool = value_at(sizes, "warm_pool");
    if (pool.is_object() && group_.node.find("warm_pool") != nullptr) {
      double prepared = number_at(pool, "max_group_prepared_capacity").value_or(-1);
      if (prepared < 0) prepared = number_at(sizes, "max_size").value_or(0);
      entry.put("state", Node::of("Stopped"));
      spread(std::max(prepared - size, number_at(pool, "min_size").value_or(0)), zones, entry);
    }
    draft_.remark(path_,
                  update_starts_refresh(group_)
                      ? "The instances from before the apply, until the refresh replaces them"
                      : "The instances from before the apply, which starts no refresh (AWS-TF-2)");
  }

  std::string_view state_of(const Resource& instance) {
    const std::string state = state_in_api(instance);
    if (state.starts_with("Warmed")) return "Stopped";
    if (state.starts_with("Pending")) return "Pending";
    if (state.ends_with("Standby")) return "Standby";
    if (!state.empty() && state != "InService") {
      draft_.warn(WarningCode::kImportGuess, instance, "",
                  fmt::format("its state {} is not simulated, and is taken to be InService", state),
                  "export the instances again once it has settled");
    }
    if (import::is_word_at(instance.values, "health_status", "Unhealthy")) return "Unhealthy";
    return import::is_true_at(instance.values, "protected_from_scale_in") ? "Protected"
                                                                          : "InService";
  }

  Node describe(const Resource& instance) {
    const std::string zone = text_at(instance.values, "availability_zone");
    import::add_zone(translation_, zone);
    Node entry = input::object_of({{"zone", Node::of(zone)}});
    if (const std::string type = text_at(instance.values, "instance_type"); !type.empty())
      entry.put("instance_type", Node::of(type));
    if (names_launch_source(instance.values)) {
      const ImportedSource origin = translate_launch_source(translation_, instance, path_);
      const bool is_replaced =
          former_ != nullptr && origin.resource != nullptr && origin.resource->is_new();
      set_origin(is_replaced ? *former_ : origin, entry);
      // A weight in one unit means nothing once the plan has changed the unit.
      if (!group_.resource->is_edited("desired_capacity_type"))
        set_weight(weight_in(instance.values), entry);
    } else {
      entry.put("attached", Node::flag(true));
    }
    const std::string_view usual =
        import::is_true_at(group_.node, "protect_from_scale_in") ? "Protected" : "InService";
    if (const std::string_view state = state_of(instance); state != usual)
      entry.put("state", Node::of(state));
    translation_.note_types(instance, entry);
    return entry;
  }

  void list(std::span<const Resource* const> instances) {
    std::vector<Node> entries;
    for (const Resource* instance : instances) {
      const bool is_in_removed_pool =
          state_in_api(*instance).starts_with("Warmed") && group_.node.find("warm_pool") == nullptr;
      if (is_leaving_group(*instance) || is_in_removed_pool) {
        draft_.pass_over("instances that are leaving");
      } else if (text_at(instance->values, "availability_zone").empty()) {
        draft_.skip(*instance, "it has no `AvailabilityZone`", "export the instances again");
      } else {
        entries.push_back(describe(*instance));
      }
    }
    group_.node.put("instances", import::merge_instances(std::move(entries)));
    draft_.remark(path_, source_.is_mixed() ? "The API gives no ages or markets, so the group's "
                                              "on-demand share is spread over these"
                                            : "The API gives no ages");
  }

  import::Translation& translation_;
  import::Draft& draft_;
  import::GroupDraft& group_;
  const ImportedSource& source_;
  const ImportedSource* former_;
  const import::Translation* earlier_;
  std::string path_;
  bool takes_planned_market_ = false;
};

}  // namespace

bool is_leaving_group(const Resource& instance) {
  const std::string state = text_at(instance.values, "lifecycle_state");
  return state.find("Terminat") != std::string::npos || state.starts_with("Detach");
}

void translate_instances(import::Translation& translation, import::GroupDraft& group,
                         const ImportedSource& source, const FormerLaunches* former) {
  FleetTranslator(translation, group, source, former).translate();
}

}  // namespace fleetsim::aws
