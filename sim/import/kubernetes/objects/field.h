#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "sim/import/kubernetes/report.h"
#include "sim/input/document/document.h"
#include "sim/input/document/spelling.h"

namespace fleetsim::import::kubernetes {

using Labels = std::map<std::string, std::string>;

inline constexpr std::int64_t kInt32Max = std::numeric_limits<std::int32_t>::max();

/// A value within a Kubernetes object, which may be absent; null counts as absent. Reading it as
/// what it is not throws InputError, with its place and the object's name.
class Field {
 public:
  /// A whole object. All three must outlive the field, and any that is taken from it.
  Field(const input::Node& root, const std::string& title, Report& report)
      : node_(&root), place_(root.span), name_("the object"), title_(&title), report_(&report) {}

  explicit operator bool() const { return node_ != nullptr; }
  /// Whether it is absent, `""`, `[]` or `{}`.
  bool is_empty() const;
  std::string_view name() const { return name_; }
  /// For an absent field, this is the place of the nearest one that would hold it.
  const input::Span& place() const { return place_; }

  /// Of two members with one key, the later counts, as for `kubectl`.
  Field operator[](std::string_view key) const;
  std::vector<Field> items() const;
  std::vector<Field> members() const;
  /// Warns of any member that is not among `keys`, which spaces separate.
  Field with_keys(std::string_view keys) const;
  Field required() const;
  /// An absent field at this place, for where another object is looked for and not found.
  Field nothing() const { return child(nullptr, name_); }

  /// Each of these gives its last argument, or else nothing, for an absent field.
  std::string text() const;
  std::string choice(const input::Names& choices, std::string_view otherwise = {}) const;
  std::int64_t integer(std::int64_t min, std::int64_t max, std::int64_t otherwise = 0) const;
  /// An amount such as `500m` or `1Gi`.
  double quantity() const;
  bool flag() const;
  Labels labels() const;
  std::vector<std::string> texts() const;

  /// Marks a value of the scenario as coming from here.
  input::Node gives(input::Node value) const;
  input::Node gives(std::int64_t number) const;
  input::Node gives(std::string_view text) const { return gives(input::Node::of(text)); }

  /// Warns of something that is not simulated.
  void skip(const std::string& message, std::string help, std::string path = {}) const;
  void guess(const std::string& message, std::string help, std::string path = {}) const;
  [[noreturn]] void reject(std::string_view message, std::string help) const;

 private:
  Field child(const input::Node* node, std::string_view name) const;
  void require_kind(input::Node::Kind kind) const;
  [[noreturn]] void reject_value(std::string help) const;

  const input::Node* node_;
  input::Span place_;
  std::string_view name_;
  const std::string* title_;
  Report* report_;
};

}  // namespace fleetsim::import::kubernetes
