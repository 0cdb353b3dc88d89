#include "sim/import/terraform/reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/import/terraform/configuration.h"
#include "sim/import/terraform/evaluator.h"
#include "sim/input/document/json_text.h"

namespace fleetsim::import {

using input::Node;

namespace {

bool is_marked(const Node& mask) { return mask.kind == Node::Kind::kBoolean && mask.number != 0; }

void hide(Node& value) { value = sensitive_value(std::move(value)); }

/// A mask has the shape of the value, with `true` wherever it applies.
void apply_mask(Node& value, const Node& mask, void (*replace)(Node&)) {
  if (is_marked(mask)) {
    std::string key = value.key;
    replace(value);
    value.key = std::move(key);
    return;
  }
  for (std::size_t index = 0; index < mask.children.size(); ++index) {
    const Node& part = mask.children[index];
    Node* child = value.find(part.key);
    if (child == nullptr && value.is_object() && is_marked(part)) child = &value.put(part.key, {});
    if (value.is_list() && index < value.children.size()) child = &value.children[index];
    if (child != nullptr) apply_mask(*child, part, replace);
  }
}

/// A raw state has no mask, but lists the path of each sensitive value.
void hide_path(Node& value, std::span<const Node> steps) {
  Node* child = nullptr;
  if (!steps.empty()) {
    const Node& step = value_at(steps[0], "value");
    const Node& name = step.is_object() ? value_at(step, "value") : step;
    const bool is_position = value.is_list() && name.is_number() && name.number >= 0 &&
                             name.number < static_cast<double>(value.children.size());
    child = is_position ? &value.children[name.as<std::size_t>()] : value.find(name.text);
    if (child == nullptr && !value.is_list()) return;
  }
  // An element of a set has no position, so the whole set is hidden.
  if (child == nullptr) {
    hide(value);
  } else {
    hide_path(*child, steps.subspan(1));
  }
}

/// In a plan's configuration a block is a list, and any other expression is an object.
void note_block_arguments(const Node& expression, const std::string& path,
                          std::vector<std::string>& paths) {
  if (!expression.is_list()) return;
  for (const Node& block : expression.children) {
    for (const Node& argument : block.children) {
      const std::string inner = path + "." + argument.key;
      paths.push_back(inner);
      note_block_arguments(argument, inner, paths);
    }
  }
}

class TerraformReader {
 public:
  TerraformReader(const std::string& file, Node& root, const ResourceSchema& schema,
                  Infrastructure& infrastructure)
      : file_(file),
        root_(root),
        schema_(schema),
        infrastructure_(infrastructure),
        declarations_(take_at(root, "configuration")),
        configuration_(declarations_) {}

  bool read() {
    if (is_true_at(root_, "errored")) {
      reject_file(file_, "Terraform failed while making this plan, so it is partial",
                  "fix the errors that `terraform plan` printed, and plan again");
    }
    if (root_.find("planned_values") != nullptr || root_.find("resource_changes") != nullptr) {
      read_plan();
      return true;
    }
    if (root_.find("format_version") != nullptr) {
      read_module(take_at(root_, "values.root_module"), false);
    } else if (number_at(root_, "version") == 4) {
      read_raw_state();
    } else {
      reject_file(file_, "only version 4 of the raw state can be read",
                  "run `terraform show -json > state.json`, and give that file");
    }
    return false;
  }

 private:
  /// Returns the resource without its values, or nothing if it has been read already or has no
  /// bearing on scaling.
  std::optional<Resource> identify(const Node& block, const std::string& scope, const Node& index) {
    const std::string type = text_at(block, "type");
    const bool is_data = text_at(block, "mode") == "data";
    Resource resource{.origin = Resource::Origin::kExisting,
                      .file = file_,
                      .type = type,
                      .scope = scope,
                      .name = text_at(block, "name"),
                      .key = index.is_null() ? "" : "[" + input::to_json(index) + "]"};
    resource.address = fmt::format("{}{}{}{}.{}{}", scope, scope.empty() ? "" : ".",
                                   is_data ? "data." : "", type, resource.name, resource.key);
    if (!seen_.insert(resource.address).second) return std::nullopt;
    std::optional<ResourceKind> kind;
    if (!is_data) {
      kind = schema_.kind_of_terraform_type(type);
    } else if (const DataSourceType* data_source = schema_.find_data_source(type)) {
      kind = data_source->kind;
    }
    if (!kind) {
      if (!is_data) ++infrastructure_.after.other_types[type];
      return std::nullopt;
    }
    resource.kind = *kind;
    for (const Node& expression :
         value_at(configuration_.block_of(resource), "expressions").children) {
      resource.written.push_back(expression.key);
      note_block_arguments(expression, expression.key, resource.written_in_blocks);
    }
    resource.source = read_source_details(block, false);
    if (resource.source == nullptr) return resource;
    for (const auto& [path, place] : resource.source->places) {
      if (!path.empty())
        (path.find('.') == std::string::npos ? resource.written : resource.written_in_blocks)
            .push_back(path);
    }
    return resource;
  }

  Resource with_values(Resource resource, Node values, const Node& sensitive) const {
    resource.values = values.is_object() ? std::move(values) : Node::object();
    apply_mask(resource.values, sensitive, hide);
    std::erase_if(resource.values.children, is_unset);
    resource.values.children.shrink_to_fit();
    resource.id = text_at(resource.values, "id");
    if (resource.has_real_id()) resource.id = schema_.service_id(resource);
    if (resource.id.empty()) resource.id = resource.address;
    return resource;
  }

  /// A data source that lists its results is added as one resource for each.
  void add(Inventory& inventory, Resource resource) const {
    const DataSourceType* data_source = schema_.find_data_source(resource.type);
    const Node* results =
        data_source != nullptr ? resource.values.find(data_source->results) : nullptr;
    if (results == nullptr || !results->is_list()) {
      inventory.resources.push_back(std::move(resource));
      return;
    }
    const Resource blank{.kind = resource.kind,
                         .origin = resource.origin,
                         .file = resource.file,
                         .type = resource.type,
                         .address = resource.address};
    for (const Node& result : results->children)
      inventory.resources.push_back(with_values(blank, result, {}));
  }

  void read_module(Node module, bool is_before_too) {
    for (Node& entry : take_at(module, "resources").children) {
      if (entry.find("deposed_key") != nullptr) continue;
      auto blank = identify(entry, text_at(module, "address"), value_at(entry, "index"));
      if (!blank) continue;
      Resource resource = with_values(std::move(*blank), take_at(entry, "values"),
                                      value_at(entry, "sensitive_values"));
      if (is_before_too && resource.has_real_id()) add(infrastructure_.before, resource);
      add(infrastructure_.after, std::move(resource));
    }
    for (Node& child : take_at(module, "child_modules").children)
      read_module(std::move(child), is_before_too);
  }

  void read_raw_state() {
    for (Node& block : take_at(root_, "resources").children) {
      for (Node& instance : take_at(block, "instances").children) {
        if (instance.find("deposed") != nullptr) continue;
        auto blank = identify(block, text_at(block, "module"), value_at(instance, "index_key"));
        if (!blank) continue;
        Node values = take_at(instance, "attributes");
        for (const Node& path : value_at(instance, "sensitive_attributes").children)
          hide_path(values, path.children);
        add(infrastructure_.after, with_values(std::move(*blank), std::move(values), {}));
      }
    }
  }

  void read_plan() {
    const Node& complete = value_at(root_, "complete");
    if (is_zero(complete)) {
      infrastructure_.after.warnings.push_back(
          {.warning_code = WarningCode::kImportSkipped,
           .message = "this plan is not complete, so later plans may change more",
           .help = "plan without -target, if you can",
           .file = file_});
    }
    for (const Node& drift : value_at(root_, "resource_drift").children)
      drifts_[text_at(drift, "address")] = &drift;
    const std::size_t first = infrastructure_.after.resources.size();
    for (Node& entry : take_at(root_, "resource_changes").children) read_change(entry);
    // Data sources, and all that a targeted plan leaves alone, are only here.
    read_module(take_at(root_, "planned_values.root_module"), true);
    read_module(take_at(root_, "prior_state.values.root_module"), true);
    configuration_.follow_references(schema_, infrastructure_.after, first);
  }

  void read_change(Node& entry) {
    if (entry.find("deposed") != nullptr) return;
    const auto blank = identify(entry, text_at(entry, "module_address"), value_at(entry, "index"));
    if (!blank) return;
    Node change = take_at(entry, "change");
    const auto does = [&](std::string_view action) {
      return std::ranges::count(value_at(change, "actions").children, action, &Node::text) > 0;
    };
    // A value that one side marks as sensitive may be the very same on the other.
    for (const auto& [side, mask] :
         {std::pair("before", "after_sensitive"), std::pair("after", "before_sensitive")}) {
      if (Node* values = change.find(side); values != nullptr && values->is_object())
        apply_mask(*values, value_at(change, mask), hide);
    }
    std::optional<Resource> before;
    if (value_at(change, "before").is_object()) {
      before = with_values(*blank, take_at(change, "before"), value_at(change, "before_sensitive"));
      before->source = read_source_details(entry, true);
    }
    if (!value_at(change, "after").is_object()) {
      if (before) add(infrastructure_.before, *before);
      // A resource that Terraform forgets goes on running, and so may one that it deletes.
      if (before && (does("forget") || schema_.outlives_deletion(*before)))
        add(infrastructure_.after, *before);
      if (does("delete")) note_change(infrastructure_, *blank, PlannedChange::Kind::kDestroy);
      return;
    }
    Resource after = read_after(*blank, change, before && !does("create") ? &*before : nullptr);
    if (does("create")) {
      after.origin = Resource::Origin::kToCreate;
      input::Names causes;
      for (const Node& path : value_at(change, "replace_paths").children) {
        if (!path.children.empty()) causes.push_back(path.children[0].text);
      }
      note_change(infrastructure_, after,
                  before ? kind_of_replacement(change, after) : PlannedChange::Kind::kCreate,
                  causes.empty() ? "" : input::list_names(causes));
    } else if (before && undoes_drift(*before, after)) {
      note_change(infrastructure_, after, PlannedChange::Kind::kResetSize);
    }
    if (before) {
      link_sides(*before, after);
      add(infrastructure_.before, std::move(*before));
    }
    add(infrastructure_.after, std::move(after));
  }

  /// Under `create_before_destroy`, a plan lists its two actions in that order.
  PlannedChange::Kind kind_of_replacement(const Node& change, const Resource& after) const {
    const bool overlaps = schema_.overlaps_when_replaced(
        after, value_at(change, "actions").children[0].text == "create");
    return overlaps ? PlannedChange::Kind::kReplaceWithOverlap : PlannedChange::Kind::kReplace;
  }

  /// `updated` is the resource as it was, if it is changed in place.
  Resource read_after(const Resource& blank, Node& change, const Resource* updated) const {
    Node values = take_at(change, "after");
    apply_mask(values, value_at(change, "after_unknown"),
               [](Node& value) { value = unknown_value(); });
    for (Node& value : values.children) {
      // What is not written, or comes to null, is unknown only because it is left to the provider.
      const bool is_computed =
          is_unknown(value) &&
          (declarations_.is_null() ? !schema_.is_link(blank, value.key)
                                   : !configuration_.may_be_unknown(blank, value.key));
      if (!is_computed) continue;
      // The provider marks a template's number as unknown when it is about to add a version.
      if (updated != nullptr && value.key == schema_.latest_version_argument) continue;
      const Node* stored = updated != nullptr ? updated->values.find(value.key) : nullptr;
      if (stored != nullptr && declarations_.is_null()) continue;
      value = stored != nullptr ? *stored : Node{.key = value.key};
    }
    return with_values(blank, std::move(values), value_at(change, "after_sensitive"));
  }

  /// Whether the size moved outside Terraform, and the plan takes it back to what it was.
  bool undoes_drift(const Resource& before, const Resource& after) const {
    const auto drift = drifts_.find(after.address);
    const std::string size(schema_.size_argument_of(after));
    const std::optional<double> written = number_at(after.values, size);
    return drift != drifts_.end() && written && written != number_at(before.values, size) &&
           written == number_at(*drift->second, "change.before." + size);
  }

  const std::string& file_;
  Node& root_;
  const ResourceSchema& schema_;
  Infrastructure& infrastructure_;
  const Node declarations_;
  const TerraformConfiguration configuration_;
  std::set<std::string> seen_;
  std::map<std::string, const Node*> drifts_;
};

void add_types_in_module(const Node& module, std::set<std::string>& types) {
  for (const char* list : {"resources", "resource_changes"}) {
    for (const Node& entry : value_at(module, list).children) {
      if (text_at(entry, "mode") != "data") types.insert(text_at(entry, "type"));
    }
  }
  for (const Node& child : value_at(module, "child_modules").children)
    add_types_in_module(child, types);
}

}  // namespace

std::set<std::string> terraform_types(const Node& root) {
  std::set<std::string> types;
  // A raw state's resources and a plan's changes are at the top of the document.
  add_types_in_module(root, types);
  for (const char* module :
       {"values.root_module", "planned_values.root_module", "prior_state.values.root_module"})
    add_types_in_module(value_at(root, module), types);
  for (const Node& count : root.items("other_types")) types.insert(count.key);
  return types;
}

std::string_view type_of_resource_holding(std::span<Node* const> open) {
  constexpr auto kParts =
      words("attributes", "dependencies", "values", "sensitive_values", "change");
  if (open.size() < 4 || std::ranges::count(kParts, open.back()->key) == 0) return {};
  // A raw state has a list of instances between the resource and its values.
  const std::size_t owner = open.size() - (open[open.size() - 3]->key == "instances" ? 4 : 2);
  const Node* type = open[owner]->find("type");
  if (owner == 0 || type == nullptr || open[owner]->find("mode") == nullptr) return {};
  const std::string& list = open[owner - 1]->key;
  return list == "resources" || list == "resource_changes" ? type->text : std::string_view();
}

bool read_terraform(const std::string& file, Node root, const ResourceSchema& schema,
                    Infrastructure& infrastructure) {
  return TerraformReader(file, root, schema, infrastructure).read();
}

}  // namespace fleetsim::import
