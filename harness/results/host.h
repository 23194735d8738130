/* The machine that clvet runs on. */
#pragma once

#include <cJSON.h>

/* As much of each as this process may use. */
unsigned host_cores(void);
double host_memory_bytes(void);
/* How many processes the kernel has killed for want of memory, since it started. */
unsigned long host_oom_kills(void);

cJSON *host_description(void);
/* The variables that steer loaders and drivers. */
cJSON *host_driver_environment(void);
/* A variable that changes what a driver does and differs between two such objects, or NULL. */
const char *environment_difference(const cJSON *a, const cJSON *b);
/* Changes when the machine restarts. The caller frees it. */
char *host_boot_id(void);
