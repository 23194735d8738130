/* Prints each fault that names a test, as a line of tab-separated fields. */
#include "tests/faults/fault.h"

#include <stdio.h>

int main(void)
{
    for (const struct fault *fault = all_faults; fault; fault = fault->next)
        if (fault->caught_by)
            printf("%s\t%s\t%s\t%s\t%s\n", fault->name, fault->benchmark ? "bench" : "run", fault->caught_by,
                   fault->status ? fault->status : "fail", fault->arguments ? fault->arguments : "");
    return 0;
}
