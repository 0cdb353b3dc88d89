#pragma once

#include <deque>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "sim/import/kubernetes/objects/field.h"

namespace fleetsim::import::kubernetes {

struct Object {
  std::string kind;
  std::string api_version;
  std::string name;
  /// It is empty for a kind that belongs to no namespace.
  std::string in_namespace;
  /// What messages call it, such as "Deployment shop/web".
  std::string title;
  input::Node root;
  Report* report = nullptr;
  /// Whether it is of a kind that is read. The others are kept only to be warned of.
  bool is_read = false;

  Field field() const { return {root, title, *report}; }
  Field operator[](std::string_view key) const { return field()[key]; }
};

/// The objects of all files that may bear on the simulation. The rest, and so every Secret, are
/// counted and dropped as they are met.
class Objects {
 public:
  explicit Objects(Report& report) : report_(report) {}

  /// The file must outlive this. Throws InputError.
  void add_file(const input::SourceText& source);

  /// In the order of the files. The later of two with one name has taken the earlier one's place.
  const std::deque<Object>& all() const { return objects_; }
  std::vector<const Object*> of_kind(std::string_view kind) const;
  /// Null if there is none.
  const Object* find(const std::string& kind, const std::string& in_namespace,
                     const std::string& name) const;

 private:
  void add_document(input::Node document, const Object* list);
  void keep(Object object);

  Report& report_;
  std::size_t alias_values_ = 0;
  std::deque<Object> objects_;
  std::map<std::tuple<std::string, std::string, std::string>, Object*> by_name_;
};

}  // namespace fleetsim::import::kubernetes
