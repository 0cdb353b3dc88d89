#include "sim/input/series_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "sim/input/columns.h"
#include "sim/input/diagnostics.h"
#include "sim/input/spelling.h"
#include "sim/model/limits.h"
#include "sim/model/text.h"
#include "sim/model/vocabulary.h"

namespace fleetsim {
namespace {

struct Sample {
  Timestamp at;
  double value;
  std::size_t position;
};

class Extractor {
 public:
  Extractor(const DataTable& table, const Node& spec)
      : table_(table), spec_(spec), rows_(table.row_count()) {
    std::iota(rows_.begin(), rows_.end(), 0);
    for (const Node& filter : spec.items("where")) keep_rows(filter);
    if (const auto mark = spec.maybe<std::string>("decimal")) decimal_ = mark->front();
    if (table.summary)
      series_.doubts.emplace_back(fmt::format("skipped the last row, `{}`", table.summary->text),
                                  "it is taken for a summary; delete it");
  }

  FileSeries extract(SeriesUse use) {
    const std::optional<Duration> slice = spec_.maybe<Duration>("count_per");
    const std::optional<std::size_t> time_column = find_time_column();
    std::optional<std::size_t> value_column;
    if (const Node* name = spec_.get("column")) value_column = column_named(name->text, name->span);
    if (!value_column && !slice) value_column = find_value_column(time_column, use);
    if (!slice) refuse_mixed_series(time_column, value_column);

    std::vector<Sample> samples = read_samples(time_column, value_column);
    const Timestamp origin = spec_.maybe<Duration>("origin").value_or(samples.front().at);
    constexpr Timestamp kLongestOffset = 20 * 365 * kDay;
    if (spec_.find("origin") == nullptr && origin > kLongestOffset) series_.began = origin;
    if (use == SeriesUse::kPercent) doubt_fractions(samples);
    for (Sample& sample : samples) sample.at -= origin;
    if (samples.back().at < Time{}) {
      fail("`origin` is after the last sample, which is at " +
               format_timestamp(origin + samples.back().at),
           "give an earlier `origin`");
    }
    if (slice) {
      samples = count_in_slices(samples, *slice, value_column.has_value());
    } else if (time_column) {
      refuse_repeated_times(samples, column(*time_column));
    }
    to_steps(samples, slice.value_or(kSecond));
    return std::move(series_);
  }

 private:
  Column column(std::size_t index) const { return {table_, index, rows_}; }

  [[noreturn]] void fail(const std::string& message, std::string help) const {
    fail_at(spec_.find("file")->span, fmt::format("{}: {}", table_.source->name, message),
            std::move(help));
  }

  Names names_at(const std::vector<std::size_t>& indexes) const {
    Names names;
    for (const std::size_t index : indexes) names.push_back(table_.columns[index]);
    return names;
  }

  template <class Fits>
  std::vector<std::size_t> columns_that(Fits fits) const {
    std::vector<std::size_t> found;
    for (std::size_t index = 0; index < table_.columns.size(); ++index) {
      if (fits(index)) found.push_back(index);
    }
    return found;
  }

  std::size_t column_named(std::string_view name, const Span& span) const {
    auto found = columns_that([&](std::size_t index) { return table_.columns[index] == name; });
    if (found.empty())
      found = columns_that(
          [&](std::size_t index) { return fold(table_.columns[index]) == fold(name); });
    if (found.size() == 1) return found[0];
    fail_at(span,
            fmt::format("{} has {} named `{}`", table_.source->name,
                        count_of(std::ssize(found), "column"), name),
            found.empty() ? suggest(name, names_in(table_.columns)) + units_hint()
                          : "rename one of them in the file");
  }

  /// Up to a few dozen of a column's different values.
  Names values_in(std::size_t index) const {
    constexpr std::size_t kValuesMax = 50;
    Names values;
    for (const std::size_t row : rows_) {
      const std::string_view text = table_.at(row, index).text;
      if (std::ranges::find(values, text) == values.end()) values.push_back(text);
      if (values.size() == kValuesMax) break;
    }
    return values;
  }

  void keep_rows(const Node& filter) {
    const std::size_t index = column_named(filter.key, filter.key_span);
    filtered_.insert(index);
    const Names values = values_in(index);
    const auto lower = [](char letter) {
      return letter >= 'A' && letter <= 'Z' ? letter | ' ' : +letter;
    };
    std::erase_if(rows_, [&](std::size_t row) {
      return !std::ranges::equal(table_.at(row, index).text, trim(filter.text), {}, lower, lower);
    });
    if (!rows_.empty()) return;
    fail_at(
        filter.span,
        fmt::format("no row of {} has `{}` in `{}`", table_.source->name, filter.text, filter.key),
        suggest(filter.text, values));
  }

  /// Spreadsheets often keep the time of day in the column after the date.
  std::optional<std::size_t> clock_column_beside(std::size_t dates) const {
    const bool is_split = dates + 1 < table_.columns.size() && holds_days(column(dates)) &&
                          holds_clock_times(column(dates + 1));
    return is_split ? std::optional(dates + 1) : std::nullopt;
  }

  std::vector<Timestamp> read_time_column(std::size_t index) const {
    const auto order = spec_.maybe<int>("date_order");
    const auto unit = spec_.maybe<std::string>("time_unit");
    std::vector<Timestamp> times =
        read_times(column(index), order ? static_cast<DateOrder>(*order + 1) : DateOrder::kUnknown,
                   unit ? parse_duration("1" + *unit) : std::nullopt, decimal_);
    if (const std::optional<std::size_t> clock = clock_column_beside(index))
      std::ranges::transform(times, read_clock_times(column(*clock)), times.begin(), std::plus());
    return times;
  }

  /// For an error about headings, which may have been read from the wrong row.
  const char* units_hint() const {
    return table_.has_names_above ? "; if the last row above the data holds units, delete it" : "";
  }

  std::optional<std::size_t> find_time_column() const {
    if (const Node* name = spec_.get("time_column")) return column_named(name->text, name->span);
    auto found = columns_that([&](std::size_t index) { return holds_times(column(index)); });
    if (!found.empty()) std::erase(found, clock_column_beside(found[0]));
    // Reading it will point at the cell that is no time.
    if (found.empty() && spec_.find("step") == nullptr && !table_.step)
      found =
          columns_that([&](std::size_t index) { return is_time_heading(table_.columns[index]); });
    if (found.size() > 1) {
      fail("several columns hold times",
           "add `time_column` with one of " + list_names(names_at(found)));
    }
    return found.empty() ? std::nullopt : std::optional(found[0]);
  }

  std::size_t find_value_column(std::optional<std::size_t> time_column, SeriesUse use) const {
    // A column of "1.2K" or "950 req/s" counts, or the one beside it would be read in its place.
    const auto numeric = columns_that([&](std::size_t index) {
      const Column cells = column(index);
      if (index == time_column || filtered_.contains(index)) return false;
      return holds_numbers(cells) || (holds_a_figure(cells) && !holds_times(cells) &&
                                      !holds_clock_times(cells) && !is_time_heading(cells.name()));
    });
    if (numeric.size() == 1) return numeric[0];
    const Names usual = use == SeriesUse::kPrice ? Names{"spotprice", "price", "prices", "value"}
                                                 : Names{"value", "data"};
    for (const std::string_view name : usual) {
      const auto found =
          columns_that([&](std::size_t index) { return fold(table_.columns[index]) == name; });
      if (found.size() == 1 && std::ranges::find(numeric, found[0]) != numeric.end())
        return found[0];
    }
    const char* or_count = R"(if each row is one request, add "count_per": "60s")";
    if (numeric.empty())
      fail("no column holds numbers", fmt::format("each row needs one value; or, {}", or_count));
    fail("several columns hold numbers",
         fmt::format("add `column` with one of {}; {}{}", list_names(names_at(numeric)), or_count,
                     units_hint()));
  }

  /// Several zones' prices in one file would otherwise pass for one jumpy series.
  void refuse_mixed_series(std::optional<std::size_t> time_column,
                           std::optional<std::size_t> value_column) const {
    const auto mixed = columns_that([&](std::size_t index) {
      const std::string name = fold(table_.columns[index]);
      const auto is_in_name = [&](std::string_view word) {
        return name.find(word) != std::string::npos;
      };
      const bool identifies = table_.labels_name_series ||
                              (std::ranges::any_of(words("zone", "region", "instance", "name",
                                                         "product", "host", "service", "group"),
                                                   is_in_name) &&
                               !holds_numbers(column(index)));
      return index != time_column && index != value_column && identifies &&
             values_in(index).size() > 1;
    });
    if (mixed.empty()) return;
    const Names values = values_in(mixed[0]);
    fail(fmt::format("the rows belong to several series: `{}` is {}", table_.columns[mixed[0]],
                     list_names(values)),
         fmt::format(R"(pick one with "where": {{"{}": "{}"}})", table_.columns[mixed[0]],
                     values[0]));
  }

  std::vector<Timestamp> times_of_rows(std::optional<std::size_t> time_column) {
    if (time_column) return read_time_column(*time_column);
    const Duration step = spec_.maybe<Duration>("step").value_or(table_.step.value_or(Duration{}));
    if (step == Duration{}) {
      fail("no column holds times",
           R"(add the time between rows, as in "step": "5m", or name a `time_column`)");
    }
    // In a single column, a lost sample looks like an empty row, and a damaged one like a heading.
    if (table_.columns.size() == 1 && table_.skipped_rows > 0) {
      series_.doubts.emplace_back(
          fmt::format("skipped {} (empty, or above the heading `{}`) without counting a `step`",
                      count_of(static_cast<std::int64_t>(table_.skipped_rows), "row"),
                      table_.columns[0]),
          "write NaN for a missing sample, so that later ones keep their times; delete other such "
          "rows");
    }
    std::vector<Timestamp> times;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      times.push_back(from_seconds(static_cast<double>(row) * to_seconds(step)));
    }
    return times;
  }

  std::vector<Sample> read_samples(std::optional<std::size_t> time_column,
                                   std::optional<std::size_t> value_column) {
    const std::vector<Timestamp> times = times_of_rows(time_column);
    const std::vector<double> values = value_column ? read_numbers(column(*value_column), decimal_)
                                                    : std::vector(rows_.size(), 1.0);
    std::vector<Sample> samples;
    for (std::size_t position = 0; position < rows_.size(); ++position) {
      if (!std::isnan(values[position]))
        samples.push_back({times[position], values[position], position});
    }
    if (samples.empty()) fail("every value is blank", "check `column`");
    if (const auto blank = std::ssize(rows_) - std::ssize(samples); blank > 0) {
      series_.doubts.emplace_back("skipped " + count_of(blank, "row") + " without a value",
                                  "the value before each holds; write 0 if that is meant");
    }
    if (!std::ranges::is_sorted(samples, {}, &Sample::at))
      std::ranges::stable_sort(samples, {}, &Sample::at);
    return samples;
  }

  void doubt_fractions(const std::vector<Sample>& samples) {
    const double most = std::ranges::max(samples, {}, &Sample::value).value;
    if (most == 0 || most > 1 || spec_.find("scale") != nullptr) return;
    series_.doubts.emplace_back("no value is above 1, but `cpu` is in percent",
                                R"(add "scale": 100 for fractions, or "scale": 1)");
  }

  static void refuse_repeated_times(const std::vector<Sample>& samples, const Column& times) {
    const auto clash = std::ranges::adjacent_find(samples, [](const Sample& a, const Sample& b) {
      return a.at == b.at && a.value != b.value;
    });
    if (clash == samples.end()) return;
    const DataTable::Cell& cell = times.at(clash[1].position);
    fail_at(times.table.span_of(cell),
            fmt::format("the time `{}` has two different values", cell.text),
            "pick one series with `where`, or add up rows with `count_per` and `column`");
  }

  std::vector<Sample> count_in_slices(const std::vector<Sample>& samples, Duration slice,
                                      bool sums) {
    const std::int64_t count = samples.back().at / slice + 1;
    if (index_of(count) > kMadeStepsMax) {
      fail("`count_per` goes " + over_limit(kMadeStepsMax, "steps"), "give a longer `count_per`");
    }
    std::vector<Sample> slices;
    for (std::int64_t index = 0; index < count; ++index) slices.push_back({index * slice, 0, 0});
    for (const Sample& sample : samples) {
      if (sample.at >= Time{}) slices[index_of(sample.at / slice)].value += sample.value;
    }
    if (!sums && count > 2 &&
        std::ranges::all_of(slices, [](const Sample& each) { return each.value == 1; })) {
      series_.doubts.emplace_back(
          "every slice has exactly one row, so the rows seem to be counts already",
          "name their `column`, so that it is summed");
    }
    for (Sample& each : slices) each.value /= to_seconds(slice);
    return slices;
  }

  void to_steps(const std::vector<Sample>& samples, Duration lone_gap) {
    std::vector<Duration> gaps;
    for (const Sample& sample : samples) {
      if (&sample != samples.data() && sample.at > (&sample - 1)->at)
        gaps.push_back(sample.at - (&sample - 1)->at);
      if (series_.steps.empty() || sample.at <= Time{}) {
        series_.steps.assign(1, {Time{}, sample.value});
      } else if (sample.value != series_.steps.back().value) {
        series_.steps.push_back({sample.at, sample.value});
      }
    }
    if (gaps.empty()) gaps.push_back(lone_gap);
    const auto median = gaps.begin() + (std::ssize(gaps) - 1) / 2;
    std::ranges::nth_element(gaps, median);
    series_.starts = std::max(Time{}, samples.front().at);
    series_.ends = samples.back().at + *median;
    series_.longest_gap = std::ranges::max(gaps);
  }

  const DataTable& table_;
  const Node& spec_;
  std::vector<std::size_t> rows_;
  std::set<std::size_t> filtered_;  // The columns under `where`.
  std::optional<char> decimal_;
  FileSeries series_;
};

}  // namespace

FileSeries extract_series(const DataTable& table, const Node& spec, SeriesUse use) {
  return Extractor(table, spec).extract(use);
}

}  // namespace fleetsim
