// Examples to bytes and back.
#include "tfcpp/data/example.h"

#include "core/proto/data.pb.h"
#include "core/text_format.h"

namespace tfcpp::train {
namespace {

void write(const Feature& feature, proto::Feature& message) {
  const auto fill = [](auto* list, const auto& values) { list->mutable_value()->Add(values.begin(), values.end()); };
  if (const auto* values = std::get_if<BytesList>(&feature)) fill(message.mutable_bytes_list(), *values);
  if (const auto* values = std::get_if<FloatList>(&feature)) fill(message.mutable_float_list(), *values);
  if (const auto* values = std::get_if<Int64List>(&feature)) fill(message.mutable_int64_list(), *values);
}

Feature read(const proto::Feature& message) {
  const auto values = [](const auto& list) { return std::vector(list.value().begin(), list.value().end()); };
  if (message.has_bytes_list()) return values(message.bytes_list());
  if (message.has_float_list()) return values(message.float_list());
  return message.has_int64_list() ? Feature(values(message.int64_list())) : Feature();
}

proto::SequenceExample with_context(const Features& features) {
  proto::SequenceExample message;
  for (const auto& [name, feature] : features) write(feature, (*message.mutable_context()->mutable_feature())[name]);
  return message;
}

}  // namespace

std::string Example::SerializeToString() const { return to_bytes(with_context(features), "Example"); }

Example Example::FromString(std::string_view serialized) { return {SequenceExample::FromString(serialized).context}; }

std::string SequenceExample::SerializeToString() const {
  proto::SequenceExample message = with_context(context);
  for (const auto& [name, features] : feature_lists) {
    auto& list = (*message.mutable_feature_lists()->mutable_feature_list())[name];
    for (const Feature& feature : features) write(feature, *list.add_feature());
  }
  return to_bytes(message, "SequenceExample");
}

SequenceExample SequenceExample::FromString(std::string_view serialized) {
  proto::SequenceExample message;
  parse_bytes(serialized, message, "Example");
  SequenceExample example;
  for (const auto& [name, feature] : message.context().feature()) example.context[name] = read(feature);
  for (const auto& [name, list] : message.feature_lists().feature_list())
    std::ranges::transform(list.feature(), std::back_inserter(example.feature_lists[name]), read);
  return example;
}

}  // namespace tfcpp::train
