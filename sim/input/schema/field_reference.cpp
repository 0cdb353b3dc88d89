#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "sim/input/scenario/scenario_format.h"
#include "sim/input/schema/schema.h"

namespace fleetsim::input {
namespace {

class PageWriter {
 public:
  explicit PageWriter(const ScenarioFormat& format) : format_(format) {}

  std::string write() {
    page_ = fmt::format(
        "# Scenario fields of the provider `{0}`\n\n"
        "Printed by `fleetsim schema --provider {0} --format markdown`; do not edit it by hand. "
        "[Scenarios](scenarios.md) explains times, series, spellings and `extends`, and "
        "[the model](model.md) defines the rules cited here.\n",
        format_.tables().provider);
    queue_.push_back(&format_.top_level());
    // Writing a record queues those that it links to.
    std::size_t written = 0;
    while (written < queue_.size()) write_record(*queue_[written++]);
    return page_;
  }

 private:
  std::string link_to(const Record& record) {
    if (std::ranges::count(queue_, &record) == 0) queue_.push_back(&record);
    // `fold` drops hyphens, and an anchor keeps them.
    std::string title = record.title;
    std::ranges::replace(title, '-', ' ');
    const Names parts = split(title, ' ');
    std::vector<std::string> anchor(parts.size());
    std::ranges::transform(parts, anchor.begin(), fold);
    return fmt::format("[{}](#{})", record.title, fmt::join(anchor, "-"));
  }

  std::string type_of(const Shape& shape) {
    switch (shape.kind) {
      case Shape::Kind::kObject:
        return link_to(present(shape.record));
      case Shape::Kind::kAction:
        return link_to(shape.actions->common);
      case Shape::Kind::kList:
        return "a list, each " + type_of(shape.parts[0]);
      case Shape::Kind::kMap:
        return "by name, each " + type_of(shape.parts[0]);
      case Shape::Kind::kEither:
        if (shape.label.empty())
          return type_of(shape.parts.front()) + ", or " + type_of(shape.parts.back());
        if (shape.parts.back().record != nullptr) return link_to(*shape.parts.back().record);
        break;
      default:
        break;
    }
    return describe(shape);
  }

  void write_table(std::span<const Field> fields) {
    page_ += "\n| Field | Value | Default | Meaning |\n|---|---|---|---|\n";
    for (const Field& field : fields) {
      if (field.effect != Field::Effect::kSimulated) continue;
      std::string standard = field.is_required ? "required" : "";
      if (!field.default_json.empty() && field.default_json != "{}")
        standard = "`" + field.default_json + "`";
      const std::string type = boost::replace_all_copy(type_of(field.shape), "|", "\\|");
      page_ += fmt::format("| `{}` | {} | {} | {} |\n", field.name, type, standard, field.meaning);
    }
    for (const auto& [effect, heading] :
         {std::pair{Field::Effect::kNone, "No effect"},
          {Field::Effect::kNotModelled, "Not simulated, with a warning"},
          {Field::Effect::kUnsupported, "Not supported"}}) {
      Names names;
      for (const Field& field : fields) {
        if (field.effect == effect) names.push_back(field.name);
      }
      if (!names.empty())
        page_ += fmt::format("\n{}: {}.\n", heading, list_names(names, names.size()));
    }
  }

  /// The first `skipped` fields are left out of the table.
  void write_fields(const Record& record, std::size_t skipped = 0) {
    if (record.summary.empty()) {
      write_table(std::span(record.fields).subspan(skipped));
      return;
    }
    page_ += fmt::format("\n{}\n", record.summary);
    std::vector<Field> listed;
    for (const std::string_view name : record.listed)
      listed.push_back(present(record.exactly(name)));
    if (!listed.empty()) write_table(listed);
  }

  void write_actions() {
    const std::size_t common = format_.actions().common.fields.size();
    for (const Record& action : format_.actions().by_verb) {
      if (action.fields.size() == common) continue;
      page_ += fmt::format("\n### `{}`\n", action.title);
      write_fields(action, common);
    }
  }

  void write_record(const Record& record) {
    page_ += fmt::format("\n## {}\n", record.title);
    write_fields(record);
    if (&record == &format_.actions().common) write_actions();
  }

  const ScenarioFormat& format_;
  std::string page_;
  std::vector<const Record*> queue_;
};

}  // namespace

std::string field_reference(const Provider& provider) {
  return PageWriter(provider.format()).write();
}

}  // namespace fleetsim::input
