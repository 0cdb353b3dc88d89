#include "sim/observe/causes.h"

#include <algorithm>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>

namespace fleetsim {
namespace {

using CauseGraph = boost::compressed_sparse_row_graph<boost::directedS>;

/// A refresh reports after every batch; only its changes of status explain anything.
void drop_progress_reports(std::vector<Event>& chain) {
  const RefreshChanged* last = nullptr;
  std::vector<Event> kept;
  for (const Event& event : chain) {
    const auto* change = std::get_if<RefreshChanged>(&event.body);
    const bool repeats = change != nullptr && last != nullptr && change->status == last->status;
    const bool passing = change != nullptr && change->status == RefreshStatus::kPending;
    if (!repeats && !passing) kept.push_back(event);
    if (change != nullptr) last = change;
  }
  chain = std::move(kept);
}

}  // namespace

void CauseRecorder::on_event(const Event& event, const Profiles&) {
  if (event.at > origin_.until) return;
  if (events_.size() == kKeptMax) {
    // The origin itself must stay.
    if (events_.front().id == origin_.cause) return;
    events_.pop_front();
  }
  events_.push_back(event);
  const auto* activity = std::get_if<ActivityChanged>(&event.body);
  if (std::holds_alternative<LaunchFailed>(event.body) ||
      std::holds_alternative<ActionRefused>(event.body) ||
      std::holds_alternative<GaveUp>(event.body) ||
      (activity != nullptr && activity->failure == Failure::kNoCandidate)) {
    last_setback_ = event.id;
  }
}

std::vector<Event> CauseRecorder::chain() const {
  if (events_.empty()) return {};
  const std::size_t first = index_of(events_.front().id);
  const auto is_kept = [&](EventId id) { return index_of(id) >= first && id <= events_.back().id; };

  // Edges run from effect to cause. One extra vertex points at the events to be explained.
  const std::size_t question = events_.size();
  std::vector<std::pair<std::size_t, std::size_t>> edges;
  const auto link = [&](std::size_t effect, EventId cause) {
    if (is_kept(cause)) edges.emplace_back(effect, index_of(cause) - first);
  };
  for (const Event& event : events_) {
    link(index_of(event.id) - first, event.cause);
    link(index_of(event.id) - first, event.obstacle);
  }
  link(question, origin_.cause);
  if (last_setback_ > origin_.cause) link(question, last_setback_);

  const CauseGraph graph(boost::edges_are_sorted, edges.begin(), edges.end(), question + 1);
  std::vector<boost::default_color_type> colors(question + 1, boost::white_color);
  boost::queue<std::size_t> queue;
  boost::breadth_first_visit(graph, question, queue, boost::default_bfs_visitor(), colors.data());

  std::vector<Event> chain;
  for (std::size_t vertex = 0; vertex < question; ++vertex) {
    if (colors[vertex] != boost::white_color) chain.push_back(events_[vertex]);
  }
  drop_progress_reports(chain);
  return chain;
}

}  // namespace fleetsim
