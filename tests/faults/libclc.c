/* Broken packages. No layer can stand in for these: tests/e2e/test_faults.py makes each by its name. */
#include "tests/faults/fault.h"

FAULT(libclc_link_to_build, .what = "A target's link leads into the folder where the package was built.",
      .report = "https://github.com/llvm/llvm-project/pull/149728", .caught_by = "libclc/file/links")

FAULT(libclc_old_data_layout, .what = "The data layout lacks the latest addition to clang's.",
      .report = LIBCLC("c947a4d1f2e4"), .caught_by = "libclc/file/data_layout")

FAULT(libclc_inline_helper, .what = "A helper is inline but not static, so calls of it stay unresolved.",
      .report = "https://github.com/llvm/llvm-project/issues/183400", .caught_by = "libclc/file/undefined")

FAULT(libclc_lost_parameter, .what = "abs_diff is defined with one parameter, so no call finds it.",
      .report = LIBCLC("56a70faadd82"), .caught_by = "libclc/abs_diff/i32")
