/* The `make` of each algorithm. A step has no kernel if the device cannot run its tile. */
#pragma once

#include "suites/engines/matrix.h"
#include "suites/nn/conv/algorithm.h"

struct pipeline direct_pipeline(struct test *t, const struct request *request);
struct pipeline depthwise_pipeline(struct test *t, const struct request *request);
struct pipeline gemm_pipeline(struct test *t, const struct request *request);
struct pipeline gemv_pipeline(struct test *t, const struct request *request);
struct pipeline im2col_pipeline(struct test *t, const struct request *request);
struct pipeline image_pipeline(struct test *t, const struct request *request);
struct pipeline matrix_pipeline(struct test *t, const struct request *request);
struct pipeline winograd_pipeline(struct test *t, const struct request *request);

enum matrix_type layer_matrix_type(const struct layer *layer);

/* For work-items that do not cooperate, and return if they are past the last. */
struct pass independent_step(struct test *t, cl_kernel kernel, size_t items);
