/* `compare`, `report` and `layers`, which the Python package under reports/ carries out. */
#include "harness/cli/command.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Also takes the current folder off the path, where a stray json.py would be imported. */
static char bootstrap[] = "import sys\n"
                          "if sys.version_info < (3, 10):\n"
                          "    sys.stderr.write('clvet: this command needs Python 3.10 or later\\n')\n"
                          "    sys.exit(4)\n"
                          "sys.path = [sys.argv[1]] + [folder for folder in sys.path if folder]\n"
                          "from clvet_reports.cli import main\n"
                          "sys.exit(main(sys.argv[2:]))\n";

/* The folder that holds the package: beside the binary in a build tree, or among the installed data. */
static char *find_package(void)
{
    static const char *const places[] = { "reports", CLVET_DATA_FROM_BIN "/reports" };
    char *binary = realpath("/proc/self/exe", NULL);
    if (!binary)
        die(EXIT_INCOMPLETE, "cannot find clvet's own file: /proc/self/exe: %s", strerror(errno));
    const char *binary_folder = dirname(binary);

    for (size_t i = 0; i < COUNT_OF(places); i++) {
        char *module = format_text("%s/%s/clvet_reports/cli.py", binary_folder, places[i]);
        bool found = access(module, R_OK) == 0;
        free(module);
        if (found) {
            char *folder = format_text("%s/%s", binary_folder, places[i]);
            free(binary);
            return folder;
        }
    }
    die(EXIT_INCOMPLETE, "the Python package clvet_reports is in neither %s/%s nor %s/%s; reinstall clvet",
        binary_folder, places[0], binary_folder, places[1]);
}

static int run_in_python(int argc, char **argv)
{
    char *start[] = { "python3", "-B", "-c", bootstrap, find_package() };
    char **arguments = allocate(COUNT_OF(start) + (size_t)argc + 1, sizeof *arguments);
    memcpy(arguments, start, sizeof start);
    memcpy(arguments + COUNT_OF(start), argv, (size_t)argc * sizeof *argv);

    execvp(arguments[0], arguments);
    die(EXIT_INCOMPLETE, "%s needs python3, which cannot be started (%s); install the package python3",
        argv[0], strerror(errno));
}

COMMAND(compare, .arguments = "OLD NEW", .summary = "what changed; exit 1 on a regression", .order = 80,
        .run = run_in_python)
COMMAND(report, .arguments = "FILE... -o FILE", .summary = "one HTML page, with plots", .order = 90,
        .run = run_in_python)
COMMAND(layers, .arguments = "MODEL -o FILE", .summary = "a .tflite or .onnx model's layers, for --layers",
        .order = 95, .run = run_in_python)
