#pragma once

// Every metric.
#include "tfcpp/keras/metrics/confusion.h"
#include "tfcpp/keras/metrics/means.h"
#include "tfcpp/keras/metrics/scores.h"
