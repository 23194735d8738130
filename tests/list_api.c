/* Prints the api suite's tables, for e2e/test_api.py: lines of "call", "query" or "error", a call, and a
 * name. */
#include "suites/api/query.h"

#include <stdio.h>

static void print_call(const struct api_call *call)
{
    const char *name = call_names[call->id];
    printf("call %s %s\n", name, name);
    for (const struct query *query = call->queries; query && query->name; query++)
        printf("query %s %s\n", name, query->name);
    if (call->absent[0])
        printf("error %s %s\n", name, opencl_error_name(call->absent[0]));
    for (size_t i = 0; i < COUNT_OF(call->rows); i++)
        for (const struct row *row = call->rows[i]; row && row->name; row++)
            printf("error %s %s\n", name, opencl_error_name(row->error));
}

int main(void)
{
    size_t count;
    const struct test_definition *tests = catalog_tests(&count);
    for (size_t i = 0; i < count; i++)
        if (api_call_of(&tests[i]))
            print_call(api_call_of(&tests[i]));
}
