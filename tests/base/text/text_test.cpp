#include "sim/base/text/text.h"

#include <gtest/gtest.h>

#include "sim/base/text/shell_word.h"

namespace fleetsim {
namespace {

TEST(Text, WidthIsInTerminalColumns) {
  const struct {
    const char* why;
    std::string_view text;
    std::size_t width;
  } cases[] = {
      {"nothing", "", 0},
      {"ASCII", "web-1", 5},
      {"two bytes, one column", "Größe", 5},
      {"Chinese is wide", "杭州-b", 6},
      {"half-width katakana is not", "\uFF76", 1},
      {"an accent sits on its letter", "e\u0301", 1},
      {"an emoji is wide", "\U0001F680", 2},
      {"each byte of a character cut short", "a\xE6\x9D", 3},
  };
  for (const auto& each : cases) EXPECT_EQ(display_width(each.text), each.width) << each.why;
}

TEST(Text, ControlsAreReplacedAndOtherInvisibleCharactersStay) {
  EXPECT_EQ(printable("a\tb\x1B\x7F\u0085\u2029\u200F\uFFFF"), "a b??????");
  EXPECT_EQ(printable("\u200D\u00AD\uFEFF"), "\u200D\u00AD\uFEFF");
}

TEST(Text, EachByteThatIsNotUtf8IsReplaced) {
  EXPECT_EQ(printable("\xE6\x9D-"), "\uFFFD\uFFFD-") << "cut short";
  EXPECT_EQ(printable("\xC0\xAF"), "\uFFFD\uFFFD") << "longer than it need be";
  EXPECT_EQ(printable("\xED\xA0\x80"), "\uFFFD\uFFFD\uFFFD") << "a surrogate";
}

TEST(Text, SecretsAreMaskedWhateverTheCaseOfTheirKey) {
  EXPECT_EQ(mask_secrets(R"({"UserData": "a\"b", "x": 1})"), R"({"UserData": "****", "x": 1})");
}

TEST(Text, AShellWordIsQuotedOnlyIfItNeedsIt) {
  EXPECT_EQ(shell_word("a.b=1,2"), "a.b=1,2");
  EXPECT_EQ(shell_word(""), "''");
  EXPECT_EQ(shell_word("it's '"), R"('it'\''s '\''')");
}

}  // namespace
}  // namespace fleetsim
