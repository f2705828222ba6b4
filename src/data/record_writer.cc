#define ZLIB_CONST
#include <zlib.h>

#include "core/record_framing.h"
#include "tfcpp/core/file.h"
#include "tfcpp/data/records.h"

namespace tfcpp::io {
namespace {

constexpr std::size_t kBlockBytes = 256 << 10;

}  // namespace

class TFRecordWriter::File {
 public:
  File(const std::string& path, const TFRecordOptions& options)
      : replacement_(path), compressed_(options.compression_type != Compression::none) {
    constexpr int kGzipWrapper = 16;
    constexpr int kMemoryLevel = 8;
    const int bits = MAX_WBITS + (options.compression_type == Compression::gzip ? kGzipWrapper : 0);
    if (deflateInit2(&stream_, options.compression_level, Z_DEFLATED, bits, kMemoryLevel, Z_DEFAULT_STRATEGY) != Z_OK)
      throw InvalidArgumentError("Expected compression_level to be from -1 to 9, got ", options.compression_level);
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { deflateEnd(&stream_); }

  void append(std::string_view bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += kBlockBytes) {
      pending_ += bytes.substr(at, kBlockBytes);
      if (pending_.size() >= kBlockBytes) drain(Z_NO_FLUSH);
    }
  }

  void commit() {
    drain(Z_FINISH);
    replacement_.commit();
  }

 private:
  void drain(int flush) {
    const std::string block = std::exchange(pending_, {});
    if (!compressed_) {
      replacement_.append(block);
      return;
    }
    std::string packed(kBlockBytes, '\0');
    stream_.next_in = reinterpret_cast<const Bytef*>(block.data());
    stream_.avail_in = block.size();
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(packed.data());
      stream_.avail_out = packed.size();
      deflate(&stream_, flush);
      replacement_.append({packed.data(), packed.size() - stream_.avail_out});
    } while (stream_.avail_out == 0);
  }

  detail::Replacement replacement_;
  bool compressed_;
  z_stream stream_{};
  std::string pending_;
};

TFRecordWriter::TFRecordWriter(const std::string& path, const TFRecordOptions& options)
    : file_(std::make_unique<File>(path, options)) {}

TFRecordWriter::TFRecordWriter(TFRecordWriter&&) noexcept = default;

TFRecordWriter::~TFRecordWriter() noexcept(false) {
  if (std::uncaught_exceptions() == exceptions_) close();
}

void TFRecordWriter::write(std::string_view record) {
  // A write that fails leaves the writer closed, so that a file with half a record never takes the path.
  std::unique_ptr<File> file = std::move(file_);
  if (!file) throw FailedPreconditionError("The TFRecordWriter is closed");
  frame_record(record, [&](std::string_view piece) { file->append(piece); });
  file_ = std::move(file);
}

void TFRecordWriter::close() {
  if (const std::unique_ptr<File> file = std::move(file_)) file->commit();
}

}  // namespace tfcpp::io
