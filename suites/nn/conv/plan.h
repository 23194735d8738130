/* The `plan` of each algorithm. A step has no kernel if the device cannot run its tile. */
#pragma once

#include "suites/nn/conv/algorithm.h"

struct pipeline plan_direct(struct test *t, const struct request *request);
struct pipeline plan_depthwise(struct test *t, const struct request *request);
struct pipeline plan_gemm(struct test *t, const struct request *request);
struct pipeline plan_gemv(struct test *t, const struct request *request);
struct pipeline plan_im2col(struct test *t, const struct request *request);
struct pipeline plan_winograd(struct test *t, const struct request *request);
