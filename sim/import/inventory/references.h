#pragma once

#include <functional>
#include <memory>

#include "sim/import/inventory/resource_schema.h"

namespace fleetsim::import {

/// Where the ids that a plan does not know yet will come from. A vertex is an argument, a variable,
/// an output or a resource, and an edge says that one is computed from the other.
class ReferenceGraph {
 public:
  using Vertex = std::size_t;

  explicit ReferenceGraph(const ResourceSchema& schema);
  ~ReferenceGraph();

  /// The vertex of that name, and whether it is new and so still lacks its edges.
  std::pair<Vertex, bool> vertex(const std::string& name);
  /// Add references in the order in which they are written, since a list is filled in that order.
  void refer(Vertex from, Vertex to);
  void refer_to_resource(Vertex from, std::size_t resource);
  /// The file does not say what `reference` stands for.
  void end_trail(Vertex at, const std::string& reference);
  /// One instance of a block was chosen because its key equals the referrer's.
  void note_pairing(Vertex at);

  /// Fills in every unknown link from `first` on, guessing where the trail ends. `vertex_of` adds
  /// a resource's argument, with all that it refers to.
  void fill_links(Inventory& inventory, std::size_t first,
                  const std::function<Vertex(std::size_t, std::string_view)>& vertex_of);

 private:
  struct State;
  const ResourceSchema& schema_;
  std::unique_ptr<State> state_;
};

}  // namespace fleetsim::import
