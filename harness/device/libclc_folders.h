/*
 * Where libclc is. Up to LLVM 22 a folder holds a file for each target, like nvptx64--nvidiacl.bc. From 23 on
 * it is among clang's resources, with a subfolder for each target, like nvptx64-nvidia-cuda/libclc.bc.
 */
#pragma once

#include "harness/base/words.h"

/* Those in `root`: the folder itself, or a prefix or staging folder above. NULL finds the installed ones. */
struct words libclc_folders(const char *root);

#define LIBCLC_NOT_INSTALLED                                                                                 \
    "libclc is not in /usr/lib/clc or the like: install it (Debian: libclc-VERSION), or name its folder"
