#include "tfcpp/data/records.h"

#include "data/dataset_op.h"
#include "tfcpp/ops/array.h"

namespace tfcpp::data {
namespace {

using Reader = std::function<DatasetOf<>(const Tensor& filenames)>;

/// `arguments` are those that follow the names.
Reader reader(const char* op, const std::vector<Tensor>& arguments) {
  return [=](const Tensor& filenames) {
    std::vector<std::vector<Tensor>> inputs{{filenames}};
    for (const Tensor& argument : arguments) inputs.push_back({argument});
    return make_dataset(op, inputs, TensorSpec{{}, string}).as<Tensor>();
  };
}

Reader reader(const char* op, const ReaderOptions& options) {
  return reader(op, {constant(options.compression_type.name()), constant(options.buffer_size)});
}

DatasetOf<> read_each(const Dataset& filenames, const Reader& read, std::optional<std::int64_t> at_once) {
  const ElementSpec& spec = filenames.element_spec();
  if (spec.kind != Kind::tensor || spec.dtype != string || spec.shape.rank() > 0)
    throw InvalidArgumentError("Expected a dataset of file names, got one of ", spec);
  const DatasetOf<> names = filenames.as<Tensor>();
  return at_once ? names.interleave(read, {.cycle_length = *at_once, .num_parallel_calls = at_once})
                 : names.flat_map(read);
}

DatasetOf<> read_each(const Filenames& filenames, const Reader& read, std::optional<std::int64_t> at_once) {
  return at_once ? read_each(Dataset::from_tensor_slices(filenames.tensor()), read, at_once) : read(filenames.tensor());
}

}  // namespace

DatasetOf<> TextLineDataset(const Filenames& filenames, const ReaderOptions& options) {
  return read_each(filenames, reader("TextLineDataset", options), options.num_parallel_reads);
}

DatasetOf<> TextLineDataset(const Dataset& filenames, const ReaderOptions& options) {
  return read_each(filenames, reader("TextLineDataset", options), options.num_parallel_reads);
}

DatasetOf<> TFRecordDataset(const Filenames& filenames, const ReaderOptions& options) {
  return read_each(filenames, reader("TFRecordDataset", options), options.num_parallel_reads);
}

DatasetOf<> TFRecordDataset(const Dataset& filenames, const ReaderOptions& options) {
  return read_each(filenames, reader("TFRecordDataset", options), options.num_parallel_reads);
}

DatasetOf<> FixedLengthRecordDataset(const Filenames& filenames, std::int64_t record_bytes,
                                     const FixedLengthRecordOptions& options) {
  const Reader read = reader("FixedLengthRecordDatasetV2",
                             {constant(options.header_bytes), constant(record_bytes), constant(options.footer_bytes),
                              constant(options.buffer_size), constant(options.compression_type.name())});
  return read_each(filenames, read, options.num_parallel_reads);
}

}  // namespace tfcpp::data
