#include "sim/input/loading/origins.h"

#include <algorithm>
#include <tuple>

#include "sim/input/document/spelling.h"

namespace fleetsim::input {
namespace {

/// An importer may drop or sort the entries of a list, so only their keys are matched.
std::string without_indices(std::string path) {
  for (std::size_t open = path.find('['); open != std::string::npos; open = path.find('[', open)) {
    const std::size_t close = path.find_first_not_of("0123456789", open + 1);
    if (close != std::string::npos && path[close] == ']') {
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

using PathsByPosition = std::map<std::pair<int, int>, std::string>;

void index_positions(const Node& node, const std::string& path, const SourceText& source,
                     PathsByPosition& paths) {
  const Span& start = node.key_span.source != nullptr ? node.key_span : node.span;
  if (start.source == &source && !node.is_default) {
    const Place place = source.lines.place_of(source.text, start.offset);
    paths.emplace(std::pair(place.line, place.column), path);
  }
  for (const Node& child : node.children) {
    const Node* name = path == "timeline" ? child.find("name") : nullptr;
    const std::string& key = name != nullptr ? name->text : child.key;
    index_positions(child, key.empty() ? path : path_to(path, key), source, paths);
  }
}

}  // namespace

void Origins::add(const std::string& path, const Origin& origin) {
  by_path_.emplace(without_indices(path), origin);
}

SourcePlace Origins::place_of(const std::string& path) const {
  std::string outer = without_indices(path);
  while (!outer.empty()) {
    if (const auto found = by_path_.find(outer); found != by_path_.end())
      return found->second.written;
    const std::size_t last_step = outer.find_last_of(".[");
    outer.resize(last_step == std::string::npos ? 0 : last_step);
  }
  return {};
}

SourcePlace Origins::place_to_blame(const std::string& group, const std::string& clues,
                                    bool is_due_to_edit) const {
  SourcePlace best;
  std::tuple<bool, bool, std::ptrdiff_t> best_rank;
  for (const std::string& outer : {path_to("groups", group), path_to("node_pools", group),
                                   path_to("timeline", "refresh-" + group)}) {
    for (auto each = by_path_.lower_bound(outer);
         each != by_path_.end() && each->first.starts_with(outer); ++each) {
      const auto& [path, origin] = *each;
      if (!is_inside(path, outer)) continue;
      const std::string name = path.substr(path.rfind('.') + 1);
      const auto is_mentioned = [&](const char* end) {
        return path != outer && clues.find(name + end) != std::string::npos;
      };
      const bool is_edit = is_due_to_edit && !origin.edit.file.empty();
      // Among equals, the group's own arguments go before those of its policies.
      const std::tuple rank(is_edit,
                            is_mentioned("=") || is_mentioned("`") || is_mentioned(" changes"),
                            -std::ranges::count(path, '.'));
      if (!best.file.empty() && rank <= best_rank) continue;
      best = is_edit ? origin.edit : origin.written;
      best_rank = rank;
    }
  }
  return best;
}

void Origins::relocate(std::span<Diagnostic> diagnostics, const SourceText& imported,
                       const Node& document) const {
  PathsByPosition paths;
  for (Diagnostic& diagnostic : diagnostics) {
    if (empty() || diagnostic.file != imported.name) continue;
    if (paths.empty()) index_positions(document, "", imported, paths);
    const auto next = paths.upper_bound({diagnostic.line, diagnostic.column});
    if (next != paths.begin()) move_to(diagnostic, place_of(std::prev(next)->second));
  }
}

void move_to(Diagnostic& diagnostic, const SourcePlace& place) {
  if (place.file.empty()) return;
  diagnostic.file = place.file;
  diagnostic.line = place.line;
  diagnostic.column = place.column;
  diagnostic.excerpt.clear();
}

}  // namespace fleetsim::input
