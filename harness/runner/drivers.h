/* The drivers that the ICD loader would load, found without loading any. */
#pragma once

#include "harness/base/base.h"

struct driver {
    char *source;  /* the .icd file or the variable that names it */
    char *library; /* NULL leaves the choice to the loader, with the environment as it is */
    char *problem; /* why its .icd file names no library, or NULL */
};

struct drivers {
    struct driver *items; /* at least one */
    size_t count;
    char *folder; /* where .icd files were looked for */
};

struct drivers drivers_find(void);
void drivers_free(struct drivers *drivers);
