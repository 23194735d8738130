/* clvet devices */
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/cli/terminal.h"

#include <stdio.h>
#include <stdlib.h>

static void show_details(const struct inventory *inventory)
{
    static const char *const fields[] = { "id", "type", "version", "icd", "library", "build_id" };
    for (size_t i = 0; i < inventory->count; i++) {
        const cJSON *device = inventory->targets[i].identity;
        show_device(i, device);
        for (size_t f = 0; f < COUNT_OF(fields); f++)
            printf("    %-9s %s\n", fields[f], json_text(device, fields[f]));
    }
    show_driver_problems(inventory->problems, false);
}

static int devices_command(int argc, char **argv)
{
    bool as_json = false;
    const char *timeout = NULL;
    const struct option_spec specs[] = {
        { "json", 0, NULL, "print JSON, with the objects of a results file", .flag = &as_json },
        { "timeout", 0, "SECONDS", "how long a driver may take to load (default 120)", .value = &timeout },
    };
    struct words operands = parse_arguments(argc, argv, specs, COUNT_OF(specs));
    if (operands.count)
        die(EXIT_USAGE, "devices takes no operand, but got \"%s\"", operands.items[0]);
    catch_interrupts();
    struct inventory inventory;
    inventory_take(&inventory, (char *[]){ "run", NULL }, parse_timeout(timeout));

    cJSON *listing = cJSON_CreateObject(), *devices = cJSON_AddArrayToObject(listing, "devices");
    for (size_t i = 0; i < inventory.count; i++)
        cJSON_AddItemReferenceToArray(devices, inventory.targets[i].identity);
    cJSON_AddItemReferenceToObject(listing, "driver_problems", inventory.problems);
    char *text = cJSON_Print(listing);
    if (as_json)
        puts(text);
    else
        show_details(&inventory);

    enum exit_code code = interrupted()                           ? EXIT_INCOMPLETE
                          : !inventory.count                      ? EXIT_NO_DEVICE
                          : any_driver_failed(inventory.problems) ? EXIT_FAILED
                                                                  : EXIT_OK;
    if (code == EXIT_NO_DEVICE)
        show_no_device_advice(&inventory.drivers);
    free(text);
    cJSON_Delete(listing);
    inventory_free(&inventory);
    return code;
}

COMMAND(devices, "[--json]", "every device, and every driver that failed to load", .order = 10,
        .run = devices_command)
