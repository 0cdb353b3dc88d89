#include "sim/import/inventory/inventory.h"

#include <algorithm>

namespace fleetsim::import {

using input::Node;

namespace {

bool same_value(const Node& a, const Node& b) {
  if (is_unset(a) && is_unset(b)) return true;
  if (a.kind != b.kind || a.number != b.number || a.text != b.text || id_in(a) != id_in(b))
    return false;
  if (!a.is_object()) return std::ranges::equal(a.children, b.children, same_value);
  const auto is_in_b = [&](const Node& child) {
    const Node* match = b.find(child.key);
    return match != nullptr ? same_value(child, *match) : is_unset(child);
  };
  const auto is_in_a = [&](const Node& child) {
    return is_unset(child) || a.find(child.key) != nullptr;
  };
  return std::ranges::all_of(a.children, is_in_b) && std::ranges::all_of(b.children, is_in_a);
}

}  // namespace

Resource part_of(const Resource& whole, Node values) {
  return {.kind = whole.kind,
          .origin = whole.origin,
          .file = whole.file,
          .address = whole.address,
          .values = std::move(values),
          .source = whole.source};
}

void note_change(Infrastructure& infrastructure, const Resource& resource,
                 PlannedChange::Kind action, std::string cause) {
  using Kind = PlannedChange::Kind;
  if (resource.kind == kGroupKind || resource.kind == kNodePoolKind) {
    infrastructure.changes.push_back({action, resource.address, std::move(cause)});
  } else if (resource.kind == kRefreshKind && action != Kind::kDestroy) {
    infrastructure.changes.push_back({Kind::kRefresh, resource.address});
  }
}

void link_sides(Resource& before, Resource& after) {
  after.former_id = before.id;
  before.is_replaced = after.is_new();
  if (after.is_new()) return;
  for (const Node& value : after.values.children) {
    if (!same_value(value, value_at(before.values, value.key))) after.edited.push_back(value.key);
  }
  for (const Node& value : before.values.children) {
    if (!is_unset(value) && after.values.find(value.key) == nullptr)
      after.edited.push_back(value.key);
  }
  if (after.edited.empty()) return;
  after.former = std::make_shared<const Node>(before.values);
  before.edited = after.edited;
  // A plan holds only the new configuration, which says nothing of the values that it changes.
  std::erase_if(before.written, [&](const std::string& name) { return after.is_edited(name); });
}

void reject_file(const std::string& file, std::string message, std::string help) {
  throw input::InputError({{.message = std::move(message), .help = std::move(help), .file = file}});
}

}  // namespace fleetsim::import
