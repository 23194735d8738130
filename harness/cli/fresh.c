/* clvet fresh TEST VENDORS ARGUMENT, which test_fresh_command() puts together. */
#include "harness/cli/command.h"
#include "harness/device/vendors.h"
#include "harness/test/catalog.h"

static int fresh_command(int argc, char **argv)
{
    const struct test_definition *test = argc == 4 ? catalog_find(argv[1], false) : NULL;
    if (!test || !test->fresh)
        die(EXIT_USAGE, "a fresh process is started by clvet itself");

    vendors_folder_use(*argv[2] ? argv[2] : NULL);
    return test->fresh(test, argv[3]);
}

COMMAND(fresh, .run = fresh_command)
