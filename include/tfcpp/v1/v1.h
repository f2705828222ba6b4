#pragma once

// TensorFlow 1's way of training: `tf.compat.v1`, with moving averages and queues.
#include "tfcpp/v1/graph_util.h"
#include "tfcpp/v1/layers.h"
#include "tfcpp/v1/losses.h"
#include "tfcpp/v1/math.h"
#include "tfcpp/v1/moving_average.h"
#include "tfcpp/v1/ops.h"
#include "tfcpp/v1/optimizers.h"
#include "tfcpp/v1/queue.h"
#include "tfcpp/v1/rnn.h"
#include "tfcpp/v1/saver.h"
#include "tfcpp/v1/summary.h"
#include "tfcpp/v1/variable_scope.h"
#include "tfcpp/v1/variables.h"
