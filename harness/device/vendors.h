/*
 * A vendors folder that names one library is the one way to choose a single driver that every loader follows.
 * With a NULL library or folder, these do nothing.
 */
#pragma once

char *vendors_folder_make(const char *library);
/* Before this process's first OpenCL call. */
void vendors_folder_use(const char *folder);
/* Frees the path too. */
void vendors_folder_remove(void *folder);
