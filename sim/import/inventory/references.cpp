#include "sim/import/inventory/references.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/depth_first_search.hpp>
#include <tuple>

namespace fleetsim::import {

using input::Node;

/// What a vertex leads to.
struct ReferenceTrail {
  std::vector<std::size_t> resources;
  std::string dead_end;
  bool pairs_keys = false;
};

namespace {

using Digraph = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS>;

/// Gathers each vertex's trail from its successors', which a depth-first search finishes first.
struct TrailGatherer : boost::default_dfs_visitor {
  explicit TrailGatherer(std::vector<ReferenceTrail>& all) : trails(&all) {}

  void back_edge(Digraph::edge_descriptor edge, const Digraph& graph) const {
    (*trails)[boost::source(edge, graph)].dead_end = "a circle of references";
  }
  void finish_vertex(std::size_t vertex, const Digraph& graph) const {
    ReferenceTrail& trail = (*trails)[vertex];
    for (auto [next, end] = boost::adjacent_vertices(vertex, graph); next != end; ++next) {
      if (*next == vertex) continue;
      const ReferenceTrail& onward = (*trails)[*next];
      for (const std::size_t resource : onward.resources) {
        if (std::ranges::count(trail.resources, resource) == 0) trail.resources.push_back(resource);
      }
      if (trail.dead_end.empty()) trail.dead_end = onward.dead_end;
      trail.pairs_keys = trail.pairs_keys || onward.pairs_keys;
    }
  }

  std::vector<ReferenceTrail>* trails;
};

/// The unknown entries of one link.
std::vector<Node*> blanks_in(Node& value) {
  std::vector<Node*> blanks;
  if (is_unknown(value)) blanks.push_back(&value);
  for (Node& entry : value.children) {
    if (is_unknown(entry)) blanks.push_back(&entry);
  }
  return blanks;
}

/// The new resources that a reference could mean when its trail has ended. The likeliest come
/// first: those of the same group, then those of the nearest module, then those of the same name
/// and key.
std::vector<const Resource*> likely_targets(std::span<const Resource> all, const Resource& from,
                                            ResourceKind kind, std::string_view group_argument) {
  std::vector<const Resource*> found;
  for (const Resource& each : all) {
    if (each.kind == kind && !each.has_real_id()) found.push_back(&each);
  }
  const std::string group = id_in(value_at(from.values, group_argument));
  std::ranges::stable_sort(found, std::greater(), [&](const Resource* each) {
    return std::tuple(!group.empty() && id_in(value_at(each->values, group_argument)) == group,
                      std::ranges::mismatch(each->scope, from.scope).in2 - from.scope.begin(),
                      each->name == from.name, !from.key.empty() && each->key == from.key);
  });
  return found;
}

void fill_link(const ResourceSchema& schema, Inventory& inventory, Resource& resource,
               const LinkArgument& link, const ReferenceTrail& trail) {
  Node& value = present(find_argument(resource.values, link.argument));
  const bool any_length = link.is_list && is_unknown(value);
  std::vector<const Resource*> targets;
  for (const std::size_t index : trail.resources) {
    const Resource& target = inventory.resources[index];
    if (target.kind == link.target && (any_length || !target.has_real_id()))
      targets.push_back(&target);
  }
  const std::size_t found = targets.size();
  // The reference leads to a resource of another kind, as it does to a node pool's own group.
  if (found == 0 && !trail.resources.empty() && trail.dead_end.empty()) return;
  if (!link.may_name_others && (found == 0 || (!any_length && found < blanks_in(value).size()))) {
    for (const Resource* guess :
         likely_targets(inventory.resources, resource, link.target, schema.group_argument)) {
      if (std::ranges::count(targets, guess) == 0) targets.push_back(guess);
    }
  }
  if (any_length && !targets.empty()) {
    constexpr std::size_t kLongestGuess = 3;
    const std::size_t length = found > 0 ? found : std::min(targets.size(), kLongestGuess);
    value.kind = Node::Kind::kList;
    value.text.clear();
    value.children.assign(length, unknown_value());
  }
  const std::vector<Node*> blanks = blanks_in(value);
  input::Names chosen;
  for (std::size_t index = 0; index < std::min(blanks.size(), targets.size()); ++index) {
    blanks[index]->kind = Node::Kind::kText;
    blanks[index]->text = targets[index]->id;
    chosen.push_back(targets[index]->address);
  }

  std::string why;
  if (!link.may_name_others && (found < blanks.size() || (any_length && !trail.dead_end.empty()))) {
    why = "the trail ends at " + (trail.dead_end.empty() ? "a formula" : trail.dead_end);
  } else if (found > blanks.size()) {
    why = fmt::format("a formula picks {} of {}", blanks.size(), found);
  } else if (trail.pairs_keys) {
    why = "the plan does not show the key that picks it";
  }
  if (why.empty() || chosen.empty()) return;
  resource.guessed_links[std::string(link.argument)] = fmt::format(
      "`{}` is taken to be {}, since {}", link.argument, input::list_names(chosen), why);
}

}  // namespace

struct ReferenceGraph::State {
  Digraph graph;
  std::vector<ReferenceTrail> trails;
  std::map<std::string, Vertex> by_name;
};

ReferenceGraph::ReferenceGraph(const ResourceSchema& schema)
    : schema_(schema), state_(std::make_unique<State>()) {}

ReferenceGraph::~ReferenceGraph() = default;

std::pair<ReferenceGraph::Vertex, bool> ReferenceGraph::vertex(const std::string& name) {
  const auto [entry, is_new] = state_->by_name.try_emplace(name, state_->trails.size());
  if (is_new) {
    boost::add_vertex(state_->graph);
    state_->trails.emplace_back();
  }
  return {entry->second, is_new};
}

void ReferenceGraph::refer(Vertex from, Vertex to) { boost::add_edge(from, to, state_->graph); }

void ReferenceGraph::refer_to_resource(Vertex from, std::size_t resource) {
  const Vertex leaf = vertex(std::to_string(resource)).first;
  state_->trails[leaf].resources = {resource};
  refer(from, leaf);
}

void ReferenceGraph::end_trail(Vertex at, const std::string& reference) {
  state_->trails[at].dead_end = "`" + reference + "`";
}

void ReferenceGraph::note_pairing(Vertex at) { state_->trails[at].pairs_keys = true; }

void ReferenceGraph::fill_links(
    Inventory& inventory, std::size_t first,
    const std::function<Vertex(std::size_t, std::string_view)>& vertex_of) {
  std::vector<std::tuple<std::size_t, const LinkArgument*, Vertex>> open;
  for (const LinkArgument& link : schema_.links) {
    for (std::size_t index = first; index < inventory.resources.size(); ++index) {
      Resource& resource = inventory.resources[index];
      Node* value = find_argument(resource.values, link.argument);
      if (value != nullptr && schema_.is_link(resource, link.argument) &&
          !blanks_in(*value).empty())
        open.emplace_back(index, &link, vertex_of(index, link.argument));
    }
  }
  if (open.empty()) return;
  std::vector<boost::default_color_type> colours(state_->trails.size());
  boost::depth_first_search(state_->graph, TrailGatherer(state_->trails), colours.data());
  for (const auto& [index, link, start] : open)
    fill_link(schema_, inventory, inventory.resources[index], *link, state_->trails[start]);
}

}  // namespace fleetsim::import
