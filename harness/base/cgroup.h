/* What a container or a batch job lets a process use, which can be far less than its machine has. */
#pragma once

/* Infinite where there is no limit. */
struct allowance {
    double cores, bytes;
};

/* The tightest limits of a version 2 control group, like "/jobs/7", and of those above it. */
struct allowance cgroup_allowance(const char *mount, const char *group);
struct allowance own_allowance(void);
