/* driver_clFoo is clFoo without the tracing, for the tracer itself. trace_clFoo writes a SPECIAL row down. */
#pragma once

#include "harness/calls/calls.h"
#include "harness/calls/parameters.h"

#define CALL(name, ...) __typeof__(name) driver_##name;
#define MAKE(name, ...) __typeof__(name) driver_##name;
#define SPECIAL(name, ...) __typeof__(name) driver_##name, trace_##name;
#define NULLARY(name) __typeof__(name) driver_##name;
#include "harness/calls/table.h"
#undef CALL
#undef MAKE
#undef SPECIAL
#undef NULLARY
