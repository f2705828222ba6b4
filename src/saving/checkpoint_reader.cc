#include "tfcpp/saving/checkpoint_reader.h"

#include <cerrno>
#include <fstream>

#include "core/proto/checkpoint.pb.h"
#include "core/proto_convert.h"
#include "saving/byte_reader.h"
#include "saving/checkpoint_files.h"
#include "saving/slices.h"
#include "saving/table.h"
#include "tfcpp/core/file.h"
#include "tfcpp/saving/checkpoint_state.h"

namespace tfcpp::train {
namespace {

using detail::explaining;
using saving::ByteReader;
using saving::check_crc;

template <class Message>
Message parse(const std::string& bytes) {
  Message message;
  if (!message.ParseFromString(bytes)) throw DataLossError("it is corrupt: an entry cannot be parsed");
  return message;
}

TensorSpec spec_of(const proto::BundleEntry& entry) { return {from_proto(entry.shape()), from_proto(entry.dtype())}; }

using Files = std::map<std::string, std::span<const std::byte>>;

std::string_view file_among(const Files& files, const std::string& path) {
  const auto found = files.find(path);
  if (found == files.end()) throw NotFoundError("it is not among the files");
  return {reinterpret_cast<const char*>(found->second.data()), found->second.size()};
}

/// The memory that an entry's tensor will have, if a file of `size` bytes holds the entry.
Buffer room_for(const proto::BundleEntry& entry, std::uint64_t size) {
  if (entry.offset() > size || entry.size() > size - entry.offset())
    throw DataLossError("it is cut short: it has ", size, " bytes, and the tensor ends at ",
                        entry.offset() + entry.size());
  return Buffer::allocate(entry.size());
}

Buffer read_bytes(const std::string& path, const proto::BundleEntry& entry) {
  std::ifstream file;
  file.rdbuf()->pubsetbuf(nullptr, 0);  // So that the bytes go straight to the tensor.
  file.open(path, std::ios::binary | std::ios::ate);
  if (!file) detail::throw_errno(errno);
  Buffer bytes = room_for(entry, file.tellg());
  if (!file.seekg(entry.offset()).read(static_cast<char*>(bytes.data()), entry.size())) detail::throw_errno(errno);
  return bytes;
}

Buffer copy_bytes(std::string_view file, const proto::BundleEntry& entry) {
  Buffer bytes = room_for(entry, file.size());
  file.copy(static_cast<char*>(bytes.data()), entry.size(), entry.offset());
  return bytes;
}

/// The lengths come first, then their checksum, then the strings.
Tensor decode_strings(std::string_view bytes, const Shape& shape, std::uint32_t stored_crc) {
  ByteReader reader(bytes);
  std::vector<std::uint64_t> lengths;
  absl::crc32c_t crc{0};
  while (std::ssize(lengths) < shape.num_elements()) {
    crc = saving::extend_with_length(crc, lengths.emplace_back(reader.varint()));
  }
  check_crc(absl::ExtendCrc32c(crc, reader.rest()), stored_crc);
  reader.little_endian(4);
  Tensor tensor = Tensor::uninitialized(string, shape);
  std::ranges::transform(lengths, tensor.mutable_values<std::string>().begin(),
                         [&](std::uint64_t length) { return reader.take(length); });
  return tensor;
}

Tensor decode_tensor(const Buffer& buffer, const proto::BundleEntry& entry) {
  const TensorSpec spec = spec_of(entry);
  const std::string_view bytes(static_cast<const char*>(buffer.data()), entry.size());
  if (spec.dtype == string) return decode_strings(bytes, spec.shape, entry.crc32c());
  if (!is_plain(spec.dtype)) throw UnimplementedError("only an op can read a tensor of dtype ", spec.dtype);
  if (std::cmp_not_equal(bytes.size() / size_of(spec.dtype), spec.shape.num_elements()))
    throw DataLossError("it is corrupt: ", bytes.size(), " bytes are not a tensor of ", spec);
  check_crc(compute_crc(bytes), entry.crc32c());
  return {spec.dtype, spec.shape, buffer};
}

}  // namespace

class CheckpointReader::Bundle {
 public:
  Bundle(std::string prefix, std::optional<Files> files) : prefix_(std::move(prefix)), files_(std::move(files)) {
    const std::string path = prefix_ + ".index";
    const std::string index = files_ ? "" : detail::read_file(path);
    explaining("Cannot read", path,
               [&] { add_entries(saving::parse_table(files_ ? file_among(*files_, path) : index)); });
  }

  const std::map<std::string, proto::BundleEntry>& tensors() const { return tensors_; }

  const proto::BundleEntry& entry(const std::string& name) const {
    const auto found = tensors_.find(name);
    if (found != tensors_.end()) return found->second;
    throw NotFoundError("The checkpoint '", prefix_, "' has no tensor '", name,
                        "'. get_variable_to_shape_map lists the ", tensors_.size(), " that it has");
  }

  Tensor read(const std::string& name) const {
    const proto::BundleEntry& found = entry(name);
    return explaining("Cannot load", name,
                      [&] { return found.slices().empty() ? read_whole(found) : join_slices(name, found); });
  }

 private:
  void add_entries(saving::Table table) {
    const auto header = parse<proto::BundleHeader>(table[""]);
    table.erase("");
    if (header.num_shards() < 1) throw DataLossError("it is corrupt: it has no header");
    if (header.big_endian()) throw UnimplementedError("it was written by a big-endian machine");
    if (header.version().min_consumer() > 1)
      throw UnimplementedError("it needs a reader of format version ", header.version().min_consumer(),
                               ", and this is 1");
    shards_ = header.num_shards();
    for (const auto& [key, value] : table)
      (saving::is_slice_key(key) ? slices_ : tensors_).emplace(key, parse<proto::BundleEntry>(value));
  }

  Tensor read_whole(const proto::BundleEntry& stored) const {
    const std::string path = saving::data_path(prefix_, stored.shard_id(), shards_);
    return explaining("cannot read", path, [&] {
      return decode_tensor(files_ ? copy_bytes(file_among(*files_, path), stored) : read_bytes(path, stored), stored);
    });
  }

  Tensor join_slices(const std::string& name, const proto::BundleEntry& stored) const {
    const TensorSpec spec = spec_of(stored);
    Tensor whole = Tensor::uninitialized(spec.dtype, spec.shape);
    std::int64_t covered = 0;
    for (const proto::TensorSlice& slice : stored.slices()) {
      const auto found = slices_.find(saving::slice_key(name, slice));
      if (found == slices_.end()) throw DataLossError("'", prefix_, ".index' lacks a slice that it lists");
      const Tensor part = read_whole(found->second);
      saving::place_slice(part, slice, whole);
      covered += part.size();
    }
    if (covered != whole.size())
      throw DataLossError("the slices in '", prefix_, "' hold ", covered, " of its ", whole.size(), " elements");
    return whole;
  }

  std::string prefix_;
  std::optional<Files> files_;  // Unset for files on disk.
  int shards_ = 0;
  std::map<std::string, proto::BundleEntry> tensors_;
  std::map<std::string, proto::BundleEntry> slices_;
};

CheckpointReader::CheckpointReader(const std::string& prefix)
    : bundle_(std::make_shared<Bundle>(prefix, std::nullopt)) {}
CheckpointReader::CheckpointReader(const std::string& prefix, const Files& files)
    : bundle_(std::make_shared<Bundle>(prefix, files)) {}

bool CheckpointReader::has_tensor(const std::string& name) const { return bundle_->tensors().contains(name); }
Tensor CheckpointReader::get_tensor(const std::string& name) const { return bundle_->read(name); }
TensorSpec CheckpointReader::get_spec(const std::string& name) const { return spec_of(bundle_->entry(name)); }

std::map<std::string, Shape> CheckpointReader::get_variable_to_shape_map() const {
  std::map<std::string, Shape> shapes;
  for (const auto& [name, entry] : bundle_->tensors()) shapes.emplace(name, spec_of(entry).shape);
  return shapes;
}

std::map<std::string, DType> CheckpointReader::get_variable_to_dtype_map() const {
  std::map<std::string, DType> dtypes;
  for (const auto& [name, entry] : bundle_->tensors()) dtypes.emplace(name, spec_of(entry).dtype);
  return dtypes;
}

CheckpointReader load_checkpoint(const std::string& folder_or_prefix) {
  if (checkpoint_exists(folder_or_prefix)) return CheckpointReader(folder_or_prefix);
  if (const auto latest = latest_checkpoint(folder_or_prefix)) return CheckpointReader(*latest);
  throw NotFoundError("'", folder_or_prefix,
                      "' is neither a checkpoint's prefix nor a folder with a latest checkpoint");
}

}  // namespace tfcpp::train
