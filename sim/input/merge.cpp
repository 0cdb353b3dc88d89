#include "sim/input/merge.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/spelling.h"

namespace fleetsim {
namespace {

std::string_view entry_name(const Node& entry) {
  const Node* name = entry.find("name");
  return name != nullptr ? name->text : std::string_view();
}

void merge(Node& base, Node layer, const std::string& path, Diagnostics& diagnostics);

void append_entry(Node& list, Node entry, Diagnostics& diagnostics) {
  const Node* flag = entry.find("remove");
  const bool removes = flag != nullptr && (flag->number != 0 || fold(flag->text) == "true");
  if (flag != nullptr && (removes || flag->kind == Node::Kind::kBoolean)) {
    std::erase_if(entry.children, [](const Node& child) { return child.key == "remove"; });
  }
  const std::string name(entry_name(entry));
  const auto earlier =
      name.empty() ? list.children.end() : std::ranges::find(list.children, name, entry_name);
  if (earlier == list.children.end() && !removes) {
    list.children.push_back(std::move(entry));
  } else if (earlier == list.children.end()) {
    Names names;
    for (const Node& other : list.children) {
      if (!entry_name(other).empty()) names.push_back(entry_name(other));
    }
    diagnostics.error(entry.span,
                      fmt::format("no earlier entry is named `{}`, so none can be removed", name),
                      suggest(name, names));
  } else if (removes) {
    list.children.erase(earlier);
  } else {
    merge(*earlier, std::move(entry), "entry", diagnostics);
  }
}

void merge(Node& base, Node layer, const std::string& path, Diagnostics& diagnostics) {
  const bool appends =
      layer.is_list() && (path == "expect" || path == "timeline" || path == "cloud.pools");
  if (!appends && !layer.is_object()) {
    base = std::move(layer);
    return;
  }
  std::vector<Node> additions = std::exchange(layer.children, {});
  if (base.kind != layer.kind) base = std::move(layer);
  for (Node& child : additions) {
    if (appends) {
      append_entry(base, std::move(child), diagnostics);
    } else if (child.is_null()) {
      std::erase_if(base.children, [&](const Node& old) { return old.key == child.key; });
    } else {
      const std::string key = child.key;
      Node* existing = base.find(key);
      merge(existing != nullptr ? *existing : base.put(key, {}), std::move(child),
            path_to(path, key), diagnostics);
    }
  }
}

}  // namespace

void merge_scenario(Node& base, Node layer, Diagnostics& diagnostics) {
  merge(base, std::move(layer), "", diagnostics);
}

}  // namespace fleetsim
