/* Defines the struct bulk_isa named ISA, for vectors of LANES doubles and SLEEF's functions with SUFFIX. */
#pragma once

#include "reference/math/vector/functions.h"
#include "reference/math/vector/runs.h"
#include "reference/math/vector/sift.h"

#define QUOTED(word) #word
#define NAME_OF(suffix) QUOTED(suffix)

const struct bulk_isa ISA = { NAME_OF(SUFFIX), functions, load,      has_special,  measure,
                              measure_run,     turn,      pass_over, list_inexact, list_notable };
