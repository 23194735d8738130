#include "harness/results/host.h"

#include "harness/base/cgroup.h"
#include "harness/base/json.h"
#include "harness/base/text.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

unsigned host_cores(void)
{
    cpu_set_t allowed;
    long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                     : sysconf(_SC_NPROCESSORS_ONLN);
    return (unsigned)fmin((double)cores, ceil(own_allowance().cores));
}

double host_memory_bytes(void)
{
    return fmin((double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE), own_allowance().bytes);
}

cJSON *host_description(void)
{
    struct utsname system = { 0 };
    uname(&system);
    cJSON *host = cJSON_CreateObject();
    json_set_text(host, "name", "%s", system.nodename);
    json_set_text(host, "system", "%s %s", system.sysname, system.release);
    json_set_text(host, "machine", "%s", system.machine);
    json_set_number(host, "cores", host_cores());

    char *cpus = read_file("/proc/cpuinfo", 16 << 20, NULL);
    char *model = cpus ? strstr(cpus, "model name") : NULL;
    if (model && strsep(&model, ":") && model)
        json_set_text(host, "cpu", "%s", trim(strsep(&model, "\n")));
    free(cpus);
    return host;
}

static bool starts_with_one(const char *name, const char *const *prefixes)
{
    while (*prefixes && !starts_with(name, *prefixes))
        prefixes++;
    return *prefixes != NULL;
}

/* These change what a driver does. The others that are recorded mostly say where things are. */
static bool changes_behaviour(const char *name)
{
    static const char *const prefixes[] = { "OPENCL_LAYERS", "POCL_", "RUSTICL_", "CLOVER_",  "OCLGRIND_",
                                            "CL_CONFIG_",    "CLVK_", "IGC_",     "AMD_OCL_", NULL };
    return starts_with_one(name, prefixes) && !strstr(name, "CACHE");
}

static bool steers_drivers(const char *name)
{
    static const char *const prefixes[] = {
        "OCL_",       "OPENCL_", "POCL_", "MESA_",         "LP_",         "GALLIUM_",     "NEO_",
        "GPU_",       "ROCR_",   "HSA_",  "CUDA_VISIBLE_", "CUDA_CACHE_", "CUDA_DEVICE_", "LD_LIBRARY_PATH",
        "LD_PRELOAD", "CLVET_",  NULL
    };
    /* Results files get published, and a CI job may keep a credential under any prefix. */
    static const char *const secrets[] = { "TOKEN", "SECRET", "PASSW", "KEY" };
    for (size_t i = 0; i < COUNT_OF(secrets); i++)
        if (strstr(name, secrets[i]))
            return false;
    return changes_behaviour(name) || starts_with_one(name, prefixes);
}

const char *environment_difference(const cJSON *a, const cJSON *b)
{
    const cJSON *both[] = { a, b }, *variable;
    for (size_t i = 0; i < COUNT_OF(both); i++)
        cJSON_ArrayForEach(variable, both[i])
            if (variable->string && changes_behaviour(variable->string) &&
                json_first_difference(a, b, (const char *[]){ variable->string, NULL }))
                return variable->string;
    return NULL;
}

cJSON *host_driver_environment(void)
{
    cJSON *environment = cJSON_CreateObject();
    for (char **entry = environ; *entry; entry++) {
        char *value = make_printable(format_text("%s", *entry)), *name = strsep(&value, "=");
        if (value && steers_drivers(name))
            json_set(environment, name, cJSON_CreateString(value));
        free(name);
    }
    return environment;
}

char *host_boot_id(void)
{
    char *file = read_file("/proc/sys/kernel/random/boot_id", 256, NULL);
    char *id = format_text("%s", file ? trim(file) : "");
    free(file);
    return id;
}

unsigned long host_oom_kills(void)
{
    static const char key[] = "\noom_kill ";
    char *text = read_file("/proc/vmstat", 1 << 20, NULL);
    const char *line = text ? strstr(text, key) : NULL;
    unsigned long kills = line ? strtoul(line + strlen(key), NULL, 10) : 0;
    free(text);
    return kills;
}
