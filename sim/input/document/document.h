#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/base/check.h"
#include "sim/base/time.h"
#include "sim/input/document/source.h"

namespace fleetsim::input {

/// A JSON value that remembers where it was written.
struct Node {
  enum class Kind : std::uint8_t { kNull, kBoolean, kNumber, kText, kList, kObject };

  Kind kind = Kind::kNull;
  /// It also holds a boolean's 0 or 1 and, once checked, a time's seconds or a choice's position.
  double number = 0;
  std::string text;
  std::vector<Node> children;
  std::string key;  // In its parent, if that is an object.
  Span span;
  Span key_span;

  // Checking against the format fills in the rest.
  std::string path;
  bool is_default = false;
  bool is_inert = false;  // Not simulated.
  bool is_timestamp = false;
  /// One of its own fields is wrong, so complaints about how they fit together would be noise.
  bool is_flawed = false;
  /// Set by `get`. A field that no reader asks for draws a warning.
  mutable bool was_read = false;

  bool is_object() const { return kind == Kind::kObject; }
  bool is_list() const { return kind == Kind::kList; }
  bool is_container() const { return is_list() || is_object(); }
  bool is_text() const { return kind == Kind::kText; }
  bool is_number() const { return kind == Kind::kNumber; }
  bool is_null() const { return kind == Kind::kNull; }

  Node* find(std::string_view name);
  const Node* find(std::string_view name) const;
  /// Replaces the child with that key, or adds one.
  Node& put(std::string_view name, Node value);

  // For readers of a checked document.
  const Node* get(std::string_view name) const;
  /// Like `get`, but only if the user wrote it.
  const Node* given(std::string_view name) const;
  /// The children of a list or map; none if it is absent.
  std::span<const Node> items(std::string_view name) const;

  template <class Value>
  Value as() const {
    if constexpr (std::is_same_v<Value, std::string>) {
      return text;
    } else if constexpr (std::is_same_v<Value, Duration>) {
      return from_seconds(number);
    } else {
      return static_cast<Value>(number);
    }
  }
  template <class Value>
  std::optional<Value> maybe(std::string_view name) const {
    const Node* child = get(name);
    return child != nullptr ? std::optional(child->as<Value>()) : std::nullopt;
  }
  /// For a field that is required or has a default. If it was wrong, that has been reported.
  template <class Value>
  Value value(std::string_view name) const {
    const Node* child = get(name);
    return child != nullptr ? child->as<Value>() : Value{};
  }

  /// The smallest thing to underline: for a container, that is its key.
  Span place() const { return is_container() && key_span.source != nullptr ? key_span : span; }

  static Node object() { return {.kind = Kind::kObject}; }
  static Node list() { return {.kind = Kind::kList}; }
  static Node of(std::string_view text) { return {.kind = Kind::kText, .text = std::string(text)}; }
  static Node of(double number) { return {.kind = Kind::kNumber, .number = number}; }
  static Node flag(bool on) { return {.kind = Kind::kBoolean, .number = on ? 1.0 : 0.0}; }
};

Node list_of(std::vector<Node> entries);
Node object_of(std::initializer_list<std::pair<std::string_view, Node>> members);

/// A path one step deeper, in the form that `--set` takes.
std::string path_to(const std::string& parent, std::string_view key);

}  // namespace fleetsim::input
