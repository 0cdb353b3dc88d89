#include "sim/report/html/html_page.h"

#include <boost/algorithm/string/replace.hpp>

#include "sim/report/html/assets/shell.h"
#include "sim/report/wording/phrases.h"

namespace fleetsim::report {

HtmlPage::HtmlPage(std::string_view command, const std::string& title,
                   const std::string& conditions)
    : data_{{"command", command},
            {"program", "fleetsim " FLEETSIM_VERSION},
            {"title", title},
            {"conditions", conditions},
            {"blocks", Json::array()}} {}

void HtmlPage::verdict(std::optional<bool> passed, const std::string& text,
                       const std::string& note) {
  data_["verdict"] = {{"passed", passed ? Json(*passed) : Json()}, {"text", text}, {"note", note}};
}

void HtmlPage::remark(const std::string& text) { data_["verdict"]["remarks"].push_back(text); }

Json& HtmlPage::add(std::string_view type, const std::string& heading, const std::string& note) {
  return data_["blocks"].emplace_back(Json{{"type", type}, {"heading", heading}, {"note", note}});
}

Json& HtmlPage::table(const std::string& heading, const Page::Row& header, Json rows,
                      const std::string& note) {
  Json& block = add("table", heading, note);
  block["header"] = header;
  block["rows"] = rows.is_null() ? Json::array() : std::move(rows);
  return block;
}

void HtmlPage::caveats(std::span<const study::Result> results) {
  std::vector<Page::Row> warnings;
  for (const study::Result& result : results) {
    for (const Warning& warning : result.warnings) {
      const Page::Row row{std::string(name_of(warning.code)),
                          warning.place.file.empty() ? warning.path : describe_place(warning.place),
                          warning.message};
      if (!result.subject.allows(warning.code) && std::ranges::count(warnings, row) == 0)
        warnings.push_back(row);
    }
  }
  table("Warnings", {"Code", "Where", "What"}, warnings)["prose"] = true;

  std::vector<Page::Row> rows;
  for (const auto& [assumption, values] : assumptions_used_in(results)) {
    const AssumptionInfo& info = *assumption;
    rows.push_back({std::string(info.name), join(values, " or "), std::string(info.meaning)});
  }
  table("Assumptions", {"Assumption", "Value", "Meaning"}, rows,
        "The vendor does not document these, and the runs consulted them. `fleetsim test "
        "--vary-assumptions` says which of them decide a verdict.")["prose"] = true;
}

std::string HtmlPage::finish() const {
  constexpr std::string_view kPlace = "REPORT_DATA";
  const std::string_view shell = html_shell();
  const std::size_t place = shell.find(kPlace);
  // Without any `<`, the data cannot end its script element.
  return std::string(shell.substr(0, place))
      .append(boost::replace_all_copy(dump(data_), "<", "\\u003c"))
      .append(shell.substr(place + kPlace.size()));
}

Json curves_json(const study::Curves& curves) {
  Json rows = Json::array();
  for (const study::Curves::Row& row : curves.rows()) {
    Json& json = rows.emplace_back(Json::array({json_seconds(row.at)}));
    for (const double value : row.values) json.push_back(json_number(value));
  }
  return rows;
}

Json sketch_cell(const study::Sketch& sketch) {
  return sketch ? Json{{"sketch", curves_json(*sketch)}} : Json("");
}

}  // namespace fleetsim::report
