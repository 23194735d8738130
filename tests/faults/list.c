/* Prints the faults as tab-separated fields, under a line that names them. */
#include "tests/faults/fault.h"

#include <stdio.h>

static const char *or_else(const char *text, const char *otherwise)
{
    return text ? text : otherwise;
}

int main(void)
{
    puts("name\ttest\treport\twhat\tcommand\tstatus\targuments\tstack\tcostly");
    for (const struct fault *fault = all_faults; fault; fault = fault->next)
        printf("%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n", fault->name, or_else(fault->caught_by, ""),
               or_else(fault->report, ""), fault->what, fault->benchmark ? "bench" : "run",
               or_else(fault->status, "fail"), or_else(fault->arguments, ""), or_else(fault->stack, "pocl"),
               fault->costly ? "yes" : "");
    return 0;
}
