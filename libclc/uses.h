/* Which of a library's symbols use which, to tell the builtins that an undefined symbol breaks. */
#pragma once

#include "harness/base/words.h"

/* users.items[i] calls or reads used.items[i]. */
struct uses {
    struct words users, used;
};

/* From LLVM's assembly, which it cuts into lines. */
struct uses uses_in_assembly(char *assembly);
/* From a module that spirv_inspect() has accepted. */
struct uses uses_in_spirv(const char *data, size_t size);
void uses_free(struct uses *uses);

/* `symbols` and all that use one of them, however indirectly. Sorted. */
struct words uses_reaching(const struct uses *uses, const struct words *symbols);
