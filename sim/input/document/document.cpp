#include "sim/input/document/document.h"

#include <fmt/core.h>

#include <algorithm>

namespace fleetsim::input {

Node* Node::find(std::string_view name) {
  const auto found = std::ranges::find(children, name, &Node::key);
  return is_object() && found != children.end() ? &*found : nullptr;
}

const Node* Node::find(std::string_view name) const {
  const auto found = std::ranges::find(children, name, &Node::key);
  return is_object() && found != children.end() ? &*found : nullptr;
}

Node& Node::put(std::string_view name, Node value) {
  value.key = name;
  if (Node* existing = find(name)) return *existing = std::move(value);
  return children.emplace_back(std::move(value));
}

const Node* Node::get(std::string_view name) const {
  const Node* child = find(name);
  if (child != nullptr) child->was_read = true;
  return child;
}

const Node* Node::given(std::string_view name) const {
  const Node* child = get(name);
  return child != nullptr && !child->is_default ? child : nullptr;
}

std::span<const Node> Node::items(std::string_view name) const {
  const Node* child = get(name);
  return child != nullptr ? child->children : std::span<const Node>();
}

Node list_of(std::vector<Node> entries) {
  return {.kind = Node::Kind::kList, .children = std::move(entries)};
}

Node object_of(std::initializer_list<std::pair<std::string_view, Node>> members) {
  Node object = Node::object();
  for (const auto& [key, value] : members) object.put(key, value);
  return object;
}

std::string path_to(const std::string& parent, std::string_view key) {
  if (key.find_first_of(".[]=+") != std::string_view::npos) {
    return fmt::format("{}[\"{}\"]", parent, key);
  }
  return fmt::format("{}{}{}", parent, parent.empty() ? "" : ".", key);
}

}  // namespace fleetsim::input
