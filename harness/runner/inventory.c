#include "harness/runner/inventory.h"

#include "harness/base/text.h"

#include <stdlib.h>
#include <string.h>

static void add_problem(struct inventory *inventory, const struct driver *driver, bool failed,
                        const char *message)
{
    cJSON *problem = cJSON_CreateObject();
    json_set_text(problem, "icd", "%s", driver->source);
    if (driver->library)
        json_set_text(problem, "library", "%s", driver->library);
    cJSON_AddBoolToObject(problem, "failed", failed);
    json_set_text(problem, "message", "%s", message);
    cJSON_AddItemToArray(inventory->problems, problem);
}

/* The probe's first message; or one with a "problem" if it died or hung; or NULL while it may yet come. */
static cJSON *await_hello(struct process **probe, double timeout)
{
    cJSON *hello = process_receive(*probe);
    if (!hello && (*probe)->ended) {
        struct ending ending = process_ending(*probe);
        json_set_text(hello = cJSON_CreateObject(), "problem", "while the driver loaded, the process %s",
                      ending.how);
        free(ending.how);
    } else if (!hello && (*probe)->silence > timeout) {
        json_set_text(hello = cJSON_CreateObject(), "problem", "the driver did not load within %g s",
                      timeout);
    }
    if (hello && json_member(hello, "problem")) {
        char *log = process_take_log(*probe);
        if (log)
            json_set_text(hello, "problem", "%s; it printed: %.1000s", json_text(hello, "problem"), log);
        free(log);
        process_kill(*probe);
        *probe = NULL;
    }
    return hello;
}

/* Two ICD files, or a file and a variable, may lead to one library. */
static bool is_known_library(const struct inventory *inventory, const cJSON *device)
{
    for (size_t i = 0; i < inventory->count; i++)
        if (strcmp(json_text(inventory->targets[i].identity, "library"), json_text(device, "library")) == 0)
            return true;
    return false;
}

static void add_target(struct inventory *inventory, size_t driver, size_t index, const cJSON *device)
{
    struct target target = { cJSON_Duplicate(device, true), format_text("%s", json_text(device, "id")),
                             driver, index };
    unsigned equals = 0;
    for (size_t i = 0; i < inventory->count; i++)
        equals += strcmp(inventory->targets[i].driver_id, target.driver_id) == 0;
    if (equals)
        json_set_text(target.identity, "id", "%s-%u", target.driver_id, equals + 1);
    json_set_text(target.identity, "icd", "%s", inventory->drivers.items[driver].source);
    inventory->targets = reallocate(inventory->targets, inventory->count + 1, sizeof target);
    inventory->targets[inventory->count++] = target;
}

/* The usual reason why a platform has no device. */
static const char *advice_for(const char *platform)
{
    if (strcmp(platform, "rusticl") == 0 && !getenv("RUSTICL_ENABLE"))
        return "; set RUSTICL_ENABLE to llvmpipe, iris, radeonsi or another Mesa driver";
    if (strcmp(platform, "Portable Computing Language") == 0)
        return "; it needs a cache folder that it can write, which POCL_CACHE_DIR can name";
    return "";
}

static bool is_too_old(const cJSON *device)
{
    const char *version = json_text(device, "version");
    return starts_with(version, "OpenCL 1.0") || starts_with(version, "OpenCL 1.1");
}

static void decline(struct inventory *inventory, const struct driver *driver, const cJSON *device)
{
    char *note = format_text("%s is left out: it has %s, and clvet needs OpenCL 1.2",
                             json_text(device, "name"), json_text(device, "version"));
    add_problem(inventory, driver, false, note);
    free(note);
}

static void add_findings(struct inventory *inventory, size_t index, const cJSON *hello)
{
    const struct driver *driver = &inventory->drivers.items[index];
    const cJSON *devices = json_member(hello, "devices"), *item;
    if (json_member(hello, "problem"))
        add_problem(inventory, driver, true, json_text(hello, "problem"));
    if (json_member(hello, "note"))
        add_problem(inventory, driver, false, json_text(hello, "note"));
    if (cJSON_GetArraySize(devices) && is_known_library(inventory, devices->child))
        return;
    cJSON_ArrayForEach(item, json_member(hello, "empty_platforms")) {
        char *note =
            format_text("the platform %s has no device%s", item->valuestring, advice_for(item->valuestring));
        add_problem(inventory, driver, false, note);
        free(note);
    }
    size_t position = 0;
    cJSON_ArrayForEach(item, devices) {
        if (is_too_old(item))
            decline(inventory, driver, item);
        else
            add_target(inventory, index, position, item);
        position++;
    }
}

void inventory_take(struct inventory *inventory, char *const *worker_arguments, double timeout)
{
    *inventory = (struct inventory){ .drivers = drivers_find(), .problems = cJSON_CreateArray() };
    size_t count = inventory->drivers.count, waiting = 0;
    inventory->probes = allocate(count, sizeof *inventory->probes);
    cJSON **hellos = allocate(count, sizeof *hellos);
    for (size_t i = 0; i < count; i++) {
        const struct driver *driver = &inventory->drivers.items[i];
        if (driver->problem)
            json_set_text(hellos[i] = cJSON_CreateObject(), "problem", "%s", driver->problem);
        else
            inventory->probes[i] = process_start(driver, worker_arguments);
        waiting += !driver->problem;
    }
    while (waiting && !interrupted()) {
        processes_wait(inventory->probes, count);
        for (size_t i = 0; i < count; i++)
            if (!hellos[i] && (hellos[i] = await_hello(&inventory->probes[i], timeout)))
                waiting--;
    }
    for (size_t i = 0; i < count; i++) {
        add_findings(inventory, i, hellos[i]);
        cJSON_Delete(hellos[i]);
    }
    free(hellos);
}

static void free_target(struct target *target)
{
    cJSON_Delete(target->identity);
    free(target->driver_id);
}

void inventory_free(struct inventory *inventory)
{
    for (size_t i = 0; i < inventory->drivers.count; i++)
        process_kill(inventory->probes[i]);
    processes_finish();
    for (size_t i = 0; i < inventory->count; i++)
        free_target(&inventory->targets[i]);
    free(inventory->targets);
    free(inventory->probes);
    cJSON_Delete(inventory->problems);
    drivers_free(&inventory->drivers);
}

/* Longer runs of digits are parts of names, like 4090. */
static bool is_device_number(const char *selector)
{
    size_t length = strlen(selector);
    return length <= 2 && strspn(selector, "0123456789") == length;
}

static bool names_driver(const cJSON *object, const char *selector)
{
    static const char *const paths[] = { "icd", "library" };
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const char *path = json_text(object, paths[i]), *slash = strrchr(path, '/');
        if (strcasestr(slash ? slash + 1 : path, selector))
            return true;
    }
    return false;
}

static bool has_id(const struct target *target, const char *id)
{
    return strcmp(json_text(target->identity, "id"), id) == 0;
}

static bool selects(const struct inventory *inventory, size_t index, const char *selector)
{
    if (is_device_number(selector))
        return strtoul(selector, NULL, 10) == index;
    for (size_t i = 0; i < inventory->count; i++)
        if (has_id(&inventory->targets[i], selector))
            return i == index;
    const cJSON *identity = inventory->targets[index].identity;
    return strcasestr(json_text(identity, "name"), selector) ||
           strcasestr(json_text(identity, "platform"), selector) || names_driver(identity, selector);
}

static void keep_chosen(struct inventory *inventory, const bool *chosen)
{
    size_t kept = 0;
    for (size_t i = 0; i < inventory->count; i++) {
        if (chosen[i])
            inventory->targets[kept++] = inventory->targets[i];
        else
            free_target(&inventory->targets[i]);
    }
    inventory->count = kept;
}

/* Numbers count the devices that loaded, so one may have been meant for an earlier driver that did not. */
static bool comes_before_a_target(const struct inventory *inventory, const cJSON *problem)
{
    for (size_t i = 0; i <= inventory->targets[inventory->count - 1].driver; i++)
        if (strcmp(inventory->drivers.items[i].source, json_text(problem, "icd")) == 0)
            return true;
    return false;
}

static void rule_out_problems(struct inventory *inventory, char *const *selectors, size_t count)
{
    cJSON *problem;
    cJSON_ArrayForEach(problem, inventory->problems) {
        bool meant = false;
        for (size_t s = 0; s < count; s++)
            meant |= is_device_number(selectors[s]) ? comes_before_a_target(inventory, problem)
                                                    : names_driver(problem, selectors[s]);
        cJSON_AddBoolToObject(problem, "ruled_out", !meant);
    }
}

const char *inventory_select(struct inventory *inventory, char *const *selectors, size_t count)
{
    if (!count)
        return NULL;
    bool *chosen = allocate(inventory->count, sizeof *chosen);
    for (size_t s = 0; s < count; s++) {
        bool matched = false;
        for (size_t i = 0; i < inventory->count; i++)
            if (selects(inventory, i, selectors[s]))
                matched = chosen[i] = true;
        if (!matched) {
            cJSON *problem;
            cJSON_ArrayForEach(problem, inventory->problems) /* a note is a failure of what was asked for */
                if (!is_device_number(selectors[s]) && names_driver(problem, selectors[s]))
                    json_set(problem, "failed", cJSON_CreateTrue());
            free(chosen);
            return selectors[s];
        }
    }
    keep_chosen(inventory, chosen);
    rule_out_problems(inventory, selectors, count);
    free(chosen);
    return NULL;
}
