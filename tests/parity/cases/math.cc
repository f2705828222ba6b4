#include "tfcpp/ops/math.h"

#include "support/cases.h"

namespace cases {

const std::vector<Case> table{
    CASE("tf.add(floats, vec)", tf::add(floats, vec)),
    CASE("tf.add(strings, string_scalar)", tf::add(strings, string_scalar)),
    CASE("tf.add(floats, ints)", tf::add(floats, ints)).refused(),
    CASE("tf.reduce_sum(empty, axis=-2)", tf::reduce_sum(empty, {.axis = -2})),
    CASE("tf.cast(floats, tf.bfloat16)", tf::cast(floats, tf::bfloat16)),
    CASE("tf.unstack(complexes)", tf::unstack(complexes)).static_shapes(),
    CASE("mat.shape, mat.dtype, 2, None", std::tuple(mat.shape(), mat.dtype(), mat.rank(), tf::Tensor())).eager_only(),
};

}  // namespace cases
