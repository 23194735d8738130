#include "harness/device/identity.h"

#include "harness/base/json.h"
#include "harness/base/text.h"
#include "harness/device/capabilities.h"
#include "reference/random.h"

#include <ctype.h>
#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct loaded_library {
    const char *name; /* as the dynamic linker knows it */
    char *build_id;
};

static char *build_id_in_notes(const char *at, size_t size, size_t alignment)
{
    for (const char *end = at + size; at + sizeof(ElfW(Nhdr)) <= end;) {
        ElfW(Nhdr) note;
        memcpy(&note, at, sizeof note);
        const char *content = at + ROUND_UP(sizeof note + note.n_namesz, alignment);
        if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof "GNU" &&
            strcmp(at + sizeof note, "GNU") == 0) {
            char *id = NULL;
            for (size_t i = 0; i < note.n_descsz; i++)
                append_text(&id, "%02x", (unsigned char)content[i]);
            return id;
        }
        at = content + ROUND_UP(note.n_descsz, alignment);
    }
    return NULL;
}

static int find_build_id(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    struct loaded_library *library = context;
    if (strcmp(object->dlpi_name, library->name) != 0)
        return 0;
    for (size_t i = 0; i < object->dlpi_phnum && !library->build_id; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_NOTE)
            library->build_id = build_id_in_notes((const char *)(object->dlpi_addr + segment->p_vaddr),
                                                  segment->p_memsz, MAX(segment->p_align, 4));
    }
    return 1;
}

static const char *loaded_name(const char *library)
{
    struct link_map *map = NULL;
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    return handle && dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 ? map->l_name : library;
}

static void set_real_path(cJSON *identity, const char *field, const char *name)
{
    char *path = realpath(name, NULL);
    json_set_text(identity, field, "%s", path ? path : name);
    free(path);
}

static void add_libraries(cJSON *identity, const char *library_name)
{
    const char *loader = loaded_name("libOpenCL.so.1");
    struct loaded_library library = { .name = library_name ? loaded_name(library_name) : loader };
    set_real_path(identity, "library", library.name);
    set_real_path(identity, "loader", loader);

    dl_iterate_phdr(find_build_id, &library);
    struct stat file;
    if (library.build_id)
        json_set_text(identity, "build_id", "%s", library.build_id);
    else if (stat(library.name, &file) == 0)
        json_set_text(identity, "build_id", "none, %lld bytes", (long long)file.st_size);
    free(library.build_id);
}

/* The library's folder tells two installs of a driver apart, and outlasts an upgrade in place. */
static void add_id(cJSON *identity)
{
    const char *name = json_text(identity, "name"), *platform = json_text(identity, "platform");
    const char *library = json_text(identity, "library"), *file = strrchr(library, '/');
    uint64_t hash = hash_bytes(0, library, file ? (size_t)(file - library) : 0);
    hash = hash_bytes(hash_bytes(hash, platform, strlen(platform)), name, strlen(name));

    char slug[26];
    size_t length = 0;
    for (const unsigned char *c = (const unsigned char *)name; *c && length < sizeof slug - 2; c++) {
        if (isalnum(*c))
            slug[length++] = (char)tolower(*c);
        else if (length && slug[length - 1] != '-')
            slug[length++] = '-';
    }
    if (length && slug[length - 1] != '-')
        slug[length++] = '-';
    json_set_text(identity, "id", "%.*s%06x", (int)length, slug, (unsigned)(hash & 0xFFFFFF));
}

static void add_owned_text(cJSON *identity, const char *field, char *text)
{
    json_set_text(identity, field, "%s", trim(text));
    free(text);
}

static void add_features(cJSON *identity, const struct device *device)
{
    json_set_text(identity, "type", "%s",
                  device->type & CL_DEVICE_TYPE_GPU           ? "gpu"
                  : device->type & CL_DEVICE_TYPE_CPU         ? "cpu"
                  : device->type & CL_DEVICE_TYPE_ACCELERATOR ? "accelerator"
                                                              : "custom");
    cJSON *extensions = cJSON_AddArrayToObject(identity, "extensions");
    char *text = device_text(device->id, CL_DEVICE_EXTENSIONS), *rest = text;
    for (const char *word; (word = strsep(&rest, " "));)
        if (*word)
            cJSON_AddItemToArray(extensions, json_clean_string(word));
    free(text);

    cJSON *limits = cJSON_AddObjectToObject(identity, "limits");
    json_set_number(limits, "compute_units", device->compute_units);
    json_set_number(limits, "global_memory", (double)device->global_memory);
    json_set_number(limits, "max_allocation", (double)device->max_allocation);
    json_set_number(limits, "local_memory", (double)device->local_memory);
    json_set_number(limits, "cache_size", (double)device->cache_size);
    json_set_number(limits, "max_group_size", (double)device->max_group_size);
}

cJSON *device_identity(cl_platform_id platform, cl_device_id id, const char *library)
{
    static const struct {
        const char *field;
        cl_device_info query;
    } texts[] = {
        { "name", CL_DEVICE_NAME },       { "driver", CL_DRIVER_VERSION },
        { "vendor", CL_DEVICE_VENDOR },   { "version", CL_DEVICE_VERSION },
        { "profile", CL_DEVICE_PROFILE }, { "c_version", CL_DEVICE_OPENCL_C_VERSION },
    };
    cJSON *identity = cJSON_CreateObject();
    cJSON_AddNullToObject(identity, "id"); /* to keep its place in front */
    add_owned_text(identity, "platform", platform_text(platform, CL_PLATFORM_NAME));
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        add_owned_text(identity, texts[i].field, device_text(id, texts[i].query));
    add_owned_text(identity, "platform_version", platform_text(platform, CL_PLATFORM_VERSION));
    add_libraries(identity, library);
    add_id(identity);

    struct device device;
    device_read(&device, platform, id);
    add_features(identity, &device);
    json_set(identity, "capabilities", device_capabilities(&device));
    device_close(&device);
    return identity;
}
