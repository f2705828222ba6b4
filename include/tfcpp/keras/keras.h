#pragma once

// All of Keras.
#include "tfcpp/keras/backend.h"
#include "tfcpp/keras/callbacks.h"
#include "tfcpp/keras/datasets.h"
#include "tfcpp/keras/functional.h"
#include "tfcpp/keras/layers/convolution.h"
#include "tfcpp/keras/layers/core.h"
#include "tfcpp/keras/layers/image_preprocessing.h"
#include "tfcpp/keras/layers/input.h"
#include "tfcpp/keras/layers/pooling.h"
#include "tfcpp/keras/layers/spatial.h"
#include "tfcpp/keras/losses.h"
#include "tfcpp/keras/metrics.h"
#include "tfcpp/keras/optimizers.h"
#include "tfcpp/keras/saving.h"
#include "tfcpp/keras/sequential.h"
