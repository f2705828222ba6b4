#include "tfcpp/ops/io.h"

#include "support/cases.h"
#include "tfcpp/ops/gfile.h"
#include "tfcpp/ops/image.h"
#include "tfcpp/raw_ops.h"

namespace cases {
namespace {

INPUT(bmp);
INPUT(gif);
INPUT(zipped);

std::string make_tree() {
  tf::io::gfile::makedirs("top/b/c");
  tf::io::gfile::mkdir("top/a");
  tf::io::write_file("top/b/x.txt", "text");
  tf::io::gfile::copy("top/b/x.txt", "top/y.txt", {true});
  tf::io::gfile::copy("top/b/x.txt", "top/old.txt", {true});
  tf::io::gfile::rename("top/old.txt", "top/.z.txt", {true});
  return "top";
}

auto listing(const std::string& top) {
  std::vector<std::tuple<std::string, std::vector<std::string>, std::vector<std::string>>> rows;
  for (const auto& [path, subdirs, files] : tf::io::gfile::walk(top)) rows.emplace_back(path, subdirs, files);
  return rows;
}

}  // namespace

const std::vector<Case> table{
    CASE("(tf.io.write_file(string_scalar, strings[1, 1]), tf.io.read_file(string_scalar))[1]",
         (tf::io::write_file(string_scalar, strings(1, 1)), tf::io::read_file(string_scalar))),
    CASE("tf.io.read_file('absent')", tf::io::read_file("absent")).refused(),
    CASE("(tf.raw_ops.SaveV2(prefix='saved', tensor_names=['a'], shape_and_slices=[''], tensors=[mat]), "
         "tf.raw_ops.RestoreV2(prefix='saved', tensor_names=['a'], shape_and_slices=[''], dtypes=[tf.float32]))[1]",
         (tf::raw_ops::SaveV2(tf::constant("saved"), tf::constant({"a"}), tf::constant({""}), {mat}),
          tf::raw_ops::RestoreV2(tf::constant("saved"), tf::constant({"a"}), tf::constant({""}), {tf::float32}))),

    CASE("tf.io.encode_png(byte_images, 9)", tf::io::encode_png(byte_images, {9})),
    CASE("tf.io.encode_jpeg(byte_images[0], quality=50, progressive=True)",
         tf::io::encode_jpeg(byte_images[0], {.quality = 50, .progressive = true})),
    CASE("tf.io.decode_png(tf.io.encode_png(byte_images[0]), 4, tf.uint16)",
         tf::io::decode_png(tf::io::encode_png(byte_images[0]), {4, tf::uint16})),
    CASE("tf.io.decode_jpeg(tf.io.encode_jpeg(byte_images[0]), 1, 2)",
         tf::io::decode_jpeg(tf::io::encode_jpeg(byte_images[0]), {1, 2})),
    CASE("tf.io.decode_and_crop_jpeg(tf.io.encode_jpeg(byte_images[0]), [1, 2, 3, 4])",
         tf::io::decode_and_crop_jpeg(tf::io::encode_jpeg(byte_images[0]), {1, 2, 3, 4})),
    CASE("tf.io.extract_jpeg_shape(tf.io.encode_jpeg(byte_images[0]))",
         tf::io::extract_jpeg_shape(tf::io::encode_jpeg(byte_images[0]))),
    CASE("tf.io.is_jpeg(tf.io.encode_jpeg(byte_images[0])), tf.io.is_jpeg('')",
         std::pair(tf::io::is_jpeg(tf::io::encode_jpeg(byte_images[0])), tf::io::is_jpeg(""))),
    CASE("tf.io.decode_bmp(bmp)", tf::io::decode_bmp(bmp)),
    CASE("tf.io.decode_gif(gif)", tf::io::decode_gif(gif)),
    CASE("tf.io.decode_image(gif, expand_animations=False)", tf::io::decode_image(gif, {.expand_animations = false})),
    CASE("tf.io.decode_image(bmp, 3, tf.float64)", tf::io::decode_image(bmp, {3, tf::float64})),
    CASE("tf.io.decode_image(string_scalar)", tf::io::decode_image(string_scalar)).refused(),
    CASE("tf.image.resize(tf.image.decode_image(bmp), [2, 3])",
         tf::image::resize(tf::image::decode_image(bmp), {2, 3})),
    CASE("tf.image.rot90(tf.image.decode_image(gif))", tf::image::rot90(tf::image::decode_image(gif))),
    CASE("tf.audio.decode_wav(tf.audio.encode_wav(mat / 3, 8000), 2, 5)",
         tf::audio::decode_wav(tf::audio::encode_wav(mat / 3, 8000), {2, 5})),
    CASE("tf.audio.decode_wav(bmp)", tf::audio::decode_wav(bmp)).refused(),

    CASE("tf.io.decode_raw(bmp, tf.int16, False)", tf::io::decode_raw(bmp, tf::int16, {false})),
    CASE("tf.io.decode_raw(strings, tf.uint8, fixed_length=4)",
         tf::io::decode_raw(strings, tf::uint8, {.fixed_length = 4})),
    CASE("tf.io.encode_base64(strings, True)", tf::io::encode_base64(strings, {true})),
    CASE("tf.io.decode_base64('YWJj')", tf::io::decode_base64("YWJj")),
    CASE("tf.io.decode_compressed(zipped, 'ZLIB')", tf::io::decode_compressed(zipped, {"ZLIB"})),
    CASE("tf.io.serialize_tensor(ints)", tf::io::serialize_tensor(ints)),
    CASE("tf.io.parse_tensor(tf.io.serialize_tensor(empty), tf.float32)",
         tf::io::parse_tensor(tf::io::serialize_tensor(empty), tf::float32)),

    CASE("listing(make_tree())", listing(make_tree())).eager_only(),
    CASE("sorted(tf.io.gfile.listdir('top'))", tf::io::gfile::listdir("top")),
    CASE("tf.io.gfile.listdir('absent')", tf::io::gfile::listdir("absent")).refused(),
    CASE("sorted(tf.io.gfile.glob('top/*.txt'))", tf::io::gfile::glob("top/*.txt")),
    CASE("tf.io.matching_files(['top/*/*', 'absent/*'])", tf::io::matching_files({"top/*/*", "absent/*"})),
    CASE("tf.io.gfile.join('a', '/b', 'c/', 'd')", tf::io::gfile::join("a", "/b", "c/", "d")),
    CASE("tf.io.gfile.isdir('top'), tf.io.gfile.isdir('absent')",
         std::pair(tf::io::gfile::isdir("top"), tf::io::gfile::isdir("absent"))),
    CASE("tf.io.gfile.stat('top/y.txt').length", tf::io::gfile::stat("top/y.txt").length),
    CASE("tf.io.gfile.copy('top/y.txt', 'top/.z.txt')", (tf::io::gfile::copy("top/y.txt", "top/.z.txt"), 0)).refused(),
    CASE("tf.io.gfile.remove('top/a')", (tf::io::gfile::remove("top/a"), 0)).refused(),
    CASE("tf.io.gfile.remove('top/y.txt') or tf.io.gfile.rmtree('top/b') or listing('top')",
         (tf::io::gfile::remove("top/y.txt"), tf::io::gfile::rmtree("top/b"), listing("top")))
        .eager_only(),
    CASE("tf.io.gfile.exists('top/b'), tf.io.gfile.exists('top')",
         std::pair(tf::io::gfile::exists("top/b"), tf::io::gfile::exists("top"))),
};

}  // namespace cases
