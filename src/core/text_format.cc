#include "core/text_format.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>

#include "tfcpp/core/error.h"

namespace tfcpp {
namespace {

namespace pb = google::protobuf;

constexpr int kMaxNesting = 100;

struct FirstError : pb::io::ErrorCollector {
  void RecordError(int line, int column, absl::string_view message) override {
    if (text.empty()) text = detail::concat("line ", line + 1, ", column ", column + 1, ": ", message);
  }
  std::string text;
};

}  // namespace

std::string to_bytes(const pb::Message& message, std::string_view what) {
  if (message.ByteSizeLong() > INT32_MAX)
    throw ResourceExhaustedError("A ", what, " is limited to 2 GB, and this one has ", message.ByteSizeLong(),
                                 " bytes");
  std::string bytes;
  {
    pb::io::StringOutputStream stream(&bytes);
    pb::io::CodedOutputStream coded(&stream);
    coded.SetSerializationDeterministic(true);
    message.SerializeWithCachedSizes(&coded);
  }
  return bytes;
}

void parse_bytes(std::string_view bytes, pb::Message& message, std::string_view what) {
  if (!message.ParseFromString(bytes)) throw DataLossError("The ", bytes.size(), " bytes are not a whole ", what);
}

std::string to_text(const pb::Message& message) {
  pb::TextFormat::Printer printer;
  printer.SetHideUnknownFields(true);
  std::string text;
  printer.PrintToString(message, &text);
  return text;
}

void parse_text(std::string_view text, pb::Message& message, std::string_view what) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);  // As Windows editors save it.
  FirstError error;
  pb::TextFormat::Parser parser;
  parser.AllowUnknownField(true);
  parser.SetRecursionLimit(kMaxNesting);
  parser.RecordErrorsTo(&error);
  if (!parser.ParseFromString(text, &message)) throw DataLossError("The text is not a ", what, ": ", error.text);
}

}  // namespace tfcpp
