#pragma once

// All of tfcpp but the raw ops, which are in <tfcpp/raw_ops.h>.
#include "tfcpp/autodiff/gradient_tape.h"
#include "tfcpp/core/config.h"
#include "tfcpp/core/tensor.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/dispatch/variable.h"
#include "tfcpp/keras/keras.h"
#include "tfcpp/numpy/files.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/io.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/nn.h"
#include "tfcpp/ops/random.h"
