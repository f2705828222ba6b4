#pragma once

#include "keras/config/classes.h"

namespace tfcpp::keras {

/// The layers that the models of keras.applications define for themselves.
ClassList application_classes();

}  // namespace tfcpp::keras
