#include "sim/input/document/source.h"

#include "tests/input/loading.h"

namespace fleetsim {

using input::Loader;

namespace {

// "Größe" in Windows-1252, whose two accented letters are also one Chinese character in GBK.
constexpr const char* kWesternWord =
    "Gr\xF6\xDF"
    "e";

TEST(Encodings, BytesThatAreNotUtf8AreReadInTheNamedEncodingOrElseTheDefault) {
  const struct {
    std::string bytes;
    const char* encoding;
    const char* text;
    const char* assumed;
  } cases[] = {{"Größe", "", "Größe", ""},
               {"Größe", "gbk", "Größe", ""},
               {"\xEF\xBB\xBFx", "", "x", ""},
               {std::string("\xFF\xFEx\0", 4), "", "x", ""},
               {kWesternWord, "", "Gr鲞e", "GBK"},
               {kWesternWord, "windows-1252", "Größe", ""},
               {"Dur\xE9"
                "e",
                "", "Durée", "Windows-1252"},
               {"\xA4", "iso-8859-15", "€", ""}};
  for (const auto& [bytes, encoding, text, assumed] : cases) {
    const input::SourceText source = input::decode_source("file", bytes, encoding);
    EXPECT_EQ(source.text, text);
    EXPECT_EQ(source.assumed_encoding, assumed) << text;
  }
}

Loader loader_of_western_file() {
  return Loader(api::providers(), {}, nullptr,
                [](const std::string& path, const std::string& encoding) {
                  const std::string bytes =
                      std::string(R"({"name": ")") + kWesternWord + "\"," + (kPlainScenario + 1);
                  return input::decode_source(path, bytes, encoding);
                });
}

TEST(Encodings, AnAssumedEncodingIsANoteAndNoWarning) {
  Loader loader = loader_of_western_file();
  EXPECT_TRUE(loader.load({.files = {"s.json"}}).warnings.empty());
  loader.load({.files = {"s.json"}});
  EXPECT_EQ(
      loader.notes(),
      std::vector<std::string>{
          "s.json is not UTF-8, and was read as GBK; if that is wrong, give --encoding NAME"});
}

TEST(Encodings, ANamedEncodingNeedsNoNote) {
  Loader loader = loader_of_western_file();
  loader.use_encoding("latin1");
  EXPECT_EQ(loader.load({.files = {"s.json"}}).scenario->name, "Größe");
  EXPECT_TRUE(loader.notes().empty());
}

TEST(Encodings, AnUnknownNameOrBytesThatDoNotFitAreErrors) {
  Loader loader = loader_of_western_file();
  for (const char* name : {"klingon", ""})
    EXPECT_TRUE(is_one_error(errors_from([&] { loader.use_encoding(name); }), "unknown encoding"));
  loader.use_encoding("utf-8");
  EXPECT_TRUE(is_one_error(errors_from([&] { loader.load({.files = {"s.json"}}); }),
                           "cannot read s.json: it is not text in utf-8"));
}

}  // namespace
}  // namespace fleetsim
