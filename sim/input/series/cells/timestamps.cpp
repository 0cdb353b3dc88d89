#include "sim/input/series/cells/timestamps.h"

#include <algorithm>
#include <sstream>

#include "sim/input/document/date_library.h"
#include "sim/input/document/spelling.h"
#include "sim/model/states.h"

namespace fleetsim::input {
namespace {

constexpr std::string_view kDigits = "0123456789";

/// The first that fits is taken. Whatever separates the parts of a date has become a slash.
constexpr struct {
  const char* pattern;
  DateOrder only_in = DateOrder::kUnknown;
} kDatePatterns[] = {{"%Y/%m/%d"},
                     {"%Y/%b/%d"},
                     {"%Y%m%d"},
                     {"%y/%m/%d", DateOrder::kYearFirst},
                     {"%y/%b/%d", DateOrder::kYearFirst},
                     {"%b/%d/%Y"},
                     {"%b/%d/%y"},
                     {"%d/%b/%Y"},
                     {"%d/%b/%y"},
                     {"%d/%m/%Y", DateOrder::kDayFirst},
                     {"%d/%m/%y", DateOrder::kDayFirst},
                     {"%m/%d/%Y", DateOrder::kMonthFirst},
                     {"%m/%d/%y", DateOrder::kMonthFirst}};
constexpr const char* kClockPatterns[] = {"%H:%M",   "%H:%M:%2S", "%H",       "%H%M",
                                          "%H%M%2S", "%H.%M",     "%H.%M.%2S"};

using DateFields = date::fields<std::chrono::duration<double>>;

/// None unless the pattern covers the whole text.
std::optional<DateFields> match_pattern(std::istringstream& text, const char* pattern) {
  text.clear();
  text.seekg(0);
  DateFields fields;
  date::from_stream(text, pattern, fields);
  return !text.fail() && text.peek() == EOF ? std::optional(fields) : std::nullopt;
}

std::string_view take_any_of(std::string_view& text, std::string_view marks) {
  return take_while(text, [marks](char c) { return marks.find(c) != std::string_view::npos; });
}

/// The next number, or the first three letters of the next word. Anything that is not ASCII, such
/// as 年, separates the parts.
std::string_view take_date_part(std::string_view& text) {
  take_while(text, [](char c) {
    return c == '-' || c == '/' || c == '.' || c == ',' || c == ' ' || (c & 0x80) != 0;
  });
  if (!begins_with_digit(text)) return take_while(text, is_ascii_letter).substr(0, 3);
  const std::string_view number = take_while(text, is_ascii_digit);
  if (text.size() > 2 && is_ascii_letter(text[1]) &&
      std::ranges::count(words("st", "nd", "rd", "th"), text.substr(0, 2)) > 0)
    text.remove_prefix(2);
  return number;
}

/// The three parts of a date with slashes between them, or the 20260105 of 20260105T080000.
std::string take_date(std::string_view& text) {
  std::string day(take_date_part(text));
  if (day.size() == 8 && text.starts_with('T')) return day;
  for (int count = 0; count < 2; ++count) {
    const std::string_view part = take_date_part(text);
    if (part.empty()) return "";
    (day += '/') += part;
  }
  // An access log joins the clock to a whole year with a colon: 05/Jan/2026:08:00:00.
  if (text.starts_with(':') && day.rfind('/') + 5 == day.size()) text.remove_prefix(1);
  return day;
}

std::optional<Timestamp> parse_date(const std::string& text, DateOrder order) {
  std::istringstream stream(text);
  for (const auto& [pattern, only_in] : kDatePatterns) {
    if (only_in != DateOrder::kUnknown && only_in != order) continue;
    const std::optional<DateFields> fields = match_pattern(stream, pattern);
    // The library takes 26 for the year 26, so an early year counts only as 0001 and the like.
    // 1899-12-30 is a spreadsheet's empty date.
    if (fields && fields->ymd.ok() &&
        (fields->ymd.year() >= date::year{1900} || (text.starts_with("00") && text.find('/') == 4)))
      return date::sys_days(fields->ymd).time_since_epoch();
  }
  return std::nullopt;
}

/// "08:30:15", "8:30" or "083015": a time of day, or an offset from UTC.
std::optional<Duration> take_clock(std::string_view& text) {
  const std::string_view clock = take_any_of(text, "0123456789:.");
  // The library would read 123 as 12:03.
  if (clock.size() > 2 && clock.size() % 2 == 1 && std::ranges::all_of(clock, is_ascii_digit))
    return std::nullopt;
  std::istringstream stream{std::string(clock)};
  for (const char* pattern : kClockPatterns) {
    const std::optional<DateFields> fields = match_pattern(stream, pattern);
    if (fields && fields->tod.hours() <= kDay && fields->tod.minutes() < kHour &&
        fields->tod.seconds() <= kMinute)
      return fields->tod.hours() + fields->tod.minutes() + fields->tod.seconds();
  }
  return std::nullopt;
}

/// All that follows the date, as the time since that date's midnight in UTC.
std::optional<Duration> parse_clock_and_zone(std::string whole) {
  std::optional<bool> afternoon;
  for (const std::string_view word : words("上午", "下午", "日", "\u00A0", "\u202F", "\u3000")) {
    for (std::size_t at = 0; (at = whole.find(word, at)) != std::string::npos;) {
      whole.replace(at, word.size(), word.size(), ' ');
      if (word.ends_with("午")) afternoon = word == "下午";
    }
  }
  std::string_view text = whole;
  take_any_of(text, " ,Tt_@");
  if (text.empty()) return Duration{};
  std::optional<Duration> time = take_clock(text);
  if (!time) return std::nullopt;
  const auto take_word = [&text] {
    take_any_of(text, " ");
    return fold(take_while(text, [](char c) { return is_ascii_letter(c) || c == '.'; }));
  };
  std::string word = take_word();
  if (word == "am" || word == "pm") {
    afternoon = word == "pm";
    word = take_word();
  }
  if (afternoon) *time = *time % (12 * kHour) + (*afternoon ? 12 : 0) * kHour;
  if (!word.empty() && word != "z" && word != "utc" && word != "gmt") return std::nullopt;
  take_any_of(text, " ");
  if (text.empty()) return time;
  const std::string_view sign = take_any_of(text, "+-");
  const std::optional<Duration> offset = take_clock(text);
  // Go and JavaScript put the zone's name after the offset, which it adds nothing to.
  const bool is_named = text.starts_with(' ') && std::ranges::none_of(text, is_ascii_digit);
  if (sign.size() != 1 || !offset || !(text.empty() || is_named)) return std::nullopt;
  return sign == "+" ? *time - *offset : *time + *offset;
}

/// Cuts out the decimals of the seconds, which would make every row's clock different.
Duration cut_fraction(std::string& clock) {
  const std::size_t start = clock.find_first_of(kDigits);
  const std::size_t mark = clock.find_first_not_of("0123456789:", start);
  if (mark == std::string::npos || mark - start < 4 || (clock[mark] != '.' && clock[mark] != ','))
    return {};
  const std::size_t end = std::min(clock.find_first_not_of(kDigits, mark + 1), clock.size());
  Duration fraction{};
  Duration unit = kSecond;
  for (std::size_t at = mark + 1; at < end; ++at) fraction += (clock[at] - '0') * (unit /= 10);
  clock.erase(mark, end - mark);
  return fraction;
}

}  // namespace

std::optional<Timestamp> TimestampReader::read_date_then_clock(std::string_view text) {
  const std::string day_text = take_date(text);
  if (day_text.empty()) return std::nullopt;
  const auto [day, is_new_day] = dates_.try_emplace(day_text);
  if (is_new_day) day->second = parse_date(day_text, order_);
  if (!day->second) return std::nullopt;
  std::string clock_text(text);
  const Duration fraction = cut_fraction(clock_text);
  const auto [clock, is_new_clock] = clocks_.try_emplace(clock_text);
  if (is_new_clock) clock->second = parse_clock_and_zone(clock_text);
  return clock->second ? std::optional(*day->second + *clock->second + fraction) : std::nullopt;
}

std::optional<Timestamp> TimestampReader::read(std::string_view text) {
  text = trim(text);
  if (begins_with_digit(text)) return read_date_then_clock(text);
  if (text.empty() || !is_ascii_letter(text[0])) return std::nullopt;
  std::string reordered(text);
  // The `date` command writes the year last: Mon Jan 5 08:00:00 UTC 2026.
  const std::size_t clock = text.rfind(' ', text.find(':'));
  const std::size_t year = text.rfind(' ');
  if (clock < year && year + 5 == text.size() && is_ascii_digit(text[year + 1]))
    std::rotate(&reordered[clock], &reordered[year], reordered.data() + reordered.size());
  text = reordered;
  if (const std::optional<Timestamp> time = read_date_then_clock(text)) return time;
  take_date_part(text);  // The day of the week, in any language.
  return read_date_then_clock(text);
}

std::optional<Timestamp> parse_timestamp(std::string_view text, DateOrder order) {
  return TimestampReader(order).read(text);
}

bool is_timestamp(std::string_view text) {
  return parse_timestamp(text, DateOrder::kDayFirst) ||
         parse_timestamp(text, DateOrder::kMonthFirst) ||
         parse_timestamp(text, DateOrder::kYearFirst);
}

}  // namespace fleetsim::input
