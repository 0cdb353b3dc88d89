#include "sim/import/inventory/values.h"

#include <algorithm>

#include "sim/input/document/json_text.h"
#include "sim/input/document/literals.h"

namespace fleetsim::import {

using input::Node;

namespace {

constexpr std::string_view kUnknownMark = "unknown";
constexpr std::string_view kSensitiveMark = "sensitive";

/// `Tree` is Node or const Node.
template <class Tree>
Tree* descend(Tree& object, std::string_view path) {
  const std::size_t dot = path.find('.');
  if (!object.is_object()) return nullptr;
  for (Tree& child : object.children) {
    if (!same_name(child.key, path.substr(0, dot))) continue;
    return dot == std::string_view::npos ? &child : descend(child, path.substr(dot + 1));
  }
  return nullptr;
}

template <class Tree>
Tree* descend_through_blocks(Tree& object, std::string_view path) {
  const std::size_t dot = path.find('.');
  Tree* found = descend(object, path.substr(0, dot));
  if (found == nullptr || dot == std::string_view::npos) return found;
  Tree& block = found->is_list() && !found->children.empty() ? found->children[0] : *found;
  return descend_through_blocks(block, path.substr(dot + 1));
}

}  // namespace

bool same_name(std::string_view a, std::string_view b) {
  const auto next = [](std::string_view& name) {
    while (name.starts_with('_')) name.remove_prefix(1);
    if (name.empty()) return -1;
    const int letter = static_cast<unsigned char>(name[0]);
    name.remove_prefix(1);
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
  };
  while (!a.empty() || !b.empty()) {
    if (next(a) != next(b)) return false;
  }
  return true;
}

bool is_among(std::string_view name, const input::Names& names) {
  return std::ranges::any_of(names, [&](std::string_view each) { return same_name(each, name); });
}

const Node& value_at(const Node& object, std::string_view path) {
  static const Node none;
  const Node* found = descend(object, path);
  return found != nullptr ? *found : none;
}

Node take_at(Node& object, std::string_view path) {
  Node* found = descend(object, path);
  return found != nullptr ? std::exchange(*found, {}) : Node{};
}

Node* find_argument(Node& object, std::string_view path) {
  return descend_through_blocks(object, path);
}

const Node* find_argument(const Node& object, std::string_view path) {
  return descend_through_blocks(object, path);
}

const Node& block_at(const Node& object, std::string_view path) {
  static const Node none;
  const Node* found = find_argument(object, path);
  if (found == nullptr) return none;
  if (!found->is_list()) return *found;
  return found->children.empty() ? none : found->children[0];
}

void erase_values(Node& object, const input::Names& names) {
  std::erase_if(object.children, [&](const Node& child) { return is_among(child.key, names); });
}

std::string text_at(const Node& object, std::string_view path) {
  const Node& value = value_at(object, path);
  if (value.is_number()) return input::to_json(value);
  return value.is_text() ? value.text : std::string();
}

std::optional<double> number_in(const Node& value) {
  if (value.is_number()) return value.number;
  return value.is_text() ? input::parse_number(input::trim(value.text)) : std::nullopt;
}

std::optional<double> number_at(const Node& object, std::string_view path) {
  return number_in(value_at(object, path));
}

bool is_word_at(const Node& object, std::string_view path, std::string_view word) {
  return same_name(text_at(object, path), word);
}

bool is_true_at(const Node& object, std::string_view path) {
  const Node& value = value_at(object, path);
  return number_in(value).value_or(value.number) != 0 || same_name(value.text, "true");
}

std::optional<Duration> time_at(const Node& object, std::string_view path) {
  return input::parse_timestamp(text_at(object, path));
}

std::span<const Node> entries_of(const Node& value) {
  if (value.is_list()) return value.children;
  if (is_unset(value)) return {};
  // A wrapper's key is a type's name, in PascalCase, over a list or a lone entry.
  const Node* inner =
      value.is_object() && value.children.size() == 1 ? &value.children[0] : nullptr;
  const bool is_wrapper = inner != nullptr && inner->key[0] >= 'A' && inner->key[0] <= 'Z';
  if (!is_wrapper) return {&value, 1};
  if (inner->is_list()) return inner->children;
  return {inner, is_unset(*inner) ? 0U : 1U};
}

std::span<const Node> entries_at(const Node& object, std::string_view path) {
  return entries_of(value_at(object, path));
}

Node unknown_value() { return {.text = std::string(kUnknownMark)}; }

Node sensitive_value(Node value) {
  if (is_unset(value) || is_withheld(value)) return value;
  Node hidden{.text = std::string(kSensitiveMark), .key = value.key};
  if (value.is_text()) {
    hidden.path = std::move(value.text);
  } else if (value.is_list() || value.is_object()) {
    for (Node& child : value.children) child = sensitive_value(std::move(child));
    return value;
  }
  return hidden;
}

bool is_unknown(const Node& value) { return value.is_null() && value.text == kUnknownMark; }

bool is_sensitive(const Node& value) { return value.is_null() && value.text == kSensitiveMark; }

bool withholds(const Node& value) {
  return is_withheld(value) || std::ranges::any_of(value.children, withholds);
}

std::string id_in(const Node& value) {
  if (is_sensitive(value)) return value.path;
  return value.is_text() ? value.text : std::string();
}

bool is_unset(const Node& value) {
  return value.kind != Node::Kind::kBoolean && !value.is_number() && value.text.empty() &&
         value.children.empty();
}

bool is_zero(const Node& value) {
  if (value.kind == Node::Kind::kBoolean) return value.number == 0;
  return number_in(value) == 0 || same_name(value.text, "false");
}

Node number_or_itself(const Node& value) {
  const std::optional<double> number = number_in(value);
  return number ? Node::of(*number) : Node{.kind = value.kind, .text = value.text};
}

Node& section(Node& parent, std::string_view key) {
  Node* found = parent.find(key);
  return found != nullptr ? *found : parent.put(key, Node::object());
}

void append_to(Node& parent, std::string_view key, Node entry) {
  Node* found = parent.find(key);
  (found != nullptr ? *found : parent.put(key, Node::list())).children.push_back(std::move(entry));
}

}  // namespace fleetsim::import
