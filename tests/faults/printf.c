#include "tests/faults/replace.h"

#include <stdio.h>

FAULT(printf_drops_plus, "The + flag is ignored by %e with a width.", .caught_by = "printf/flag_sign/f32",
      .find = "%+16e", .replace = "%16e")

FAULT(printf_vector3_stride, "A vector of three is read with the stride of a vector of two.",
      .report = CLVK("0ebfb2039152"), .caught_by = "printf/vector/u8", .find = "vload##width(i, in)",
      .replace = "vload##width(0, in + i * (width == 3 ? 2 : width))")

FAULT(printf_string_precision, "%s ignores its precision.", .report = POCL("294f83196e5e"),
      .caught_by = "printf/text/string_width", .stack = "intel", .find = "%.2s", .replace = "%s")

FAULT(printf_loses_item, "The output of one work-item is lost.", .caught_by = "printf/stream/many_items",
      .find = "id % 3 != 0", .replace = "id % 3 != 0 && id != 1000")

FAULT(printf_returns_count, "printf returns a count, as in C.", .caught_by = "printf/text/result",
      .find = "*result = call;", .replace = "*result = call + 6;")

static cl_int CL_API_CALL finish_with_stray_line(cl_command_queue queue)
{
    cl_int error = driver->clFinish(queue);
    puts("");
    return error;
}
REPLACES(clFinish, finish_with_stray_line)
FAULT(printf_stray_line, "Flushing the output adds a newline.", .caught_by = "printf/text/plain",
      .install = install_finish_with_stray_line)
