#include "sim/import/terraform/configuration.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/import/inventory/address.h"
#include "sim/import/inventory/references.h"

namespace fleetsim::import {

using input::Node;

namespace {

std::string within(std::string_view scope, std::string_view name) {
  return fmt::format("{}{}{}", scope, scope.empty() ? "" : ".", name);
}

std::string without_keys(std::string_view address) {
  std::string plain;
  for (const AddressStep& step : steps_of(address)) plain = within(plain, step.name);
  return plain;
}

/// The scope that calls a module, and the call's name and key.
std::pair<std::string, AddressStep> caller_of(const std::string& scope) {
  const AddressSteps steps = steps_of(scope);
  std::string parent;
  for (std::size_t index = 0; index + 2 < steps.size(); ++index)
    parent = within(parent, steps[index].name + steps[index].key);
  return {parent, steps.back()};
}

const Node& entry_in(const std::map<std::string, const Node*>& table, std::string_view address) {
  static const Node none;
  const auto found = table.find(without_keys(address));
  return found != table.end() ? *found->second : none;
}

/// Terraform follows each reference with its own shorter forms, which add nothing.
input::Names longest_references(const Node& expression) {
  input::Names kept;
  std::string_view previous;
  for (const Node& reference : value_at(expression, "references").children) {
    const std::string_view text = reference.text;
    const bool is_shorter = previous.starts_with(text) && previous.size() > text.size() &&
                            (previous[text.size()] == '.' || previous[text.size()] == '[');
    if (!is_shorter) kept.push_back(text);
    previous = text;
  }
  return kept;
}

}  // namespace

/// Adds expressions to the graph, one instance of a block at a time.
class TerraformConfiguration::Tracer {
 public:
  using Vertex = ReferenceGraph::Vertex;

  Tracer(const TerraformConfiguration& configuration, const ResourceSchema& schema,
         const Inventory& inventory, std::size_t first, ReferenceGraph& graph)
      : configuration_(configuration),
        schema_(schema),
        resources_(inventory.resources),
        graph_(graph) {
    for (std::size_t index = first; index < resources_.size(); ++index) {
      const Resource& resource = resources_[index];
      instances_[resource.address.substr(0, resource.address.size() - resource.key.size())]
          .push_back(index);
      for (std::string scope = resource.scope; !scope.empty();) {
        const auto [parent, call] = caller_of(scope);
        std::vector<std::string>& keys = module_keys_[within(parent, "module." + call.name)];
        if (std::ranges::count(keys, call.key) == 0) keys.push_back(call.key);
        scope = parent;
      }
    }
  }

  /// Adds an argument of a resource, and everything that it refers to.
  Vertex trace(std::size_t resource, std::string_view name) {
    const Vertex start = argument(resource, name);
    while (!waiting_.empty()) {
      const Use use = std::move(waiting_.back());
      waiting_.pop_back();
      expand(use);
    }
    return start;
  }

 private:
  /// An expression as one instance of a resource or of a module call evaluates it.
  struct Use {
    const Node* expression;
    std::string scope;
    std::string key;
    const Node* block = nullptr;
    bool is_keyed = false;  // Only the instance with `key` of what it names is meant.
    Vertex vertex = 0;
  };

  Vertex add(const std::string& name, Use use) {
    const auto [vertex, is_new] = graph_.vertex(name);
    use.vertex = vertex;
    if (is_new) waiting_.push_back(std::move(use));
    return vertex;
  }

  Vertex argument(std::size_t index, std::string_view name) {
    const Resource& resource = resources_[index];
    const Node& block = configuration_.block_of(resource);
    static const Node unwritten;
    const Node* expression = find_argument(value_at(block, "expressions"), name);
    return add(within(resource.address, name), {expression != nullptr ? expression : &unwritten,
                                                resource.scope, resource.key, &block});
  }

  void expand(Use use) {
    const input::Names references = longest_references(*use.expression);
    use.is_keyed = use.is_keyed || std::ranges::any_of(references, [](std::string_view text) {
                     return text.starts_with("each.") || text == "count.index";
                   });
    for (const std::string_view reference : references) {
      const AddressSteps steps = steps_of(reference);
      if (steps.size() < 2 || steps[0].name == "count" || reference == "each.key") continue;
      if (steps[0].name == "each") {
        follow_each(use);
      } else if (steps[0].name == "var") {
        follow_variable(use, steps[1].name);
      } else if (steps[0].name == "module") {
        follow_output(use, steps);
      } else if (!follow_resource(use, steps)) {
        graph_.end_trail(use.vertex, within(steps[0].name, steps[1].name));
      }
    }
  }

  void follow_each(const Use& use) {
    if (use.block == nullptr) return;
    graph_.refer(use.vertex, add(fmt::format("each of {}", use.vertex),
                                 {&value_at(*use.block, "for_each_expression"), use.scope, use.key,
                                  nullptr, true}));
  }

  void follow_variable(const Use& use, const std::string& name) {
    if (use.scope.empty()) return;  // The root's variables are all known.
    const auto [parent, step] = caller_of(use.scope);
    const Node& call = entry_in(configuration_.calls_, use.scope);
    const Node* passed = value_at(call, "expressions").find(name);
    if (passed == nullptr) return;
    // An index into the variable is applied to whatever the caller passes.
    const Use onward = use.is_keyed && !use.key.empty() && step.key.empty()
                           ? Use{passed, parent, use.key, &call, true}
                           : Use{passed, parent, step.key, &call};
    graph_.refer(use.vertex, add(within(use.scope, "var." + name + onward.key), onward));
  }

  /// Picks the instances of a block that a reference means. `written` is the key that it spells
  /// out.
  std::vector<std::string> choose(const Use& use, const std::string& written,
                                  std::vector<std::string> keys) {
    if (std::ranges::count(keys, written) > 0 || (keys.empty() && !written.empty()))
      return {written};
    if (!use.is_keyed || keys.size() < 2 || std::ranges::count(keys, use.key) == 0) return keys;
    // Through `each.value` the pairing is certain.
    if (use.block != nullptr) graph_.note_pairing(use.vertex);
    return {use.key};
  }

  void follow_output(const Use& use, const AddressSteps& steps) {
    const std::string call = within(use.scope, "module." + steps[1].name);
    const Node& outputs = value_at(entry_in(configuration_.calls_, call), "module.outputs");
    std::vector<std::string> keys = choose(use, steps[1].key, module_keys_[call]);
    if (keys.empty()) keys.emplace_back();
    for (const std::string& key : keys) {
      for (const Node& output : outputs.children) {
        if (steps.size() > 2 && steps[2].name != output.key) continue;
        const std::string element = steps.size() > 2 ? steps[2].key : "";
        graph_.refer(use.vertex, add(within(call + key, "output." + output.key + element),
                                     {&value_at(output, "expression"), call + key, element, nullptr,
                                      !element.empty()}));
      }
    }
  }

  bool follow_resource(const Use& use, const AddressSteps& steps) {
    const auto found = instances_.find(within(use.scope, within(steps[0].name, steps[1].name)));
    if (found == instances_.end()) return false;
    std::vector<std::string> keys;
    for (const std::size_t index : found->second) keys.push_back(resources_[index].key);
    keys = choose(use, steps[1].key, std::move(keys));
    for (const std::size_t index : found->second) {
      if (std::ranges::count(keys, resources_[index].key) == 0) continue;
      // A reference with a computed key does not say which attribute it takes, so it may mean the
      // resource itself or the resource's group.
      const std::string_view attribute = steps.size() > 2 ? steps[2].name : schema_.group_argument;
      const bool passes_on = schema_.is_link(resources_[index], attribute);
      if (passes_on) graph_.refer(use.vertex, argument(index, attribute));
      if (!passes_on || steps.size() == 2) graph_.refer_to_resource(use.vertex, index);
    }
    return true;
  }

  const TerraformConfiguration& configuration_;
  const ResourceSchema& schema_;
  const std::vector<Resource>& resources_;
  ReferenceGraph& graph_;
  std::map<std::string, std::vector<std::size_t>> instances_;
  std::map<std::string, std::vector<std::string>> module_keys_;
  std::vector<Use> waiting_;
};

TerraformConfiguration::TerraformConfiguration(const Node& configuration) {
  index(value_at(configuration, "root_module"), "");
}

void TerraformConfiguration::index(const Node& module, const std::string& path) {
  for (const Node& block : value_at(module, "resources").children)
    blocks_[within(path, text_at(block, "address"))] = &block;
  for (const Node& call : value_at(module, "module_calls").children) {
    const std::string inner = within(path, "module." + call.key);
    calls_[inner] = &call;
    index(value_at(call, "module"), inner);
  }
}

const Node& TerraformConfiguration::block_of(const Resource& resource) const {
  return entry_in(blocks_, resource.address);
}

bool TerraformConfiguration::may_be_unknown(const Resource& resource,
                                            std::string_view argument) const {
  const Node& block = block_of(resource);
  return may_be_unknown(value_at(block, "expressions").find(argument), block, resource.scope);
}

bool TerraformConfiguration::may_be_unknown(const Node* expression, const Node& block,
                                            const std::string& scope) const {
  if (expression == nullptr) return false;
  if (expression->is_list()) return true;  // Nested blocks are not looked into.
  return std::ranges::any_of(longest_references(*expression), [&](std::string_view reference) {
    const AddressSteps steps = steps_of(reference);
    if (steps.size() < 2 || steps[0].name == "count" || reference == "each.key") return false;
    if (steps[0].name == "each")
      return may_be_unknown(block.find("for_each_expression"), {}, scope);
    if (steps[0].name != "var") return true;
    if (scope.empty()) return false;
    const Node& call = entry_in(calls_, scope);
    return may_be_unknown(value_at(call, "expressions").find(steps[1].name), call,
                          caller_of(scope).first);
  });
}

void TerraformConfiguration::follow_references(const ResourceSchema& schema, Inventory& inventory,
                                               std::size_t first) const {
  ReferenceGraph graph(schema);
  Tracer tracer(*this, schema, inventory, first, graph);
  graph.fill_links(inventory, first, [&](std::size_t resource, std::string_view argument) {
    return tracer.trace(resource, argument);
  });
}

}  // namespace fleetsim::import
