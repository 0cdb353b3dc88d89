#pragma once

#include <deque>
#include <queue>
#include <vector>

#include "sim/fleet/lifecycle/member_states.h"
#include "sim/fleet/member_notes.h"
#include "sim/traffic/jobs/arrivals.h"

namespace fleetsim::traffic {

/// A group's queue of jobs, and the members that work on them.
class Jobs final : public fleet::MemberWatcher, private ChangeListener {
 public:
  /// `on_counts` is told when the counts change.
  Jobs(fleet::Group& group, ChangeListener& on_counts);
  Jobs(const Jobs&) = delete;

  int waiting() const { return static_cast<int>(unstarted_.size() + interrupted_.size()); }
  int running() const { return static_cast<int>(tasks_.size()); }
  /// When the oldest of the waiting jobs arrived; `kNever` if none waits.
  Time oldest() const;
  /// Of the serving instances.
  std::int64_t slots() const { return slots_; }
  std::int64_t slots_in_use() const { return slots_in_use_; }
  /// The latest event that took a worker away.
  EventId harm() const { return harm_; }

  void on_member_change(GroupId group, fleet::MemberId id) override;
  std::optional<Duration> time_to_drain(fleet::MemberId id) override;

 private:
  enum class TaskId : std::uint64_t {};
  /// A job, with its place in the order of arrival.
  struct NumberedJob : Job {
    std::uint64_t number = 0;
    bool operator>(const NumberedJob& other) const { return number > other.number; }
  };
  /// A job at work on an instance.
  struct Task {
    NumberedJob job;
    fleet::MemberId worker{};
    Time began{};
    /// Its place among the worker's tasks.
    std::size_t position = 0;
  };
  struct Worker {
    /// 0 unless it serves.
    int slots = 0;
    /// Whether it is in `free_` or `outgoing_`.
    bool is_listed = false;
    std::vector<TaskId> tasks;

    bool has_room() const { return std::ssize(tasks) < slots; }
  };

  void on_change() override;
  void plan_arrival();
  void arrive();
  void finish(TaskId id);
  void interrupt(fleet::MemberId id, Worker& worker);

  void list(fleet::MemberId id, Worker& worker);
  void hand_out();
  NumberedJob take_next();
  void update_protection(fleet::MemberId id);
  void publish();

  fleet::Group& group_;
  const JobsSpec& spec_;
  ChangeListener& on_counts_;
  Arrivals arrivals_;

  std::deque<Job> unstarted_;
  std::uint64_t started_ = 0;
  /// These are all older than the unstarted ones, and so go first.
  std::priority_queue<NumberedJob, std::vector<NumberedJob>, std::greater<>> interrupted_;
  /// Interrupted jobs that are waiting out `retry_after`, each with the time when that ends.
  std::deque<std::pair<Time, NumberedJob>> held_back_;
  Slots<TaskId, Task> tasks_;

  fleet::MemberNotes<Worker> workers_;
  /// The workers that may have a free slot, in the order in which they take jobs. One that has gone
  /// or been given notice is dropped only when its turn comes.
  std::deque<fleet::MemberId> free_;
  /// Under `protect`, those that take no job because they are being replaced.
  std::vector<fleet::MemberId> outgoing_;
  std::int64_t slots_ = 0;
  std::int64_t slots_in_use_ = 0;
  EventId harm_ = kNoEvent;
  bool have_workers_changed_ = false;
};

}  // namespace fleetsim::traffic
