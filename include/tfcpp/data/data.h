#pragma once

#include "tfcpp/data/csv.h"
#include "tfcpp/data/dataset.h"
#include "tfcpp/data/example.h"
#include "tfcpp/data/records.h"
#include "tfcpp/data/v1.h"
