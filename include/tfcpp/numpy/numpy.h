#pragma once

#include "tfcpp/numpy/array.h"
#include "tfcpp/numpy/files.h"
#include "tfcpp/numpy/indexing.h"
#include "tfcpp/numpy/linalg.h"
#include "tfcpp/numpy/math.h"
#include "tfcpp/numpy/random.h"
#include "tfcpp/numpy/shapes.h"
#include "tfcpp/numpy/statistics.h"
