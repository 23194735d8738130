/* The test files in kernels/regression: small programs that a real driver got wrong. */
#include "harness/base/embedded.h"
#include "harness/base/text.h"
#include "suites/file/run.h"

#include <string.h>

static struct test_file *parse_embedded(const struct embedded_file *embedded)
{
    return test_file_parse(embedded->name, embedded->text, strlen(embedded->text));
}

static void run_embedded(struct test *t)
{
    test_file_run(t, parse_embedded(test_definition(t)->row));
}

TESTS(regression)
{
    for (const struct embedded_file *embedded = embedded_kernels; embedded->name; embedded++) {
        if (!starts_with(embedded->name, "regression/"))
            continue;
        struct test_file *file = parse_embedded(embedded);
        struct test_definition definition = test_file_definition(file);
        definition.run = run_embedded;
        definition.row = embedded;
        definition.smoke = strcmp(embedded->name, "regression/local_id_in_function.cl") == 0;
        catalog_add(definition, "%.*s", (int)(strlen(embedded->name) - strlen(".cl")), embedded->name);
        test_file_free(file);
    }
}
