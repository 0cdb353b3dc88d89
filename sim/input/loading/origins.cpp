#include "sim/input/loading/origins.h"

#include <fmt/core.h>

#include <iterator>

#include "sim/input/document/json_text.h"

namespace fleetsim::input {
namespace {

/// An importer may drop or sort the entries of a list, so only their keys are matched.
std::string without_indices(std::string path) {
  for (std::size_t open = path.find('['); open != std::string::npos; open = path.find('[', open)) {
    const std::size_t close = path.find_first_not_of("0123456789", open + 1);
    if (path[open + 1] == '"') {
      // A quoted name may hold brackets of its own.
      open = path.find("\"]", open + 2);
    } else if (close != std::string::npos && path[close] == ']') {
      path.erase(open, close + 1 - open);
    } else {
      ++open;
    }
  }
  return path;
}

bool is_inside(const std::string& path, const std::string& outer) {
  return path.starts_with(outer) &&
         (path.size() == outer.size() || path[outer.size()] == '.' || path[outer.size()] == '[');
}

}  // namespace

void Origins::add(const std::string& path, const Origin& origin) {
  by_path_.emplace(without_indices(path), origin);
}

void Origins::add_with_indices(const std::string& path, const Origin& origin) {
  by_path_.emplace(path, origin);
  add(path, origin);
}

SourcePlace Origins::place_of(const std::string& path) const {
  if (const auto exact = by_path_.find(path); exact != by_path_.end()) return exact->second.written;
  std::string outer = without_indices(path);
  while (!outer.empty()) {
    if (const auto found = by_path_.find(outer); found != by_path_.end())
      return found->second.written;
    const std::size_t last_step = outer.find_last_of(".[");
    outer.resize(last_step == std::string::npos ? 0 : last_step);
  }
  return {};
}

std::vector<std::pair<std::string, Origins::Origin>> Origins::within(
    const std::string& path) const {
  const std::string outer = by_path_.contains(path) ? path : without_indices(path);
  std::vector<std::pair<std::string, Origin>> fields;
  for (auto each = by_path_.lower_bound(outer);
       each != by_path_.end() && each->first.starts_with(outer); ++each) {
    if (is_inside(each->first, outer)) fields.emplace_back(*each);
  }
  return fields;
}

void Origins::index(const SourceText& imported) {
  if (by_path_.empty()) return;
  Diagnostics ignored;
  index(parse_json(imported, ignored), "");
}

void Origins::index(const Node& node, const std::string& path) {
  const Span& start = node.key_span.source != nullptr ? node.key_span : node.span;
  const Place place = start.source->lines.place_of(start.source->text, start.offset);
  by_position_.emplace(std::pair(place.line, place.column), place_of(path));
  std::size_t position = 0;
  for (const Node& child : node.children) {
    const Node* name = path == "timeline" ? child.find("name") : nullptr;
    const std::string& key = name != nullptr ? name->text : child.key;
    index(child, key.empty() ? fmt::format("{}[{}]", path, position) : path_to(path, key));
    ++position;
  }
}

void Origins::relocate(std::span<Diagnostic> diagnostics, const SourceText& imported) const {
  for (Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.file != imported.name) continue;
    const auto next = by_position_.upper_bound({diagnostic.line, diagnostic.column});
    if (next != by_position_.begin()) move_to(diagnostic, std::prev(next)->second);
  }
}

}  // namespace fleetsim::input
