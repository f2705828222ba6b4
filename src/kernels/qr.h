#pragma once

#include "kernels/kernel.h"

namespace tfcpp::kernels {

/// The thin Q and R of a float32 matrix that has no more columns than rows, by Householder's reflections with LAPACK's
/// signs. It is not blocked, so it suits matrices that fit in a cache.
Kernel thin_qr(std::int64_t rows, std::int64_t columns);

}  // namespace tfcpp::kernels
