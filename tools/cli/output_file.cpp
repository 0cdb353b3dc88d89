#include "tools/cli/output_file.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "sim/input/diagnostics.h"

namespace fleetsim {

namespace fs = std::filesystem;

OutputFile::OutputFile(std::string name) : name_(std::move(name)) {
  if (name_ == "-") {
    stream_ = stdout;
    return;
  }
  std::error_code ignored;
  const fs::file_status old = fs::status(name_, ignored);
  if (fs::exists(old) && (!fs::is_regular_file(old) || name_.starts_with("/dev/"))) {
    stream_ = std::fopen(name_.c_str(), "a");
    if (stream_ == nullptr) fail();
    return;
  }
  if (fs::exists(old) && access(name_.c_str(), W_OK) != 0) fail();
  target_ = fs::exists(old) ? fs::canonical(name_, ignored) : fs::path(name_);  // Through links.
  const std::string draft = fmt::format("{}.{}.part", target_.string(), getpid());
  stream_ = std::fopen(draft.c_str(), "wx");
  if (stream_ == nullptr) fail();
  draft_ = draft;
  if (fs::exists(old)) fs::permissions(draft_, old.permissions(), ignored);
}

OutputFile::~OutputFile() {
  if (stream_ != stdout) static_cast<void>(std::fclose(stream_));
  if (!draft_.empty()) static_cast<void>(std::remove(draft_.c_str()));
}

void OutputFile::fail() const {
  const int cause = errno;
  if (cause == EPIPE) throw ReaderLeft();
  throw InputError(fmt::format("cannot write {}: {}", name_ == "-" ? "to standard output" : name_,
                               std::generic_category().message(cause)),
                   "check the path, its permissions and the free space");
}

void OutputFile::write(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stream_) != text.size()) fail();
}

void OutputFile::flush() {
  if (std::fflush(stream_) != 0) fail();
}

void OutputFile::commit() {
  flush();
  if (draft_.empty()) return;
  if (std::rename(draft_.c_str(), target_.c_str()) != 0) fail();
  draft_.clear();
}

}  // namespace fleetsim
