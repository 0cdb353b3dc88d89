#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace fleetsim::inline base {

/// The position that an id or enumerator stands for.
template <class Id>
constexpr std::size_t index_of(Id id) {
  return static_cast<std::size_t>(id);
}

/// The ids from 0 up to a count, for range-based loops.
template <class Id>
class IdRange {
 public:
  struct Iterator {
    std::size_t index;
    Id operator*() const { return static_cast<Id>(index); }
    void operator++() { ++index; }
    bool operator==(const Iterator&) const = default;
  };
  explicit IdRange(std::size_t count) : count_(count) {}
  Iterator begin() const { return {0}; }
  Iterator end() const { return {count_}; }

 private:
  std::size_t count_;
};

/// A vector that only one kind of id can index.
template <class Id, class T>
class Table {
 public:
  Table() = default;
  explicit Table(std::size_t count) : rows_(count) {}

  Id add(T row) {
    rows_.push_back(std::move(row));
    return static_cast<Id>(rows_.size() - 1);
  }
  T& operator[](Id id) { return rows_[index_of(id)]; }
  const T& operator[](Id id) const { return rows_[index_of(id)]; }
  std::size_t size() const { return rows_.size(); }
  bool empty() const { return rows_.empty(); }
  IdRange<Id> ids() const { return IdRange<Id>(rows_.size()); }
  auto begin() { return rows_.begin(); }
  auto end() { return rows_.end(); }
  auto begin() const { return rows_.begin(); }
  auto end() const { return rows_.end(); }
  bool operator==(const Table&) const = default;

 private:
  std::vector<T> rows_;
};

}  // namespace fleetsim::inline base
