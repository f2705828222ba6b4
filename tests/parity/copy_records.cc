// copy_records FROM TO COMPRESSION: decodes each Example of a TFRecord file, and writes it again with its position.
#include <iostream>

#include "tfcpp/data/example.h"
#include "tfcpp/data/records.h"

namespace tf = tfcpp;

int main(int /*argc*/, char** argv) try {
  tf::io::TFRecordWriter writer(argv[2], {.compression_type = argv[3]});
  for (const auto& [position, record] : tf::data::TFRecordDataset(argv[1], {.compression_type = argv[3]}).enumerate()) {
    auto example = tf::train::Example::FromString(record.item<std::string>());
    example.features["position"] = position.to_vector<std::int64_t>();
    writer.write(example.SerializeToString());
  }
  writer.close();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
