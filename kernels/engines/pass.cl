/*
 * For a kernel that the host may launch in pieces (suites/engines/pass.h). It takes PASS as its first
 * parameter, and uses these ids, which count from the start of the whole pass.
 */
#define PASS uint first_group
#define GROUP_ID (first_group + get_group_id(0))
#define ITEM_ID (first_group * get_local_size(0) + get_global_id(0))
