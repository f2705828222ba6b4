#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tfcpp/core/operand.h"
#include "tfcpp/core/options.h"
#include "tfcpp/ops/text.h"

namespace tfcpp::io {

/// A file's bytes, as a scalar string.
Tensor read_file(const Text& filename, const NameOptions& options = {});
/// Writes a scalar string, and makes the folders that it needs.
void write_file(const Text& filename, const Text& contents, const NameOptions& options = {});
/// The paths that match one glob pattern or several, sorted.
Tensor matching_files(const Text& pattern, const NameOptions& options = {});

// An image is height, width, channels. With `channels` 0 it has as many as its file.

struct DecodeImageOptions {
  int channels = 0;
  /// Values are scaled to its range, which is 0 to 1 for floats.
  DType dtype = uint8;
  /// Whether a GIF has an axis of frames. Without it, the result's rank is known while tracing.
  bool expand_animations = true;
  std::string name{};
};
/// JPEG, PNG, GIF or BMP.
Tensor decode_image(const Text& contents, const DecodeImageOptions& options = {});

struct DecodeJpegOptions {
  int channels = 0;
  /// Shrinks by 1, 2, 4 or 8.
  int ratio = 1;
  bool fancy_upscaling = true;
  bool try_recover_truncated = false;
  float acceptable_fraction = 1;
  /// "INTEGER_FAST", "INTEGER_ACCURATE", or empty for the default.
  std::string dct_method{};
  std::string name{};
};
Tensor decode_jpeg(const Text& contents, const DecodeJpegOptions& options = {});
/// `crop_window` is y, x, height, width.
Tensor decode_and_crop_jpeg(const Text& contents, const Operand& crop_window, const DecodeJpegOptions& options = {});
Tensor is_jpeg(const Text& contents, const NameOptions& options = {});

struct JpegShapeOptions {
  DType output_type = int32;
  std::string name{};
};
Tensor extract_jpeg_shape(const Text& contents, const JpegShapeOptions& options = {});

struct DecodePngOptions {
  int channels = 0;
  DType dtype = uint8;
  std::string name{};
};
Tensor decode_png(const Text& contents, const DecodePngOptions& options = {});

struct DecodeBmpOptions {
  int channels = 0;
  std::string name{};
};
Tensor decode_bmp(const Text& contents, const DecodeBmpOptions& options = {});
/// Frames, height, width, and three channels.
Tensor decode_gif(const Text& contents, const NameOptions& options = {});

struct EncodeJpegOptions {
  /// "grayscale", "rgb", or empty to follow the channels.
  std::string format{};
  int quality = 95;
  bool progressive = false;
  bool optimize_size = false;
  bool chroma_downsampling = true;
  std::string density_unit = "in";
  int x_density = 300;
  int y_density = 300;
  std::string xmp_metadata{};
  std::string name{};
};
Tensor encode_jpeg(const Tensor& image, const EncodeJpegOptions& options = {});

struct EncodePngOptions {
  /// From 0 to 9, or -1 for zlib's default.
  int compression = -1;
  std::string name{};
};
/// `image` is uint8 or uint16, with 1 to 4 channels.
Tensor encode_png(const Tensor& image, const EncodePngOptions& options = {});

struct DecodeRawOptions {
  bool little_endian = true;
  /// The bytes that each string is cut or padded to.
  std::optional<std::int64_t> fixed_length{};
  std::string name{};
};
/// Each string's bytes as numbers, along a new last axis.
Tensor decode_raw(const Text& input_bytes, DType out_type, const DecodeRawOptions& options = {});

struct EncodeBase64Options {
  bool pad = false;
  std::string name{};
};
// The alphabet is the one for URLs, with - and _.
Tensor encode_base64(const Text& input, const EncodeBase64Options& options = {});
Tensor decode_base64(const Text& input, const NameOptions& options = {});

struct DecodeCompressedOptions {
  /// "ZLIB", "GZIP", or empty for none.
  std::string compression_type{};
  std::string name{};
};
Tensor decode_compressed(const Text& bytes, const DecodeCompressedOptions& options = {});

/// A `TensorProto`, as a scalar string.
Tensor serialize_tensor(const Tensor& tensor, const NameOptions& options = {});
Tensor parse_tensor(const Text& serialized, DType out_type, const NameOptions& options = {});

}  // namespace tfcpp::io

namespace tfcpp::audio {

struct DecodeWavOptions {
  int desired_channels = -1;
  int desired_samples = -1;
  std::string name{};
};
struct Wav {
  /// Samples by channels, from -1 to 1.
  Tensor audio;
  Tensor sample_rate;
};
// The files are 16-bit PCM.
Wav decode_wav(const Text& contents, const DecodeWavOptions& options = {});
Tensor encode_wav(const Tensor& audio, const Operand& sample_rate, const NameOptions& options = {});

}  // namespace tfcpp::audio
