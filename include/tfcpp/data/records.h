#pragma once

#include "tfcpp/core/options.h"
#include "tfcpp/data/dataset.h"

/// Files of records: lines of text, TFRecord, and blocks of one length.
namespace tfcpp {

struct CompressionSet {
  enum Value : std::uint8_t { none, zlib, gzip };
  static constexpr std::array<std::string_view, 3> names{"", "ZLIB", "GZIP"};
  static constexpr std::string_view what = "compression_type";
};
using Compression = Choice<CompressionSet>;

namespace data {

struct ReaderOptions {
  Compression compression_type = Compression::none;
  /// The bytes to read at a time.
  std::int64_t buffer_size = 256 << 10;
  /// How many files are read at once, a record from each in turn, or `AUTOTUNE`.
  std::optional<std::int64_t> num_parallel_reads{};
};

/// A string for each line, without its end.
DatasetOf<> TextLineDataset(const Filenames& filenames, const ReaderOptions& options = {});
DatasetOf<> TextLineDataset(const Dataset& filenames, const ReaderOptions& options = {});

/// A string for each record.
DatasetOf<> TFRecordDataset(const Filenames& filenames, const ReaderOptions& options = {});
DatasetOf<> TFRecordDataset(const Dataset& filenames, const ReaderOptions& options = {});

struct FixedLengthRecordOptions {
  std::int64_t header_bytes = 0;
  std::int64_t footer_bytes = 0;
  std::int64_t buffer_size = ReaderOptions().buffer_size;
  Compression compression_type = Compression::none;
  std::optional<std::int64_t> num_parallel_reads{};
};
DatasetOf<> FixedLengthRecordDataset(const Filenames& filenames, std::int64_t record_bytes,
                                     const FixedLengthRecordOptions& options = {});

}  // namespace data

namespace io {

struct TFRecordOptions {
  Compression compression_type = Compression::none;
  /// From 0 to 9, or -1 for zlib's default.
  int compression_level = -1;
};

/// Writes a TFRecord file, which appears whole when the writer is closed. Use it from one thread at a time.
class TFRecordWriter {
 public:
  explicit TFRecordWriter(const std::string& path, const TFRecordOptions& options = {});
  TFRecordWriter(TFRecordWriter&&) noexcept;
  /// Closes it, and throws if that fails. If an exception is passing, it leaves the path as it was instead.
  ~TFRecordWriter() noexcept(false);

  void write(std::string_view record);
  void close();

 private:
  class File;
  std::unique_ptr<File> file_;
  int exceptions_ = std::uncaught_exceptions();
};

}  // namespace io
}  // namespace tfcpp
