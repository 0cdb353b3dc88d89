#include "sim/input/literals.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "sim/input/spelling.h"
#include "sim/model/vocabulary.h"

namespace fleetsim {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_letter(char letter) { return (letter | ' ') >= 'a' && (letter | ' ') <= 'z'; }

class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool at_end() const { return rest_.empty(); }
  char peek() const { return at_end() ? '\0' : rest_.front(); }
  bool take(char expected) {
    if (at_end() || peek() != expected) return false;
    rest_.remove_prefix(1);
    return true;
  }
  template <class Accepts>
  std::string_view take_while(Accepts accepts) {
    const std::string_view taken =
        rest_.substr(0, index_of(std::ranges::find_if_not(rest_, accepts) - rest_.begin()));
    rest_.remove_prefix(taken.size());
    return taken;
  }
  /// Spaces of any kind, the given marks, and the words within a Chinese date.
  void skip(std::string_view marks = "") {
    constexpr auto kFillers =
        words(" ", "\u00A0", "\u202F", "\u3000", "年", "月", "日", "上午", "下午");
    while (!at_end()) {
      const auto* filler = std::ranges::find_if(
          kFillers, [this](std::string_view word) { return rest_.starts_with(word); });
      if (filler == kFillers.end() && marks.find(peek()) == std::string_view::npos) return;
      rest_.remove_prefix(filler == kFillers.end() ? 1 : filler->size());
    }
  }
  std::string_view digits() { return take_while(is_digit); }
  std::string_view letters() { return take_while(is_letter); }

 private:
  std::string_view rest_;
};

/// -1 for anything but one to four digits.
int to_int(std::string_view digits) {
  if (digits.empty() || digits.size() > 4 || !is_digit(digits[0])) return -1;
  int value = 0;
  for (const char digit : digits) value = value * 10 + (digit - '0');
  return value;
}

std::optional<Duration> unit_of(std::string_view word) {
  const std::string unit = fold(word);
  const auto is = [&](std::string_view brief, std::string_view usual, std::string_view full) {
    const std::string_view singular =
        std::string_view(unit).substr(0, unit.find_last_not_of('s') + 1);
    return unit == brief || singular == usual || singular == full;
  };
  if (unit == "ms") return Duration{1};
  if (is("s", "sec", "second")) return kSecond;
  if (is("m", "min", "minute")) return kMinute;
  if (is("h", "hr", "hour")) return kHour;
  if (is("d", "day", "day")) return kDay;
  if (is("w", "wk", "week")) return 7 * kDay;
  return std::nullopt;
}

int month_of(std::string_view word) {
  constexpr auto kMonths = words("january", "february", "march", "april", "may", "june", "july",
                                 "august", "september", "october", "november", "december");
  const std::string name = fold(word);
  const auto* found = std::ranges::find_if(
      kMonths, [&](std::string_view month) { return name.size() >= 3 && month.starts_with(name); });
  return found == kMonths.end() ? -1 : static_cast<int>(found - kMonths.begin()) + 1;
}

std::optional<Timestamp> to_date(int year, int month, int day) {
  namespace chrono = std::chrono;
  constexpr int kPivot = 70;  // Two digits mean 1970 to 2069.
  if (year < 0 || month < 1 || month > 12 || day < 1 || day > 31) return std::nullopt;
  if (year < 100) year += year < kPivot ? 2000 : 1900;
  const chrono::year_month_day date = chrono::year{year} / month / day;
  if (!date.ok() || year < 1900) return std::nullopt;
  return chrono::sys_days{date}.time_since_epoch();
}

std::optional<Timestamp> scan_date(Scanner& scanner, DateOrder order) {
  const auto part = [&] {
    scanner.skip("-/.,");
    return is_digit(scanner.peek()) ? scanner.digits() : scanner.letters();
  };
  if (!is_digit(scanner.peek()) && !is_letter(scanner.peek())) return std::nullopt;
  std::string_view first = part();
  if (first.size() == 8 && is_digit(first[0]) && scanner.peek() == 'T') {
    return to_date(to_int(first.substr(0, 4)), to_int(first.substr(4, 2)), to_int(first.substr(6)));
  }
  if (is_letter(first[0]) && month_of(first) < 0) first = part();  // The day of the week.
  const std::string_view second = part();
  const int third = to_int(part());
  if (first.empty() || second.empty()) return std::nullopt;
  if (is_letter(first[0])) return to_date(third, month_of(first), to_int(second));
  const int middle = is_letter(second[0]) ? month_of(second) : to_int(second);
  if (first.size() == 4 || order == DateOrder::kYearFirst)
    return to_date(to_int(first), middle, third);
  if (is_letter(second[0]) || order == DateOrder::kDayFirst)
    return to_date(third, middle, to_int(first));
  if (order == DateOrder::kMonthFirst) return to_date(third, to_int(first), middle);
  return std::nullopt;
}

/// "08:30:15.25", "8:30" or "083015".
std::optional<Duration> scan_clock(Scanner& scanner) {
  std::array<int, 3> parts{};
  const std::string_view first = scanner.digits();
  if (first.size() == 4 || first.size() == 6) {
    for (std::size_t index = 0; 2 * index < first.size(); ++index) {
      parts[index] = to_int(first.substr(2 * index, 2));
    }
  } else {
    parts[0] = to_int(first);
    for (std::size_t index = 1; index < parts.size() && scanner.take(':'); ++index) {
      parts[index] = to_int(scanner.digits());
    }
  }
  if (std::ranges::min(parts) < 0 || parts[0] > 24 || parts[1] > 59 || parts[2] > 60)
    return std::nullopt;
  Duration time = parts[0] * kHour + parts[1] * kMinute + parts[2] * kSecond;
  if (scanner.take('.') || scanner.take(',')) {
    Duration unit = kSecond;
    for (const char digit : scanner.digits()) time += (digit - '0') * (unit /= 10);
  }
  return time;
}

}  // namespace

bool begins_with_digit(std::string_view text) { return !text.empty() && is_digit(text[0]); }

std::optional<double> parse_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
    return std::nullopt;
  }
  return value;
}

std::optional<Duration> parse_duration(std::string_view text) {
  if (const std::optional<double> seconds = parse_number(text)) {
    return *seconds < 0 ? std::nullopt : std::optional(from_seconds(*seconds));
  }
  text = trim(text);
  if (text.ends_with('M') && parse_number(text.substr(0, text.size() - 1))) return std::nullopt;
  Scanner scanner(text);
  double seconds = 0;
  do {
    const auto amount = parse_number(
        scanner.take_while([](char letter) { return is_digit(letter) || letter == '.'; }));
    while (scanner.take(' ')) {
    }
    const std::optional<Duration> unit = unit_of(scanner.letters());
    if (!amount || !unit) return std::nullopt;
    seconds += *amount * to_seconds(*unit);
    while (scanner.take(' ')) {
    }
  } while (!scanner.at_end());
  return from_seconds(seconds);
}

std::optional<Timestamp> parse_timestamp(std::string_view text, DateOrder order) {
  Scanner scanner(trim(text));
  const std::optional<Timestamp> date = scan_date(scanner, order);
  scanner.skip(",Tt_");
  if (!date || scanner.at_end()) return date;
  std::optional<Duration> time = scan_clock(scanner);
  if (!time) return std::nullopt;
  const auto set_half_of_day = [&](bool afternoon) {
    *time = *time % (12 * kHour) + (afternoon ? 12 : 0) * kHour;
  };
  // Chinese puts AM and PM before the clock, among the marks that were skipped.
  if (text.find("上午") != std::string_view::npos) set_half_of_day(false);
  if (text.find("下午") != std::string_view::npos) set_half_of_day(true);
  if (scanner.at_end()) return *date + *time;

  scanner.skip();
  std::string word = fold(scanner.letters());
  if (word == "am" || word == "pm") {
    set_half_of_day(word == "pm");
    scanner.skip();
    word = fold(scanner.letters());
  }
  if (!word.empty() && word != "z" && word != "utc" && word != "gmt") return std::nullopt;
  scanner.skip();
  const bool east = scanner.take('+');
  if (east || scanner.take('-')) {
    const std::optional<Duration> offset = scan_clock(scanner);
    if (!offset) return std::nullopt;
    *time += east ? -*offset : *offset;
  }
  return scanner.at_end() ? std::optional(*date + *time) : std::nullopt;
}

}  // namespace fleetsim
