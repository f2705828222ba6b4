#include "support/cases.h"
#include "tfcpp/keras/backend.h"

namespace cases {
namespace {

INPUT(kernel);
INPUT(classes);

}  // namespace

const std::vector<Case> table{
    CASE("K.mean(floats, axis=(0, 2), keepdims=True)",
         tf::keras::backend::mean(floats, {.axis = {0, 2}, .keepdims = true})),
    CASE("K.mean(bools)", tf::keras::backend::mean(bools)),
    CASE("K.reverse(floats, 1)", tf::keras::backend::reverse(floats, 1)),
    CASE("K.concatenate([floats, floats2])", tf::keras::backend::concatenate({floats, floats2})),
    CASE("K.concatenate([ints, ints2], 1)", tf::keras::backend::concatenate({ints, ints2}, {.axis = 1})),
    CASE("K.repeat_elements(floats, 3, 1)", tf::keras::backend::repeat_elements(floats, 3, 1)),
    CASE("K.repeat_elements(strings, 2, -1)", tf::keras::backend::repeat_elements(strings, 2, -1)),
    CASE("K.spatial_2d_padding(images)", tf::keras::backend::spatial_2d_padding(images)),
    CASE("K.spatial_2d_padding(images, ((0, 1), (2, 3)), 'channels_first')",
         tf::keras::backend::spatial_2d_padding(images, {{{0, 1}, {2, 3}}, "channels_first"})),
    CASE("K.resize_images(byte_images, 2, 3, 'channels_last')",
         tf::keras::backend::resize_images(byte_images, 2, 3, "channels_last")),
    CASE("K.resize_images(images, 3, 2, 'channels_first', 'gaussian')",
         tf::keras::backend::resize_images(images, 3, 2, "channels_first", {"gaussian"})),
    CASE("K.conv2d_transpose(images, kernel, (2, 8, 9, 5))",
         tf::keras::backend::conv2d_transpose(images, kernel, {2, 8, 9, 5})),
    CASE("K.conv2d_transpose(images, kernel, (None, 12, 16, 5), (2, 2), 'same')",
         tf::keras::backend::conv2d_transpose(images, kernel, {-1, 12, 16, 5}, {2, "same"})),
    CASE("K.conv2d_transpose(tf.transpose(images, (0, 3, 1, 2)), kernel, (2, 5, 10, 10), (1, 1), 'valid', "
         "'channels_first', (2, 2))",
         tf::keras::backend::conv2d_transpose(tf::transpose(images, {.perm = {0, 3, 1, 2}}), kernel, {2, 5, 10, 10},
                                              {1, "valid", "channels_first", 2})),
    CASE("K.binary_crossentropy(1 - fractions, fractions)",
         tf::keras::backend::binary_crossentropy(1 - fractions, fractions)),
    CASE("K.binary_crossentropy(fractions, floats, True)",
         tf::keras::backend::binary_crossentropy(fractions, floats, {true})),
    CASE("K.categorical_crossentropy(fractions, positives)",
         tf::keras::backend::categorical_crossentropy(fractions, positives)),
    CASE("K.categorical_crossentropy(fractions, floats, True, 1)",
         tf::keras::backend::categorical_crossentropy(fractions, floats, {true, 1})),
    CASE("K.sparse_categorical_crossentropy(classes, fractions)",
         tf::keras::backend::sparse_categorical_crossentropy(classes, fractions)),
    CASE(
        "K.sparse_categorical_crossentropy(classes, floats, True, ignore_class=2)",
        tf::keras::backend::sparse_categorical_crossentropy(classes, floats, {.from_logits = true, .ignore_class = 2})),
};

}  // namespace cases
