/* Makes clang stand in for a device's own compiler. */
#include "harness/device/build_route.h"

#include <stdlib.h>
#include <string.h>

static void add_features(struct words *names, const struct device *device)
{
    size_t size;
    cl_name_version *features = device_array(device->id, CL_DEVICE_OPENCL_C_FEATURES, &size);
    for (size_t i = 0; i < size / sizeof *features; i++)
        words_add(names, "%.*s", (int)sizeof features[i].name, features[i].name);
    free(features);
}

/* clang takes some of these from -cl-ext and others from macros, so each gets both. */
static void add_capabilities(struct words *command, const struct device *device, bool with_features)
{
    struct words names = { 0 };
    char *extensions = device_text(device->id, CL_DEVICE_EXTENSIONS);
    words_split(&names, extensions);
    if (with_features)
        add_features(&names, device);

    char *list = format_text("-cl-ext=-all");
    for (size_t i = 0; i < names.count; i++) {
        append_text(&list, ",+%s", names.items[i]);
        words_add(command, "-D%s=1", names.items[i]);
    }
    words_add(command, "-Xclang");
    words_add(command, "%s", list);
    free(list);
    free(extensions);
    words_free(&names);
}

struct words clang_command(const char *clang, const struct device *device, const char *options)
{
    struct words command = { 0 };
    words_add(&command, "%s", clang);
    words_split(&command, "-x cl - -o - -w -fno-color-diagnostics -cl-std=CL1.2 -U__IMAGE_SUPPORT__");
    if (!strstr(options, "-cl-opt-disable"))
        words_add(&command, "-O2");
    words_add(&command, "-D__OPENCL_VERSION__=%u", device->version);
    if (device_has(device, "images"))
        words_add(&command, "-D__IMAGE_SUPPORT__=1");
    if (device->embedded)
        words_add(&command, "-D__EMBEDDED_PROFILE__=1");

    bool version_3 = strstr(options, "-cl-std=CL3.") != NULL;
    add_capabilities(&command, device, version_3);
    words_split(&command, options);
    for (size_t i = 0; i < command.count; i++) /* Most releases of clang know no later 3.x than 3.0. */
        if (strcmp(command.items[i], "-cl-std=CL3.1") == 0)
            memcpy(command.items[i], "-cl-std=CL3.0", sizeof "-cl-std=CL3.0");
    return command;
}
