#pragma once
#include <cstdlib>
#define T(name, value)                                                                          \
  ([] {                                                                                         \
    static const float v = getenv("T_" #name) ? float(atof(getenv("T_" #name))) : float(value); \
    return v;                                                                                   \
  }())
