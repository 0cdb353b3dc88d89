#include "sim/import/pulumi/reader.h"

#include <algorithm>

#include "sim/import/inventory/references.h"

namespace fleetsim::import {

using input::Node;

namespace {

constexpr std::string_view kPulumiUnknown = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";
constexpr std::string_view kPulumiSignatureKey = "4dabf18193072939515e22adb298388d";

void replace_sentinels(Node& value) {
  const bool is_secret = value.find(kPulumiSignatureKey) != nullptr || value.text == "[secret]";
  if (is_secret || value.text == kPulumiUnknown) {
    std::string key = value.key;
    value = is_secret ? sensitive_value(Node::flag(true)) : unknown_value();
    value.key = std::move(key);
  }
  std::erase_if(value.children, [](const Node& child) { return child.key.starts_with("__"); });
  for (Node& child : value.children) replace_sentinels(child);
}

/// A value that is secret on one side of an update may be the very same on the other.
void share_secrecy(Node& value, const Node& other) {
  if (is_sensitive(other)) value = sensitive_value(std::move(value));
  for (std::size_t index = 0; index < value.children.size(); ++index) {
    Node& child = value.children[index];
    const Node* twin = value.is_list() && index < other.children.size() ? &other.children[index]
                                                                        : other.find(child.key);
    if (twin != nullptr) share_secrecy(child, *twin);
  }
}

std::string name_in_urn(const std::string& urn) {
  const std::size_t last = urn.rfind("::");
  return last == std::string::npos ? urn : urn.substr(last + 2);
}

const Node kNoState;

/// What the steps of one resource in a preview come to.
struct PulumiChange {
  explicit PulumiChange(std::span<const Node* const> steps) {
    for (const Node* step : steps) take(*step);
  }

  void take(const Node& step) {
    const std::string op = text_at(step, "op");
    const Node& was = value_at(step, "oldState");
    const bool is_removal = op.starts_with("delete") || op.starts_with("discard");
    // A replacement that creates first, as is Pulumi's default, marks the old copy like this. Its
    // deletion is a step of its own, which may be left over from an earlier update.
    const bool is_superseded = is_true_at(was, "delete");
    if (is_removal && is_superseded) return;
    is_same = op == "same";
    replaces = replaces || op == "replace" || op == "create-replacement";
    creates_first = creates_first || (op == "replace" && is_superseded);
    if (was.is_object()) old_state = &was;
    // A refresh has then found the old resource gone.
    if (op == "create") old_state = &kNoState;
    // What a refresh has read is no longer what the update leads to.
    if (op == "delete" || op == "discard") new_state = &kNoState;
    if (value_at(step, "newState").is_object() && !is_removal)
      new_state = &value_at(step, "newState");
    if (is_same && new_state->is_null()) new_state = old_state;
    for (const Node& reason : value_at(step, "replaceReasons").children) {
      if (std::ranges::count(causes, reason.text) == 0) causes.push_back(reason.text);
    }
    // An earlier step of an update in place is a refresh, whose differences are only drift.
    if (op == "update") differences.clear();
    for (const Node& reason : value_at(step, "diffReasons").children)
      differences.push_back(reason.text);
  }

  const Node* old_state = &kNoState;
  const Node* new_state = &kNoState;
  bool is_same = false;
  bool replaces = false;
  bool creates_first = false;
  /// The inputs that force the replacement, and all that differ.
  input::Names causes;
  input::Names differences;
};

class PulumiReader {
 public:
  PulumiReader(const std::string& file, const ResourceSchema& schema,
               Infrastructure& infrastructure)
      : file_(file),
        schema_(schema),
        infrastructure_(infrastructure),
        first_(infrastructure.after.resources.size()) {}

  void read_stack(const Node& deployment) {
    if (!value_at(deployment, "pending_operations").children.empty()) {
      infrastructure_.after.warnings.push_back(
          {.warning_code = WarningCode::kImportSkipped,
           .message = "an update of this stack was interrupted, so the service may hold more",
           .help = "run `pulumi refresh`, and export the stack again",
           .file = file_});
    }
    for (const Node& state : value_at(deployment, "resources").children) {
      // A replaced resource stays in the stack, marked like this, until it has been deleted.
      if (is_true_at(state, "delete")) continue;
      if (auto resource = read_state(state, {})) add(std::move(*resource), state);
      count_if_other(state);
    }
    follow_dependencies();
  }

  void read_preview(const Node& root) {
    // The message is not quoted, since a program may print secrets.
    const auto is_error = [](const Node& each) { return is_word_at(each, "severity", "error"); };
    if (std::ranges::any_of(value_at(root, "diagnostics").children, is_error)) {
      reject_file(file_, "Pulumi failed while making this preview, so it is partial",
                  "fix the errors that `pulumi preview` prints, and preview again");
    }
    // A replacement is several steps on one resource.
    std::vector<std::string> order;
    std::map<std::string, std::vector<const Node*>> steps;
    double sames = 0;
    for (const Node& step : value_at(root, "steps").children) {
      const std::string urn = text_at(step, "urn");
      if (!steps.contains(urn)) order.push_back(urn);
      steps[urn].push_back(&step);
      if (text_at(step, "op") == "same") ++sames;
    }
    for (const std::string& urn : order) read_steps(steps[urn]);
    if (number_at(root, "changeSummary.same").value_or(0) > sames) {
      infrastructure_.after.warnings.push_back(
          {.warning_code = WarningCode::kTruncatedPage,
           .message = "this preview leaves out the resources that do not change",
           .help = "run `pulumi preview --json --show-sames`",
           .file = file_});
    }
    follow_dependencies();
  }

 private:
  /// `former` is the state before an update in place, and otherwise null. The outputs, which the
  /// service reported, fill in what the inputs leave open.
  std::optional<Resource> read_state(const Node& state, const Node& former) const {
    const std::optional<ResourceKind> kind = schema_.kind_of_pulumi_type(text_at(state, "type"));
    if (!kind) return std::nullopt;
    const std::string parent = text_at(state, "parent");
    Resource resource{.kind = *kind,
                      .file = file_,
                      .type = text_at(state, "type"),
                      .address = text_at(state, "urn"),
                      .name = name_in_urn(text_at(state, "urn")),
                      .id = text_at(former.is_null() ? state : former, "id"),
                      .values = Node::object()};
    if (parent.find("pulumi:pulumi:Stack::") == std::string::npos)
      resource.scope = name_in_urn(parent);
    if (resource.id.empty() || resource.id == kPulumiUnknown) resource.id = resource.address;
    resource.origin =
        resource.has_real_id() ? Resource::Origin::kExisting : Resource::Origin::kToCreate;
    const Node& inputs = value_at(state, "inputs");
    for (const Node& input : inputs.children) {
      resource.written.push_back(input.key);
      resource.values.put(input.key, input);
    }
    if (resource.has_real_id()) add_outputs(resource, former.is_null() ? state : former, former);
    replace_sentinels(resource.values);
    if (resource.has_real_id()) resource.id = schema_.service_id(resource);
    return resource;
  }

  void add_outputs(Resource& resource, const Node& state, const Node& former) const {
    for (const Node& output : value_at(state, "outputs").children) {
      const Node* input = resource.values.find(output.key);
      const bool was_written = value_at(state, "inputs").find(output.key) != nullptr;
      // An update sends its inputs, so they outrank every output. Without one, an output is newer
      // than its input if the service changes it by itself.
      const bool is_live = former.is_null() && schema_.is_changed_by_service(output.key);
      if (input == nullptr ? !was_written : is_live && !is_unset(output))
        resource.values.put(output.key, output);
    }
  }

  void read_steps(std::span<const Node* const> steps) {
    const PulumiChange change(steps);
    const Node& old_state = *change.old_state;
    std::optional<Resource> before = read_state(old_state, kNoState);
    std::optional<Resource> after =
        change.is_same && before
            ? before
            : read_state(*change.new_state, change.replaces ? kNoState : old_state);
    count_if_other(*change.new_state);
    if (before && !after) {
      infrastructure_.before.resources.push_back(*before);
      // Pulumi only forgets a resource that it merely reads, or is told to retain.
      const bool is_forgotten =
          is_true_at(old_state, "external") || is_true_at(old_state, "retainOnDelete");
      if (!is_forgotten) note_change(infrastructure_, *before, PlannedChange::Kind::kDestroy);
      if (is_forgotten || schema_.outlives_deletion(*before)) add(*before, old_state);
    }
    if (!after) return;
    if (change.replaces) {
      after->id = after->address;
      after->origin = Resource::Origin::kToCreate;
      note_change(infrastructure_, *after,
                  schema_.overlaps_when_replaced(*after, change.creates_first)
                      ? PlannedChange::Kind::kReplaceWithOverlap
                      : PlannedChange::Kind::kReplace,
                  change.causes.empty() ? "" : input::list_names(change.causes));
    } else if (!before && !after->has_real_id()) {
      note_change(infrastructure_, *after, PlannedChange::Kind::kCreate);
    } else if (before) {
      settle_moved_size(change, *before, *after);
    }
    if (before) {
      share_secrecy(before->values, after->values);
      share_secrecy(after->values, before->values);
      mark_changed_secrets(change, *after);
      link_sides(*before, *after);
      infrastructure_.before.resources.push_back(std::move(*before));
    }
    add(std::move(*after), *change.new_state);
  }

  /// Gives each such secret a hidden value, so that it differs from the one before.
  void mark_changed_secrets(const PulumiChange& change, Resource& after) const {
    for (const std::string_view name : change.differences) {
      const Node* value = after.values.find(name);
      if (value != nullptr && is_sensitive(*value) && is_among(name, schema_.compared_secrets))
        after.values.put(name, sensitive_value(Node::of("changed")));
    }
  }

  /// Where scaling has moved the size from the one that is written, an update sends that again. It
  /// does not if the size is missing from its differences, as under `ignoreChanges`.
  void settle_moved_size(const PulumiChange& change, const Resource& before, Resource& after) {
    const std::string_view argument = schema_.size_argument_of(after);
    const std::optional<double> size = number_at(after.values, argument);
    if (!size || size == number_at(before.values, argument) ||
        size != number_at(value_at(*change.old_state, "inputs"), argument))
      return;
    if (change.differences.empty() || is_among(argument, change.differences)) {
      note_change(infrastructure_, after, PlannedChange::Kind::kResetSize);
    } else {
      const Node& live = value_at(before.values, argument);
      after.values.put(live.key, live);
    }
  }

  void count_if_other(const Node& state) {
    const std::string type = text_at(state, "type");
    if (is_true_at(state, "custom") && !type.starts_with("pulumi:") &&
        !schema_.kind_of_pulumi_type(type))
      ++infrastructure_.after.other_types[type];
  }

  void add(Resource resource, const Node& state) {
    by_urn_[resource.address] = infrastructure_.after.resources.size();
    states_.push_back(&state);
    infrastructure_.after.resources.push_back(std::move(resource));
  }

  void follow_dependencies() {
    ReferenceGraph graph(schema_);
    graph.fill_links(infrastructure_.after, first_,
                     [&](std::size_t index, std::string_view argument) {
                       return trace(graph, index, argument);
                     });
  }

  ReferenceGraph::Vertex trace(ReferenceGraph& graph, std::size_t index,
                               std::string_view argument) const {
    const std::vector<Resource>& resources = infrastructure_.after.resources;
    const auto [vertex, is_new] = graph.vertex(resources[index].address + std::string(argument));
    const Node& dependencies = value_at(*states_[index - first_], "propertyDependencies");
    // Pulumi lists the dependencies of a whole block, and not of each argument in it.
    for (const Node& urn : value_at(dependencies, input::split(argument, '.')[0]).children) {
      if (!is_new) break;
      const auto found = by_urn_.find(urn.text);
      if (found == by_urn_.end()) {
        graph.end_trail(vertex, name_in_urn(urn.text));
        continue;
      }
      graph.refer_to_resource(vertex, found->second);
      // The id may be copied from the other resource's link of the same name.
      if (schema_.is_link(resources[found->second], argument))
        graph.refer(vertex, trace(graph, found->second, argument));
    }
    return vertex;
  }

  const std::string& file_;
  const ResourceSchema& schema_;
  Infrastructure& infrastructure_;
  std::size_t first_;
  std::vector<const Node*> states_;
  std::map<std::string, std::size_t> by_urn_;
};

bool is_preview(const Node& root) {
  return root.find("deployment") == nullptr && root.find("checkpoint") == nullptr;
}

const Node& deployment_in(const Node& root) {
  return value_at(root, root.find("deployment") != nullptr ? "deployment" : "checkpoint.latest");
}

}  // namespace

std::set<std::string> pulumi_types(const Node& root) {
  std::set<std::string> types;
  const auto add = [&](const Node& state) {
    std::string type = text_at(state, "type");
    if (!is_zero(value_at(state, "custom")) && !type.starts_with("pulumi:"))
      types.insert(std::move(type));
  };
  for (const Node& state : value_at(deployment_in(root), "resources").children) add(state);
  for (const Node& step : value_at(root, "steps").children) {
    add(value_at(step, "oldState"));
    add(value_at(step, "newState"));
  }
  return types;
}

bool read_pulumi(const std::string& file, const Node& root, const ResourceSchema& schema,
                 Infrastructure& infrastructure) {
  PulumiReader reader(file, schema, infrastructure);
  if (is_preview(root)) {
    reader.read_preview(root);
    return true;
  }
  reader.read_stack(deployment_in(root));
  return false;
}

}  // namespace fleetsim::import
