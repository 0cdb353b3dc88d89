#include "sim/api/explore/controls.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "sim/base/text/text.h"
#include "sim/input/document/json_text.h"
#include "sim/input/document/literals.h"
#include "sim/input/scenario/fields/fields.h"
#include "sim/input/scenario/scenario_format.h"

namespace fleetsim::api {

using input::Field;
using input::Node;
using input::Shape;

namespace {

/// More than this would be a wall of sliders. Search finds the rest.
constexpr std::size_t kFeaturedMax = 60;
constexpr std::size_t kMatchesMax = 30;
/// A longer list, such as a trace, is no value to edit on one line.
constexpr std::size_t kListLengthMax = 50;

/// A value that one control can set.
struct Control {
  /// The path of the group, workload or entry that it belongs to.
  std::string section;
  std::string path;
  std::string label;
  const Shape* shape = nullptr;
  std::string_view meaning;
  /// Null if it is not set and has no default.
  const Node* value = nullptr;
  bool is_featured = false;
  bool is_series = false;
  /// Null unless it is a field of a timeline entry.
  const VerbInfo* verb = nullptr;
};

bool is_given(const Node* node) { return node != nullptr && !node->is_default && !node->is_null(); }

bool holds_scalars(const Node& node) {
  return node.children.size() <= kListLengthMax &&
         std::ranges::none_of(node.children, &Node::is_container);
}

/// Visits every field that the document has, or could have without another that is required.
class ControlWalk {
 public:
  ControlWalk(const input::ScenarioFormat& format, std::function<void(const Control&)> visit)
      : format_(format), visit_(std::move(visit)) {}

  void walk(const Node& document) {
    walk_value({.shape = &format_.shape(), .value = &document, .is_featured = true});
  }

 private:
  void walk_value(Control control) {
    const Node* node = control.value;
    if (control.shape->label == series_.label) return walk_series(control);
    control.shape = &input::alternative_for(*control.shape, node ? node->kind : Node::Kind::kNull);
    switch (control.shape->kind) {
      case Shape::Kind::kObject:
        return walk_record(control, *control.shape->record);
      case Shape::Kind::kAction:
        return walk_record(control, present(format_.actions().find(node->find("do")->text)));
      case Shape::Kind::kMap:
        return walk_map(control);
      case Shape::Kind::kList:
        return walk_list(control);
      default:
        if (node == nullptr || !node->is_container()) visit_(control);
    }
  }

  void walk_record(const Control& owner, const input::Record& record) {
    const Node* node = owner.value;
    if (node == nullptr && std::ranges::any_of(record.fields, &Field::is_required)) return;
    const VerbInfo* verb = owner.verb;
    if (owner.shape->kind == Shape::Kind::kAction)
      verb = &*std::ranges::find(kVerbs, record.title, &VerbInfo::name);
    for (const Field& field : record.fields) {
      if (field.effect != Field::Effect::kSimulated || is_structural(field, owner)) continue;
      const Node* value = node != nullptr ? node->find(field.name) : nullptr;
      if (value != nullptr && value->is_null()) value = nullptr;
      walk_value({owner.section, input::path_to(owner.path, field.name), field.name, &field.shape,
                  field.meaning, value, is_featured(field, owner, verb), false, verb});
    }
  }

  /// Whether the field says what the document or an entry is, rather than how it behaves.
  static bool is_structural(const Field& field, const Control& owner) {
    if (owner.path.empty()) return is_any_of(field.name, "version", "provider", "extends");
    return is_any_of(field.name, "name", "do", "file");
  }

  bool is_featured(const Field& field, const Control& owner, const VerbInfo* verb) const {
    const bool is_always = field.featured == Field::Featured::kAlways;
    if (owner.value == nullptr) return is_always && owner.is_featured;
    const auto gives = [&](std::string_view name) { return is_given(owner.value->find(name)); };
    if (owner.shape->kind == Shape::Kind::kAction && gives(field.name)) {
      // The time of any entry matters, and so does all that describes a fault.
      if (is_any_of(field.name, "at", "after")) return true;
      if (is_fault(verb->verb) && format_.actions().common.exactly(field.name) == nullptr)
        return true;
    }
    return is_always || (field.featured == Field::Featured::kIfGiven &&
                         (gives(field.name) || std::ranges::any_of(field.featured_beside, gives)));
  }

  void walk_map(const Control& map) {
    if (map.value == nullptr) return;
    const Shape& element = map.shape->parts[0];
    for (const Node& child : map.value->children) {
      const std::string path = input::path_to(map.path, child.key);
      walk_value({element.is_object() ? path : map.section, path, child.key, &element, map.meaning,
                  &child});
    }
  }

  void walk_list(const Control& list) {
    const Shape& element = list.shape->parts[0];
    if (list.value == nullptr || holds_scalars(*list.value)) {
      if (!element.is_object()) visit_(list);
      // Of a list of steps, such as a refresh's checkpoints, the first decides the most.
      if (list.value == nullptr || list.value->children.size() < 2 ||
          !list.value->children[0].is_number())
        return;
      return walk_value({list.section, list.path + "[0]", list.label + "[0]", &element,
                         list.meaning, list.value->children.data(), list.is_featured});
    }
    for (std::size_t index = 0; index < list.value->children.size(); ++index) {
      const Node& child = list.value->children[index];
      if (!child.is_object()) continue;
      const std::string path = path_of_entry(list.path, *list.value, index);
      walk_value({path, path, list.label, &element, list.meaning, &child});
    }
  }

  /// A constant is set directly. Any other series is scaled, so that it keeps its shape.
  void walk_series(const Control& series) {
    const Node* node = series.value;
    if (node == nullptr || !node->is_container()) {
      Control constant = series;
      constant.shape = &constant_;
      constant.is_series = true;
      return visit_(constant);
    }
    const Control scale{series.section,
                        series.path + ".scale",
                        series.label + ".scale",
                        &constant_,
                        "Multiplies every value of the series.",
                        node->find("scale") != nullptr ? node->find("scale") : &one_,
                        series.is_featured};
    // A scale that varies, as for a sale, is a series too.
    if (scale.value->is_container()) {
      walk_series(scale);
    } else {
      visit_(scale);
    }
    if (!node->is_object()) return;
    for (const Field& field : input::alternative_for(series_, node->kind).record->fields) {
      if (is_any_of(field.name, "scale", "file")) continue;
      const Node* value = node->find(field.name);
      // The height of a spike is the least certain part of any traffic.
      const bool is_peak = field.name == "peak" && is_given(value);
      walk_value({series.section, input::path_to(series.path, field.name),
                  input::path_to(series.label, field.name), &field.shape, field.meaning, value,
                  series.is_featured && is_peak});
    }
  }

  const input::ScenarioFormat& format_;
  const std::function<void(const Control&)> visit_;
  const Shape series_ = input::series_shape();
  const Shape constant_ = input::shapes::number();
  const Node one_ = Node::of(1.0);
};

/// A value as `--set` takes it.
std::string setting_text(const Node& value) {
  return mask_secrets(value.is_text() ? value.text : input::to_json(value));
}

/// Adds the kind of slider that suits the control, if one does, with its bounds.
void add_slider(Node& json, const Control& control) {
  using enum Shape::Kind;
  const Shape& shape = *control.shape;
  const Node* value = control.value;
  std::optional<double> position;
  if (value != nullptr)
    position = value->is_number() ? value->number : input::parse_number(value->text);
  const bool is_whole = position && std::trunc(*position) == *position;
  std::string_view kind;
  if (shape.kind == kInteger || (is_whole && (control.is_series || shape.kind == kAnything))) {
    kind = "integer";
  } else if (shape.kind == kNumber) {
    kind = "number";
  } else if (shape.kind == kTime || shape.kind == kMoment) {
    kind = shape.kind == kTime ? "time" : "moment";
  } else {
    return;
  }
  json.put("kind", Node::of(kind));
  json.put("min", Node::of(shape.min));
  json.put("max", Node::of(std::min(shape.max, 1e15)));
}

Node control_json(const Control& control) {
  Node json = input::object_of(
      {{"path", Node::of(control.path)},
       {"section", Node::of(control.section)},
       {"label", Node::of(control.label)},
       {"meaning", Node::of(control.meaning)},
       {"kind", Node::of("text")},
       {"value", Node::of(control.value != nullptr ? setting_text(*control.value) : "")}});
  if (control.shape->kind == Shape::Kind::kBoolean) json.put("kind", Node::of("boolean"));
  if (control.shape->kind == Shape::Kind::kChoice) {
    json.put("kind", Node::of("choice"));
    json.put("choices", list_of_texts(control.shape->choices));
  }
  if (control.verb != nullptr) {
    json.put("verb", Node::of(control.verb->name));
    json.put("isFault", Node::flag(is_fault(control.verb->verb)));
  }
  add_slider(json, control);
  return json;
}

}  // namespace

Node checked_document(const input::MergedScenario& merged) {
  Node document = merged.document;
  // Loading the scenario reports the same errors, with their places in the imported files.
  input::Diagnostics ignored;
  input::conform(document, merged.provider->format().shape(), ignored);
  return document;
}

std::string path_of_entry(const std::string& list_path, const Node& list, std::size_t index) {
  const auto name_in = [](const Node& entry) {
    const Node* name = entry.find("name");
    return name != nullptr ? std::string_view(name->text) : std::string_view();
  };
  const std::string_view name = name_in(list.children[index]);
  const bool is_usable = !name.empty() && name.find_first_of("\"\\{}") == std::string_view::npos &&
                         list.children.size() <= kNamesMax &&
                         std::ranges::count(list.children, name, name_in) == 1;
  return is_usable ? input::path_to(list_path, name) : fmt::format("{}[{}]", list_path, index);
}

Node featured_controls(const Node& document, const input::ScenarioFormat& format,
                       std::span<const std::string> shown) {
  Node controls = Node::list();
  std::size_t featured = 0;
  ControlWalk(format, [&](const Control& control) {
    const auto is_asked_for = [&](const std::string& path) {
      return path == control.path || (control.is_featured && path == control.section);
    };
    if ((control.is_featured && ++featured <= kFeaturedMax) ||
        std::ranges::any_of(shown, is_asked_for))
      controls.children.push_back(control_json(control));
  }).walk(document);
  return controls;
}

Node search_controls(const Node& document, const input::ScenarioFormat& format,
                     const std::string& words) {
  std::vector<std::string> wanted;
  for (const std::string_view word : input::split(words, ' ')) wanted.push_back(input::fold(word));
  const auto has_all = [&](const std::string& text) {
    const std::string folded = input::fold(text);
    return std::ranges::all_of(
        wanted, [&](const std::string& word) { return folded.find(word) != std::string::npos; });
  };
  // The matches by name, by path and by meaning.
  std::array<std::vector<Node>, 3> matches;
  ControlWalk(format, [&](const Control& control) {
    if (!has_all(control.path + std::string(control.meaning))) return;
    std::vector<Node>& alike = matches[has_all(control.label) ? 0 : has_all(control.path) ? 1 : 2];
    if (alike.size() < kMatchesMax) alike.push_back(control_json(control));
  }).walk(document);
  Node list = Node::list();
  for (const std::vector<Node>& alike : matches)
    list.children.insert(list.children.end(), alike.begin(), alike.end());
  list.children.resize(std::min(list.children.size(), kMatchesMax));
  return list;
}

}  // namespace fleetsim::api
