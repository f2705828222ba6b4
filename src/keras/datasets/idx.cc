#include <zlib.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <memory>
#include <system_error>

#include "tfcpp/core/file.h"
#include "tfcpp/core/unpacking.h"
#include "tfcpp/keras/datasets.h"

namespace tfcpp::keras::datasets {
namespace {

constexpr std::uint8_t kUnsignedBytes = 0x08;
/// Deflate cannot shrink data by more than this.
constexpr double kLargestCompression = 1032;

/// A file that is read through gzip if it is compressed.
class Input {
 public:
  explicit Input(const std::string& path) : path_(path), file_(gzopen(path.c_str(), "rbe"), gzclose) {
    if (!file_) detail::throw_errno(errno, "Cannot read '" + path + "'");
  }

  void read(std::span<std::byte> bytes, const char* what) {
    const std::size_t got = read_some(bytes);
    if (got != bytes.size())
      throw damaged(detail::concat("expected ", bytes.size(), " bytes of ", what, ", got ", got));
  }

  std::array<std::uint8_t, 4> read_word() {
    std::array<std::uint8_t, 4> word{};
    read(std::as_writable_bytes(std::span(word)), "header");
    return word;
  }

  /// Reading past the end is also what makes zlib verify its checksum.
  void expect_end() {
    std::array<std::byte, 1> extra{};
    if (read_some(extra) != 0) throw damaged("it has more data than its header says");
  }

  DataLossError damaged(const std::string& reason) const {
    return DataLossError("'", path_, "' is truncated or damaged: ", reason, ". Replace it with a fresh copy");
  }

 private:
  std::size_t read_some(std::span<std::byte> bytes) {
    const std::size_t got = gzfread(bytes.data(), 1, bytes.size(), file_.get());
    int code = Z_OK;
    const char* message = gzerror(file_.get(), &code);
    if (code != Z_OK) throw damaged(message);
    return got;
  }

  std::string path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
};

}  // namespace

Tensor read_idx(const std::string& path) {
  Input input(path);
  const auto [zero_0, zero_1, type, rank] = input.read_word();
  if (zero_0 != 0 || zero_1 != 0 || type != kUnsignedBytes) {
    throw InvalidArgumentError("Expected '", path, "' to be an IDX file of bytes, which starts 0 0 8, but it starts ",
                               +zero_0, " ", +zero_1, " ", +type);
  }
  std::vector<std::int64_t> dims(rank);
  double elements = 1;
  for (std::int64_t& dim : dims) {
    for (const std::uint8_t byte : input.read_word()) dim = (dim * 256) + byte;
    elements *= static_cast<double>(dim);
  }
  std::error_code unknown_size;
  const auto packed = static_cast<double>(std::filesystem::file_size(path, unknown_size));
  if (elements > kLargestCompression * packed)
    throw input.damaged("it is too short for the sizes in its header, " + detail::join(dims));

  detail::explaining("Cannot read", path, [&] { detail::check_unpacked_size(elements, packed); });

  Tensor array = Tensor::uninitialized(uint8, dims);
  input.read(array.mutable_bytes(), "data");
  input.expect_end();
  return array;
}

}  // namespace tfcpp::keras::datasets
