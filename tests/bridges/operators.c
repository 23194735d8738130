/*
 * Python calls these references directly. Naming one from each file makes the linker put them in this
 * module.
 */
#include "reference/nn/permute.h"
#include "reference/nn/reduction.h"
#include "reference/nn/softmax.h"
#include "reference/vision.h"

typedef void (*any_function)(void);

const any_function bridged[] = { (any_function)activate,        (any_function)fold_run,
                                 (any_function)softmax,         (any_function)permuted_from,
                                 (any_function)convolution_pad, (any_function)picture_at };
