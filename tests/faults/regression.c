#include "tests/faults/replace.h"

ON_LAUNCH(columns_twice, if (dimensions > 1 && local && local[0] == 1 && local[1] > 1)
                             driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                                            count, wait, NULL))
FAULT(regression_code_runs_twice,
      .what = "In a group that is one work-item wide, a kernel's code runs twice.",
      .report = "https://github.com/pocl/pocl/issues/553",
      .caught_by = "regression/untaken_barrier_in_column", .stack = "intel", .install = install_columns_twice)
