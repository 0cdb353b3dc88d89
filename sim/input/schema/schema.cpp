#include "sim/input/schema/schema.h"

#include <fmt/core.h>

#include <set>

#include "sim/input/document/json_text.h"
#include "sim/input/scenario/scenario_format.h"

namespace fleetsim::input {
namespace {

using Kind = Shape::Kind;
using Effect = Field::Effect;

Node texts_of(const Names& names) {
  Node list = Node::list();
  for (const std::string_view name : names) list.children.push_back(Node::of(name));
  return list;
}

Node any_of(std::vector<Node> alternatives) {
  return object_of({{"anyOf", list_of(std::move(alternatives))}});
}

Node typed(std::string_view type) { return object_of({{"type", Node::of(type)}}); }

/// Terraform writes some numbers as text.
Node number_or_quoted(const Shape& shape) {
  const std::string_view type = shape.kind == Kind::kInteger ? "integer" : "number";
  const std::string_view pattern = shape.min < 0 ? "^-?[0-9.]*$" : "^[0-9.]*$";
  return object_of({{"type", texts_of({type, "string"})}, {"pattern", Node::of(pattern)}});
}

/// Each record is defined once and referred to. No field is required, since any file may be a
/// fragment that extends or is laid over another.
class SchemaWriter {
 public:
  Node write(const Record& top_level) {
    Node schema = object_of({{"$schema", Node::of("http://json-schema.org/draft-07/schema#")},
                             {"title", Node::of("fleetsim scenario")}});
    for (Node& part : define(top_level).children) schema.children.push_back(std::move(part));
    schema.put("definitions", std::move(definitions_));
    return schema;
  }

 private:
  Node define(const Record& record) {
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
      for (const auto& spelling : field.other_spellings)
        properties.put(std::string(spelling), property);
      properties.put(field.name, std::move(property));
    }
    if (record.is_removable) properties.put("remove", typed("boolean"));
    return object_of({{"type", Node::of("object")},
                      {"properties", properties},
                      {"additionalProperties", Node::flag(false)}});
  }

  Node refer_to(const Record& record) {
    const std::string name = fold(record.title);
    // A record may refer to itself, so it counts as known before its definition is complete.
    if (known_.insert(name).second) definitions_.put(name, define(record));
    return object_of({{"$ref", Node::of("#/definitions/" + name)}});
  }

  Node of_action(const ActionRecords& actions) {
    std::vector<Node> verbs;
    for (const Record& action : actions.by_verb) {
      verbs.push_back(refer_to(action));
      Node& properties = present(present(definitions_.find(fold(action.title))).find("properties"));
      properties.put("do", object_of({{"const", Node::of(action.title)}}));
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
        return bounded(number_or_quoted(shape), shape, "minimum", "maximum");
      case Kind::kChoice:
        return object_of({{"enum", texts_of(shape.choices)}});
      case Kind::kTimestamp:
        return typed("string");
      case Kind::kText:
      case Kind::kTime:
      case Kind::kMoment:
        return object_of({{"type", texts_of({"string", "number"})}});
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
        return of_action(present(shape.actions));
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
  std::set<std::string> known_;
};

}  // namespace

std::string json_schema(const Provider& provider) {
  return to_json(SchemaWriter().write(provider.format().top_level()), 2) + "\n";
}

}  // namespace fleetsim::input
