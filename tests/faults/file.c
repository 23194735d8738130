#include "tests/faults/replace.h"

ON_LAUNCH(columns_twice, if (dimensions > 1 && local && local[0] == 1 && local[1] > 1)
                             driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                                            count, wait, NULL))
FAULT(regression_code_runs_twice,
      .what = "In a group that is one work-item wide, a kernel's code runs twice.",
      .report = "https://github.com/pocl/pocl/issues/553",
      .caught_by = "regression/untaken_barrier_in_column", .stack = "intel", .install = install_columns_twice)

ON_LAUNCH(idle, if (kernel) return DO_NOTHING)
FAULT(file_idle_launch, .what = "A launch runs nothing, and its event completes.", .install = install_idle)

ON_LAUNCH(no_resources, if (local && local[0] > 64) return CL_OUT_OF_RESOURCES)
FAULT(file_no_resources, .what = "A group of more than 64 work-items is refused for want of resources.",
      .install = install_no_resources)
