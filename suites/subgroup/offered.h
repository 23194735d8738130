#pragma once

/* Any of these gives the basic sub-group functions. */
#define NEEDS_SUB_GROUPS "cl_khr_subgroups or __opencl_c_subgroups or cl_intel_subgroups"
