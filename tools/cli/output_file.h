#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace fleetsim {

/// Whoever was reading a pipe has closed it.
struct ReaderLeft : std::exception {};

/// A file that replaces its predecessor only when complete. Every method throws InputError.
class OutputFile {
 public:
  /// "-" is standard output.
  explicit OutputFile(std::string name);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view text);
  /// Finds out whether the disk took it all, so that several files can be replaced together.
  void flush();
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::string name_;
  std::filesystem::path target_;
  std::string draft_;  // Empty for a device or a pipe, which is written directly.
  std::FILE* stream_ = nullptr;
};

}  // namespace fleetsim
