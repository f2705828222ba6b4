#include "tfcpp/ops/io.h"

#include "ops/arguments.h"
#include "tfcpp/ops/image.h"
#include "tfcpp/ops/strings.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp {
namespace io {
namespace {

template <class RawOptions>
RawOptions jpeg_options(const DecodeJpegOptions& options) {
  return {options.channels,
          options.ratio,
          options.fancy_upscaling,
          options.try_recover_truncated,
          options.acceptable_fraction,
          options.dct_method,
          options.name};
}

}  // namespace

Tensor read_file(const Text& filename, const NameOptions& options) {
  return raw_ops::ReadFile(filename.tensor(), options);
}

void write_file(const Text& filename, const Text& contents, const NameOptions& options) {
  raw_ops::WriteFile(filename.tensor(), contents.tensor(), options);
}

Tensor matching_files(const Text& pattern, const NameOptions& options) {
  return raw_ops::MatchingFiles(pattern.tensor(), options);
}

Tensor decode_image(const Text& contents, const DecodeImageOptions& options) {
  const DType decoded = options.dtype == uint8 || options.dtype == float32 ? options.dtype : uint16;
  const Tensor pixels =
      raw_ops::DecodeImage(contents.tensor(), {options.channels, decoded, options.expand_animations, options.name});
  return image::convert_image_dtype(pixels, options.dtype);
}

Tensor decode_jpeg(const Text& contents, const DecodeJpegOptions& options) {
  return raw_ops::DecodeJpeg(contents.tensor(), jpeg_options<raw_ops::DecodeJpegOptions>(options));
}

Tensor decode_and_crop_jpeg(const Text& contents, const Operand& crop_window, const DecodeJpegOptions& options) {
  return raw_ops::DecodeAndCropJpeg(contents.tensor(), as_int32(crop_window),
                                    jpeg_options<raw_ops::DecodeAndCropJpegOptions>(options));
}

Tensor is_jpeg(const Text& contents, const NameOptions& options) {
  return equal(strings::substr(contents, 0, 3), constant("\xff\xd8\xff"), options);
}

Tensor extract_jpeg_shape(const Text& contents, const JpegShapeOptions& options) {
  return raw_ops::ExtractJpegShape(contents.tensor(), {options.output_type, options.name});
}

Tensor decode_png(const Text& contents, const DecodePngOptions& options) {
  return raw_ops::DecodePng(contents.tensor(), {options.channels, options.dtype, options.name});
}
Tensor decode_bmp(const Text& contents, const DecodeBmpOptions& options) {
  return raw_ops::DecodeBmp(contents.tensor(), {options.channels, options.name});
}
Tensor decode_gif(const Text& contents, const NameOptions& options) {
  return raw_ops::DecodeGif(contents.tensor(), options);
}

Tensor encode_jpeg(const Tensor& image, const EncodeJpegOptions& options) {
  return raw_ops::EncodeJpeg(
      image, {options.format, options.quality, options.progressive, options.optimize_size, options.chroma_downsampling,
              options.density_unit, options.x_density, options.y_density, options.xmp_metadata, options.name});
}

Tensor encode_png(const Tensor& image, const EncodePngOptions& options) {
  return raw_ops::EncodePng(image, {options.compression, options.name});
}

Tensor decode_raw(const Text& input_bytes, DType out_type, const DecodeRawOptions& options) {
  if (!options.fixed_length)
    return raw_ops::DecodeRaw(input_bytes.tensor(), out_type, {options.little_endian, options.name});
  return raw_ops::DecodePaddedRaw(input_bytes.tensor(), as_int32(*options.fixed_length), out_type,
                                  {options.little_endian, options.name});
}

Tensor encode_base64(const Text& input, const EncodeBase64Options& options) {
  return raw_ops::EncodeBase64(input.tensor(), {options.pad, options.name});
}
Tensor decode_base64(const Text& input, const NameOptions& options) {
  return raw_ops::DecodeBase64(input.tensor(), options);
}

Tensor decode_compressed(const Text& bytes, const DecodeCompressedOptions& options) {
  return raw_ops::DecodeCompressed(bytes.tensor(), {options.compression_type, options.name});
}

Tensor serialize_tensor(const Tensor& tensor, const NameOptions& options) {
  return raw_ops::SerializeTensor(tensor, options);
}
Tensor parse_tensor(const Text& serialized, DType out_type, const NameOptions& options) {
  return raw_ops::ParseTensor(serialized.tensor(), out_type, options);
}

}  // namespace io

audio::Wav audio::decode_wav(const Text& contents, const DecodeWavOptions& options) {
  const auto [samples, rate] =
      raw_ops::DecodeWav(contents.tensor(), {options.desired_channels, options.desired_samples, options.name});
  return {samples, rate};
}

Tensor audio::encode_wav(const Tensor& audio, const Operand& sample_rate, const NameOptions& options) {
  return raw_ops::EncodeWav(audio, as_int32(sample_rate), options);
}

}  // namespace tfcpp
