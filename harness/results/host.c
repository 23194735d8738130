#include "harness/results/host.h"

#include "harness/base/json.h"
#include "harness/base/lines.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

unsigned host_cores(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return (unsigned)sysconf(_SC_NPROCESSORS_ONLN);
    return (unsigned)CPU_COUNT(&allowed);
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

static bool steers_drivers(const char *name)
{
    static const char *const prefixes[] = {
        "OCL_",       "OPENCL_", "POCL_", "RUSTICL_",      "CLOVER_",     "OCLGRIND_",    "CL_CONFIG_",
        "CLVK_",      "MESA_",   "LP_",   "GALLIUM_",      "IGC_",        "NEO_",         "AMD_OCL_",
        "GPU_",       "ROCR_",   "HSA_",  "CUDA_VISIBLE_", "CUDA_CACHE_", "CUDA_DEVICE_", "LD_LIBRARY_PATH",
        "LD_PRELOAD", "CLVET_",
    };
    /* Results files get published, and a CI job may keep a credential under any prefix. */
    static const char *const secrets[] = { "TOKEN", "SECRET", "PASSW", "KEY" };
    for (size_t i = 0; i < COUNT_OF(secrets); i++)
        if (strstr(name, secrets[i]))
            return false;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

cJSON *host_driver_environment(void)
{
    cJSON *environment = cJSON_CreateObject();
    for (char **entry = environ; *entry; entry++) {
        cJSON *clean = json_clean_string(*entry);
        char *value = clean->valuestring, *name = strsep(&value, "=");
        if (value && steers_drivers(name))
            json_set(environment, name, cJSON_CreateString(value));
        cJSON_Delete(clean);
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
