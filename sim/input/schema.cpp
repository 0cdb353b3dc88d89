#include "sim/input/schema.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/format.h"
#include "sim/input/json_text.h"

namespace fleetsim {
namespace {

using Kind = Shape::Kind;
using Effect = Field::Effect;

Node object_of(std::initializer_list<std::pair<std::string_view, Node>> members) {
  Node object = Node::object();
  for (const auto& [key, value] : members) object.put(key, value);
  return object;
}

Node list_of(const Names& names) {
  Node list = Node::list();
  for (const std::string_view name : names) list.children.push_back(Node::of(name));
  return list;
}

Node any_of(std::vector<Node> alternatives) {
  return object_of({{"anyOf", {.kind = Node::Kind::kList, .children = std::move(alternatives)}}});
}

Node typed(std::string_view type) { return object_of({{"type", Node::of(type)}}); }

/// Each record is defined once and referred to. No field is required, since any file may be a
/// fragment that extends or is laid over another.
class SchemaWriter {
 public:
  Node write() {
    Node schema = object_of({{"$schema", Node::of("http://json-schema.org/draft-07/schema#")},
                             {"title", Node::of("fleetsim scenario")}});
    for (Node& part : define(present(scenario_shape().record), false).children)
      schema.children.push_back(std::move(part));
    schema.put("definitions", std::move(definitions_));
    return schema;
  }

 private:
  Node define(const Record& record, bool removable) {
    Node properties = Node::object();
    for (const Field& field : record.fields) {
      if (field.effect == Effect::kUnsupported) continue;
      // Null drops a field that a base file gives.
      Node property = field.shape.kind == Kind::kAnything
                          ? Node::object()
                          : any_of({of(field.shape), typed("null")});
      std::string meaning = field.meaning;
      if (field.effect == Effect::kNone) meaning = "No effect on the simulation.";
      if (field.effect == Effect::kNotModelled)
        meaning = fmt::format("Not simulated: {}.", meaning);
      property.put("description", Node::of((field.is_required ? "Required. " : "") + meaning));
      const SourceText source{.text = field.default_json};
      if (auto standard =
              try_parse_json({&source, 0, static_cast<std::uint32_t>(source.text.size())}))
        property.put("default", *standard);
      properties.put(field.name, std::move(property));
    }
    if (removable) properties.put("remove", typed("boolean"));
    return object_of({{"type", Node::of("object")},
                      {"properties", properties},
                      {"additionalProperties", Node::flag(false)}});
  }

  Node refer_to(const Record& record) {
    const std::string name = fold(record.title);
    const bool removable =
        name == "pool" || name == "expectation" || record.exactly("do") != nullptr;
    if (definitions_.find(name) == nullptr) definitions_.put(name, define(record, removable));
    return object_of({{"$ref", Node::of("#/definitions/" + name)}});
  }

  Node of_action() {
    std::vector<Node> verbs;
    for (const Verb verb : IdRange<Verb>(kCountOf<Verb>)) {
      verbs.push_back(refer_to(action_record(verb)));
      Node& properties =
          present(present(definitions_.find(fold(name_of(verb)))).find("properties"));
      properties.put("do", object_of({{"const", Node::of(name_of(verb))}}));
    }
    return any_of(std::move(verbs));
  }

  static Node bounded(Node schema, const Shape& shape, std::string_view min, std::string_view max) {
    schema.put(min, Node::of(shape.min));
    if (std::isfinite(shape.max)) schema.put(max, Node::of(shape.max));
    return schema;
  }

  Node of(const Shape& shape) {
    switch (shape.kind) {
      case Kind::kBoolean:
        return typed("boolean");
      case Kind::kInteger:
      case Kind::kNumber:
        return bounded(typed(shape.kind == Kind::kInteger ? "integer" : "number"), shape, "minimum",
                       "maximum");
      case Kind::kChoice:
        return object_of({{"enum", list_of(shape.choices)}});
      case Kind::kTimestamp:
        return typed("string");
      case Kind::kText:
      case Kind::kTime:
      case Kind::kMoment:
        return object_of({{"type", list_of({"string", "number"})}});
      case Kind::kList: {
        const Node item = of(shape.parts[0]);
        const Node list = bounded(object_of({{"type", Node::of("array")}, {"items", item}}), shape,
                                  "minItems", "maxItems");
        return shape.parts[0].kind == Kind::kText ? any_of({list, item}) : list;
      }
      case Kind::kMap:
        return object_of({{"type", Node::of("object")},
                          {"additionalProperties", any_of({of(shape.parts[0]), typed("null")})}});
      case Kind::kObject:
        return refer_to(present(shape.record));
      case Kind::kAction:
        return of_action();
      case Kind::kEither: {
        std::vector<Node> alternatives;
        for (const Shape& part : shape.parts) alternatives.push_back(of(part));
        return any_of(std::move(alternatives));
      }
      case Kind::kAnything:
        break;
    }
    return Node::object();
  }

  Node definitions_ = Node::object();
};

class PageWriter {
 public:
  std::string write() {
    page_ =
        "# Scenario fields\n\n"
        "Printed by `fleetsim schema --format markdown`; do not edit it by hand. "
        "[Scenarios](scenarios.md) explains times, series, spellings and `extends`, and "
        "[the model](model.md) defines the rules cited here.\n";
    queue_.push_back(scenario_shape().record);
    // Writing a record queues those that it links to.
    std::size_t written = 0;
    while (written < queue_.size()) write_record(*queue_[written++]);
    return page_;
  }

 private:
  std::string link_to(const Record& record) {
    if (std::ranges::count(queue_, &record) == 0) queue_.push_back(&record);
    std::string anchor;
    for (const std::string_view word : split(record.title, ' '))
      anchor += (anchor.empty() ? "" : "-") + fold(word);
    return fmt::format("[{}](#{})", record.title, anchor);
  }

  std::string type_of(const Shape& shape) {
    switch (shape.kind) {
      case Kind::kObject:
        return link_to(present(shape.record));
      case Kind::kAction:
        return link_to(common_action_record());
      case Kind::kList:
        return "a list, each " + type_of(shape.parts[0]);
      case Kind::kMap:
        return "by name, each " + type_of(shape.parts[0]);
      case Kind::kEither:
        if (shape.label.empty())
          return type_of(shape.parts.front()) + ", or " + type_of(shape.parts.back());
        if (shape.parts.back().record != nullptr) return link_to(*shape.parts.back().record);
        break;
      default:
        break;
    }
    return describe(shape);
  }

  void write_table(const std::vector<Field>& fields) {
    page_ += "\n| Field | Value | Default | Meaning |\n|---|---|---|---|\n";
    for (const Field& field : fields) {
      if (field.effect != Effect::kSimulated) continue;
      std::string standard = field.is_required ? "required" : "";
      if (!field.default_json.empty() && field.default_json != "{}")
        standard = "`" + field.default_json + "`";
      std::string type;
      for (const char letter : type_of(field.shape))
        type += letter == '|' ? "\\|" : std::string(1, letter);
      page_ += fmt::format("| `{}` | {} | {} | {} |\n", field.name, type, standard, field.meaning);
    }
    for (const auto& [effect, heading] : {std::pair{Effect::kNone, "No effect"},
                                          {Effect::kNotModelled, "Not simulated, with a warning"},
                                          {Effect::kUnsupported, "Not supported"}}) {
      std::string names;
      for (const Field& field : fields) {
        if (field.effect == effect)
          names += fmt::format("{}`{}`", names.empty() ? "" : ", ", field.name);
      }
      if (!names.empty()) page_ += fmt::format("\n{}: {}.\n", heading, names);
    }
  }

  void write_actions() {
    for (const Verb verb : IdRange<Verb>(kCountOf<Verb>)) {
      std::vector<Field> own = action_record(verb).fields;
      own.erase(own.begin(), own.begin() + std::ssize(common_action_record().fields));
      if (own.empty()) continue;
      page_ += fmt::format("\n### `{}`\n", name_of(verb));
      if (verb == Verb::kUpdateNodePool) {
        page_ +=
            "\nAny of a [Node pool](#node-pool)'s fields from `instance_types` on. A block "
            "replaces the old one whole, and `null` removes it.\n";
      } else if (verb == Verb::kSet) {
        page_ +=
            "\nAny of a [Group](#group)'s fields from `min_size` to `server_groups`, and "
            "`configurations` to edit those in "
            "place. `\"desired_capacity\": null` switches it off.\n";
      } else {
        write_table(own);
      }
    }
  }

  void write_record(const Record& record) {
    page_ += fmt::format("\n## {}\n", record.title);
    if (&record == &launch_template_record()) {
      page_ += "\nThe fields of a [Configuration](#configuration), and:\n";
      write_table(
          {present(record.exactly("versions")), present(record.exactly("default_version"))});
    } else if (record.title == "Configuration change") {
      page_ += "\nThe fields of a [Configuration](#configuration) that differ.\n";
    } else {
      write_table(record.fields);
    }
    if (&record == &common_action_record()) write_actions();
  }

  std::string page_;
  std::vector<const Record*> queue_;
};

}  // namespace

std::string json_schema() { return to_json(SchemaWriter().write(), 2) + "\n"; }

std::string field_reference() { return PageWriter().write(); }

}  // namespace fleetsim
