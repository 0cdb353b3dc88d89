#include "sim/import/kubernetes/files/recognition.h"

#include <filesystem>

namespace fleetsim::import::kubernetes {

bool has_yaml_name(std::string_view path) {
  const std::string extension = input::fold(std::filesystem::path(path).extension().string());
  return extension == "yaml" || extension == "yml";
}

bool is_manifest(const FileOutline& file) {
  return file.has_line({"apiVersion:"}) || (file.has_key({"apiVersion"}) && file.has_key({"kind"}));
}

bool may_be_manifest(const FileOutline& file) {
  // The outline finds an empty key where YAML in flow style has one without quotes.
  if (file.is_blank() || (!file.keys().empty() && !file.keys().front().empty())) return false;
  const bool may_be_empty_json = file.holds("{") && !file.holds(":");
  return (has_yaml_name(file.name()) && file.keys().empty() && !may_be_empty_json) ||
         file.has_line({"kind:"}) || (file.holds("apiVersion") && file.holds("kind"));
}

}  // namespace fleetsim::import::kubernetes
