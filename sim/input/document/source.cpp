#include "sim/input/document/source.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <system_error>

#include "sim/base/limits.h"

namespace fleetsim {
namespace {

/// None if the bytes are not valid in that encoding.
std::optional<std::string> convert(std::string& bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string text(3 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  const bool failed =
      iconv(converter, &in, &in_left, &out, &out_left) == static_cast<std::size_t>(-1);
  iconv_close(converter);
  if (failed) return std::nullopt;
  text.resize(text.size() - out_left);
  return text;
}

const char* wide_encoding(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
  if (bytes.starts_with("\xFF\xFE") || (bytes.size() > 1 && bytes[1] == '\0')) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || (bytes.size() > 1 && bytes[0] == '\0')) return "UTF-16BE";
  return nullptr;
}

/// Chinese text has such pairs. The "ée" of a Western "Durée" would be valid GBK too.
bool has_two_high_bytes_together(std::string_view bytes) {
  return std::ranges::adjacent_find(bytes, [](char a, char b) {
           return static_cast<signed char>(a) < 0 && static_cast<signed char>(b) < 0;
         }) != bytes.end();
}

Unreadable system_refusal() {
  const int cause = errno;
  return Unreadable(std::generic_category().message(cause),
                    cause == EACCES ? "check its permissions" : "check the path");
}

std::string read_all(std::FILE* file) {
  std::string bytes;
  std::array<char, 1U << 16U> chunk{};
  while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file)) {
    bytes.append(chunk.data(), count);
    if (bytes.size() > kFileBytesMax) {
      throw Unreadable("it is " + over_limit(kFileBytesMax >> 20U, "MiB"),
                       "export only what is simulated");
    }
  }
  if (std::ferror(file) != 0) throw system_refusal();
  return bytes;
}

}  // namespace

std::string to_utf8(std::string bytes) {
  if (bytes.starts_with("PK\x03\x04") && bytes.find("tfplan") != std::string::npos) {
    throw Unreadable("it is a saved plan",
                     "make it readable with `terraform show -json FILE > plan.json`");
  }
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\x1F\x8B")) {
    throw Unreadable("it is an archive or a workbook", "unpack it, or save it as CSV");
  }
  if (bytes.starts_with("```")) {
    throw Unreadable("it is wrapped in a Markdown fence", "delete the lines of backticks");
  }
  std::optional<std::string> text;
  if (const char* wide = wide_encoding(bytes)) {
    text = convert(bytes, wide);
  } else if (std::ranges::all_of(bytes,
                                 [](char byte) { return static_cast<signed char>(byte) > 0; })) {
    return bytes;
  } else {
    text = convert(bytes, "UTF-8");
    if (!text && has_two_high_bytes_together(bytes)) text = convert(bytes, "GB18030");
    if (!text) text = convert(bytes, "WINDOWS-1252");
  }
  if (!text || text->find('\0') != std::string::npos) {
    throw Unreadable("it is not text", "save it as UTF-8");
  }
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  while (text->starts_with(kByteOrderMark)) text->erase(0, kByteOrderMark.size());
  return std::move(*text);
}

SourceText read_source(const std::string& path) {
  if (path == "-") return {"<stdin>", "", to_utf8(read_all(stdin))};
  const auto close = [](std::FILE* file) { static_cast<void>(std::fclose(file)); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  if (!file) throw system_refusal();
  return {path, std::filesystem::path(path).parent_path().string(), to_utf8(read_all(file.get()))};
}

}  // namespace fleetsim
