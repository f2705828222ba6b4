#include "saving/bundle_writer.h"

#include <set>

#include "core/checksum.h"
#include "core/proto/checkpoint.pb.h"
#include "core/proto_convert.h"
#include "saving/byte_reader.h"
#include "saving/checkpoint_files.h"
#include "saving/table_writer.h"
#include "tfcpp/core/file.h"

namespace tfcpp::saving {
namespace {

namespace fs = std::filesystem;

struct Written {
  std::size_t size;
  absl::crc32c_t crc;
};

/// The lengths come first, then their checksum, then the strings.
Written append_strings(const detail::Replacement& file, const Tensor& tensor) {
  std::string bytes;
  absl::crc32c_t crc{0};
  for (const std::string& text : tensor.values<std::string>()) {
    append_varint(bytes, text.size());
    crc = extend_with_length(crc, text.size());
  }
  const std::size_t end_of_lengths = bytes.size();
  append_little_endian(bytes, masked_crc(crc));
  for (const std::string& text : tensor.values<std::string>()) bytes += text;
  file.append(bytes);
  return {bytes.size(), absl::ExtendCrc32c(crc, std::string_view(bytes).substr(end_of_lengths))};
}

Written append_plain(const detail::Replacement& file, const Tensor& tensor) {
  const std::string_view bytes(reinterpret_cast<const char*>(tensor.bytes().data()), tensor.bytes().size());
  file.append(bytes);
  return {bytes.size(), compute_crc(bytes)};
}

/// New data goes under a name that is not in use, so `Replacement` cannot see that the data it succeeds was private.
void inherit_mode(const detail::Replacement& file, const std::string& prefix) {
  const std::vector<fs::path> earlier = data_files(prefix);
  if (earlier.empty()) return;
  std::error_code error;  // Some file systems have no modes.
  const fs::perms mode = fs::status(earlier.front(), error).permissions() & fs::perms::all;
  if (!error) fs::permissions(file.path(), mode | fs::perms::owner_read | fs::perms::owner_write, error);
}

/// Returns the index's entries.
Table write_data(const std::string& prefix, int count, const std::map<std::string, Tensor>& tensors) {
  const detail::Replacement file(data_path(prefix, 0, count));
  inherit_mode(file, prefix);
  Table entries;
  std::uint64_t offset = 0;
  for (const auto& [key, tensor] : tensors) {
    if (tensor.dtype() != string && !is_plain(tensor.dtype()))
      throw UnimplementedError("Cannot save '", key, "': expected numbers, bools or strings, got ", tensor.dtype());
    const auto [size, crc] = tensor.dtype() == string ? append_strings(file, tensor) : append_plain(file, tensor);
    proto::BundleEntry entry;
    entry.set_dtype(to_proto(tensor.dtype()));
    *entry.mutable_shape() = to_proto(tensor.shape());
    entry.set_offset(std::exchange(offset, offset + size));
    entry.set_size(size);
    entry.set_crc32c(masked_crc(crc));
    entries.emplace(key, entry.SerializeAsString());
  }
  file.commit();
  return entries;
}

void write_index(const std::string& prefix, Table& entries, int shards) {
  proto::BundleHeader header;
  header.set_num_shards(shards);
  header.mutable_version()->set_producer(1);
  entries[""] = header.SerializeAsString();
  detail::replace_file(prefix + ".index", format_table(entries));
}

/// A count of shards, from `least`, under which `prefix` has no data yet.
int unused_count(const std::string& prefix, int least) {
  std::error_code error;
  while (fs::exists(data_path(prefix, 0, least), error)) ++least;
  return least;
}

// Two files cannot be replaced at once. But the index says what the data files are called, by its count of shards, so
// the `files` new ones first go under a count that is not in use, and replacing the index switches to them.
void switch_to(const std::string& prefix, Table& entries, int files, int count) {
  std::error_code error;
  std::set<fs::path> names;
  for (int i = 0; i < files; ++i) names.insert(fs::path(data_path(prefix, i, count)).filename());
  const auto remove_new_data = [&] {
    for (int i = 0; i < files; ++i) fs::remove(data_path(prefix, i, count), error);
  };
  try {
    write_index(prefix, entries, count);
  } catch (const Error&) {
    remove_new_data();
    throw;
  }
  for (const fs::path& file : data_files(prefix)) {
    if (!names.contains(file.filename())) fs::remove(file, error);
  }
  if (count == files) return;

  // The checkpoint is complete. This only gives its data the usual names.
  for (int i = 0; i < files; ++i) {
    fs::create_hard_link(data_path(prefix, i, count), data_path(prefix, i, files), error);
    if (error) return;
  }
  write_index(prefix, entries, files);
  remove_new_data();
}

}  // namespace

void write_bundle(const std::string& prefix, const std::map<std::string, Tensor>& tensors) {
  detail::make_folder_for(prefix);
  const int count = unused_count(prefix, 1);
  Table entries = write_data(prefix, count, tensors);
  switch_to(prefix, entries, 1, count);
}

void move_bundle(const std::string& from, const std::string& to) {
  Table entries = parse_table(detail::read_file(from + ".index"));
  const auto files = static_cast<int>(data_files(from).size());
  const int count = unused_count(to, files);
  for (int i = 0; i < files; ++i) {
    const detail::Replacement file(data_path(to, i, count));
    std::error_code error;
    fs::rename(data_path(from, i, files), file.path(), error);
    if (error) detail::throw_errno(error.value(), "Cannot move '" + data_path(from, i, files) + "'");
    inherit_mode(file, to);
    file.commit();
  }
  switch_to(to, entries, files, count);
}

}  // namespace tfcpp::saving
