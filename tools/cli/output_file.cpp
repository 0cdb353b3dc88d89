#include "tools/cli/output_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "sim/input/document/diagnostics.h"

namespace fleetsim {
namespace {

namespace fs = std::filesystem;

/// Such a name may lead to a regular file, but the shell has that open already.
bool names_a_descriptor(const std::string& name) {
  return name.starts_with("/dev/std") || name.starts_with("/dev/fd/") ||
         name.starts_with("/proc/self/fd/");
}

/// Where the links lead, whether or not a file is there yet.
fs::path through_links(fs::path path) {
  constexpr int kLinksMax = 40;
  std::error_code ignored;
  for (int links = 0; links < kLinksMax && fs::is_symlink(path, ignored); ++links)
    path = path.parent_path() / fs::read_symlink(path, ignored);
  return path;
}

bool leads_to(const std::string& name, int descriptor) {
  struct stat named {};
  struct stat opened {};
  return name != "/dev/null" && stat(name.c_str(), &named) == 0 &&
         fstat(descriptor, &opened) == 0 && named.st_dev == opened.st_dev &&
         named.st_ino == opened.st_ino;
}

}  // namespace

void reserve_standard_descriptors() {
  // Each is opened the wrong way round, so that using it fails just as it did while it was closed.
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) == -1)
      open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

bool is_standard_output(const std::string& name) {
  return name == "-" || leads_to(name, STDOUT_FILENO);
}

OutputFile::OutputFile(std::string name) : name_(std::move(name)) {
  // Opened a second time, such a file would be written at two positions that overrun each other.
  if (is_standard_output(name_) || leads_to(name_, STDERR_FILENO)) {
    stream_ = is_standard_output(name_) ? stdout : stderr;
    return;
  }
  std::error_code ignored;
  const fs::file_status old = fs::status(name_, ignored);
  const bool is_new = old.type() == fs::file_type::not_found;
  if (!is_new && (!fs::is_regular_file(old) || names_a_descriptor(name_))) {
    stream_ = std::fopen(name_.c_str(), "a");
    require(stream_ != nullptr);
    return;
  }
  require(is_new || access(name_.c_str(), W_OK) == 0);
  target_ = through_links(name_);
  open_draft();
  if (!is_new) fs::permissions(draft_, old.permissions(), ignored);
}

void OutputFile::open_draft() {
  for (int attempt = 0; stream_ == nullptr; ++attempt) {
    draft_ = target_.parent_path() / fmt::format(".fleetsim-{}-{}.part", getpid(), attempt);
    stream_ = std::fopen(draft_.c_str(), "wx");
    require(stream_ != nullptr || errno == EEXIST);
  }
}

OutputFile::~OutputFile() {
  if (stream_ != stdout && stream_ != stderr) static_cast<void>(std::fclose(stream_));
  if (!draft_.empty()) static_cast<void>(std::remove(draft_.c_str()));
}

void OutputFile::require(bool succeeded) {
  if (succeeded) return;
  const int cause = errno;
  reader_left_ = cause == EPIPE;
  if (reader_left_) return;
  throw InputError(fmt::format("cannot write {}: {}", name_ == "-" ? "to standard output" : name_,
                               std::generic_category().message(cause)),
                   "check the path, its permissions and the free space");
}

void OutputFile::write(std::string_view text) {
  if (!reader_left_) require(std::fwrite(text.data(), 1, text.size(), stream_) == text.size());
}

void OutputFile::flush() {
  if (!reader_left_) require(std::fflush(stream_) == 0);
  // A network disk reports that it is full only now, and a power cut must not leave an empty file.
  if (!draft_.empty()) require(fsync(fileno(stream_)) == 0 || errno == EINVAL);
}

void OutputFile::commit() {
  flush();
  if (draft_.empty()) return;
  require(std::rename(draft_.c_str(), target_.c_str()) == 0);
  draft_.clear();
}

}  // namespace fleetsim
