#include "sim/import/translator.h"

#include "sim/base/check.h"
#include "sim/providers/aws/parts.h"

namespace fleetsim::aws {
namespace {
using namespace import;
class UnwrittenTranslator final : public Translator {
 public:
  const ImportTerms& terms() const override {
    static const ImportTerms it{.vendor = "AWS",
                                .cli = "aws",
                                .cli_example = "aws autoscaling describe-auto-scaling-groups"};
    return it;
  }
  const ResourceSchema& schema() const override {
    static const ResourceSchema it{.package = "aws"};
    return it;
  }
  std::optional<FileRefusal> refusal_of(const FileOutline&) const override { return {}; }
  bool is_response(const FileOutline&) const override { return false; }
  void read_response(const std::string&, const input::Node&, ResponseCollector&) const override {
    report_bug("not written yet");
  }
  void apply_sent_values(Resource&) const override { report_bug("not written yet"); }
  std::string group_id_of(const Translation&, const Resource&) const override {
    report_bug("not written yet");
  }
  void translate(Translation&) const override { report_bug("not written yet"); }
};
}
const Translator& translator() {
  static const UnwrittenTranslator it;
  return it;
}

}  // namespace fleetsim::aws
