#include "sim/report/text/chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/base/text/text.h"

namespace fleetsim::report {

using run::Story;

namespace {

constexpr int kRows = 6;
constexpr int kEighths = 8;
constexpr auto kBlocks = words(" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█");

std::string_view block(int eighths) { return kBlocks[index_of(std::clamp(eighths, 0, kEighths))]; }

std::string capacity_row(const Story& story, double top, int row) {
  const auto height_of = [&](double value) {
    return static_cast<int>(std::ceil(value / top * kRows * kEighths - 1e-9));
  };
  std::string line;
  for (std::size_t column = 0; column < story.capacity.size(); ++column) {
    const double capacity = story.capacity[column].min;
    const double shortfall = story.shortfall[column].max;
    const int wanted = height_of(capacity + shortfall) - row * kEighths;
    // A shortfall always leaves a notch, however thin it is.
    const int filled =
        std::min(height_of(capacity) - row * kEighths, shortfall > 0 ? wanted - 1 : wanted);
    const bool is_gap = shortfall > 0 && wanted > 0 &&
                        (filled <= 0 || std::min(wanted, kEighths) - filled >= kEighths / 2);
    line += is_gap ? "░" : block(filled);
  }
  line.erase(line.find_last_not_of(' ') + 1);
  return line;
}

/// Strips of one metric share a scale, so that an image can be held against the others.
void add_strips(const Story& story, std::size_t margin, std::vector<std::string>& lines) {
  const auto peak_of = [](const Story::Strip& strip) {
    return std::ranges::max(strip.columns, {}, &observe::Sparkline::Column::max).max;
  };
  for (const Story::Strip& strip : story.strips) {
    const double peak = peak_of(strip);
    if (peak <= 0) continue;
    double top = 0;
    for (const Story::Strip& other : story.strips) {
      if (other.metric == strip.metric) top = std::max(top, peak_of(other));
    }
    std::string bars;
    for (const observe::Sparkline::Column& column : strip.columns)
      bars += block(static_cast<int>(std::ceil(column.max / top * kEighths - 1e-3)));
    std::pair<const char*, std::string> words{"queue", format_number(peak)};
    if (strip.metric == Metric::kErrorRate) words = {"errors", format_percent(peak)};
    if (strip.metric == Metric::kLatency) words = {"p99", format_latency(peak)};
    lines.push_back(fmt::format("{:>{}}  {}  {}up to {}", words.first, margin, bars,
                                strip.image.empty() ? "" : printable(strip.image) + ", ",
                                words.second));
  }
}

}  // namespace

std::vector<std::string> draw_chart(const Story& story, Duration duration, bool has_load) {
  double top = 1;
  for (std::size_t column = 0; column < story.capacity.size(); ++column) {
    top = std::max(top, story.capacity[column].min + story.shortfall[column].max);
  }
  const std::size_t margin =
      std::max<std::size_t>(story.strips.empty() ? 4 : 6, format_number(top).size());
  std::vector<std::string> lines;
  for (int row = kRows - 1; row >= 0; --row) {
    const bool is_top = row == kRows - 1;
    lines.push_back(fmt::format("{:>{}} {}{}", is_top ? format_number(top) : "", margin,
                                is_top ? "┤" : "│", capacity_row(story, top, row)));
  }
  const bool is_ever_short = std::ranges::any_of(
      lines, [](const std::string& line) { return line.find("░") != std::string::npos; });
  std::string axis;
  for (std::size_t column = 0; column < Story::kChartColumns; ++column)
    axis += column == Story::kChartColumns / 2 ? "┬" : "─";
  lines.push_back(fmt::format("{:>{}} └{}", 0, margin, axis));
  if (has_load) {
    std::string load;
    for (const observe::Sparkline::Column& column : story.utilization) {
      load +=
          column.max > 100 ? "!" : block(static_cast<int>(std::ceil(column.max / 100 * kEighths)));
    }
    lines.push_back(fmt::format("{:>{}}  {}", "load", margin, load));
  }
  add_strips(story, margin, lines);
  const std::size_t half = Story::kChartColumns / 2;
  const std::string middle = format_duration(duration / 2);
  lines.push_back(fmt::format("{:{}}  {:{}}{}{:>{}}", "", margin, "0s", half, middle,
                              format_duration(duration), half - middle.size()));
  lines.push_back(fmt::format("{:{}}  █ lowest capacity in service{}{}", "", margin,
                              is_ever_short ? "   ░ shortfall" : "",
                              has_load ? "   ! load over 100%" : ""));
  return lines;
}

}  // namespace fleetsim::report
