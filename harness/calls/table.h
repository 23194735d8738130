/*
 * Every OpenCL entry point that clvet calls, one to a row. calls.h and calls.c include this with their own
 * meanings for the four kinds of row:
 *
 *   CALL(name, (traits), parameters...)                returns an error code
 *   MAKE(name, type, prefix, (traits), parameters...)  returns an object, with the error in one more
 * parameter SPECIAL(name, type, parameters...)                 is written down by trace_NAME(), in
 * repro/special.c NULLARY(name)                                      has no parameter
 *
 * Traits are fields of struct call. parameters.h has the parameters. A name that ends in KHR, EXT or INTEL is
 * looked up on the platform. What follows an underscore is not part of the symbol: it tells apart the
 * revisions of a provisional function, whose rows then use only types that every header has.
 */
/* clang-format off */

/* ---- Platforms and devices ---- */
CALL(clGetPlatformIDs, (), NUMBER(cl_uint, room), OUT_OBJECTS(cl_platform_id, platforms, room), OUT(cl_uint, count))
CALL(clGetPlatformInfo, (), PLATFORM, QUERY)
CALL(clGetDeviceIDs, (), PLATFORM, BITS(cl_device_type, type), NUMBER(cl_uint, room), OUT_OBJECTS(cl_device_id, devices, room), OUT(cl_uint, count))
CALL(clGetDeviceInfo, (), DEVICE, QUERY)
CALL(clCreateSubDevices, (), DEVICE, PROPERTIES(cl_device_partition_property), NUMBER(cl_uint, room), OUT_OBJECTS(cl_device_id, parts, room), OUT(cl_uint, count))
CALL(clRetainDevice, (), COUNTED(cl_device_id))
CALL(clReleaseDevice, (), COUNTED(cl_device_id))
CALL(clGetDeviceAndHostTimer, (), DEVICE, OUT(cl_ulong, device_time), OUT(cl_ulong, host_time))
CALL(clGetHostTimer, (), DEVICE, OUT(cl_ulong, host_time))
CALL(clUnloadPlatformCompiler, (.orders = true), PLATFORM)
NULLARY(clUnloadCompiler)
SPECIAL(clGetExtensionFunctionAddressForPlatform, void *, PLATFORM, TEXT(name))
SPECIAL(clGetExtensionFunctionAddress, void *, TEXT(name))

/* ---- Contexts and queues ---- */
MAKE(clCreateContext, cl_context, "context", (), PROPERTIES(cl_context_properties), DEVICES, CALLBACK(context_notice))
MAKE(clCreateContextFromType, cl_context, "context", (), PROPERTIES(cl_context_properties), BITS(cl_device_type, type), CALLBACK(context_notice))
CALL(clRetainContext, (), COUNTED(cl_context))
CALL(clReleaseContext, (), COUNTED(cl_context))
CALL(clGetContextInfo, (), CONTEXT, QUERY)
CALL(clSetContextDestructorCallback, (), CHANGED(cl_context, context), CALLBACK(context_callback))
MAKE(clCreateCommandQueue, cl_command_queue, "queue", (), CONTEXT, DEVICE, BITS(cl_command_queue_properties, flags))
MAKE(clCreateCommandQueueWithProperties, cl_command_queue, "queue", (), CONTEXT, DEVICE, PROPERTIES(cl_queue_properties))
CALL(clSetDefaultDeviceCommandQueue, (.orders = true), CONTEXT, DEVICE, QUEUE)
CALL(clSetCommandQueueProperty, (), CHANGED(cl_command_queue, queue), BITS(cl_command_queue_properties, flags), NUMBER(cl_bool, enable), OUT(cl_command_queue_properties, old))
CALL(clRetainCommandQueue, (), COUNTED(cl_command_queue))
CALL(clReleaseCommandQueue, (), COUNTED(cl_command_queue))
CALL(clGetCommandQueueInfo, (), QUEUE, QUERY)
CALL(clFlush, (.orders = true), QUEUE)
CALL(clFinish, (.orders = true, .settles = true), QUEUE)

/* ---- Memory objects. An image's host memory comes from test_alloc(), which knows its size. ---- */
MAKE(clCreateBuffer, cl_mem, "buffer", (.backing = used_host_memory(flags, host, size)), CONTEXT, FLAGS, SIZE(size), HOST_IN(void *, host, size))
MAKE(clCreateBufferWithProperties, cl_mem, "buffer", (.backing = used_host_memory(flags, host, size)), CONTEXT, PROPERTIES(cl_mem_properties), FLAGS, SIZE(size), HOST_IN(void *, host, size))
MAKE(clCreateSubBuffer, cl_mem, "buffer", (.backing = traced_find(parent)), OBJECT(cl_mem, parent), FLAGS, BITS(cl_buffer_create_type, type), NUMBERS_AT(const void *, size_t, region, 2))
MAKE(clCreateImage, cl_mem, "image", (.backing = image_backing(flags, image, host)), CONTEXT, FLAGS, FORMAT, IMAGE, HOST_IN(void *, host, 1))
MAKE(clCreateImageWithProperties, cl_mem, "image", (.backing = image_backing(flags, image, host)), CONTEXT, PROPERTIES(cl_mem_properties), FLAGS, FORMAT, IMAGE, HOST_IN(void *, host, 1))
MAKE(clCreateImage2D, cl_mem, "image", (.backing = used_host_memory(flags, host, 1)), CONTEXT, FLAGS, FORMAT, SIZE(width), SIZE(height), SIZE(row), HOST_IN(void *, host, 1))
MAKE(clCreateImage3D, cl_mem, "image", (.backing = used_host_memory(flags, host, 1)), CONTEXT, FLAGS, FORMAT, SIZE(width), SIZE(height), SIZE(depth), SIZE(row), SIZE(slice), HOST_IN(void *, host, 1))
MAKE(clCreatePipe, cl_mem, "pipe", (), CONTEXT, FLAGS, NUMBER(cl_uint, packet_size), NUMBER(cl_uint, packets), PROPERTIES(cl_pipe_properties))
CALL(clRetainMemObject, (), COUNTED(cl_mem))
CALL(clReleaseMemObject, (), COUNTED(cl_mem))
CALL(clSetMemObjectDestructorCallback, (), COUNTED(cl_mem), CALLBACK(memory_callback))
CALL(clGetSupportedImageFormats, (), CONTEXT, FLAGS, BITS(cl_mem_object_type, type), NUMBER(cl_uint, room), ANSWER(cl_image_format *, formats, room * sizeof *formats), OUT(cl_uint, count))
CALL(clGetMemObjectInfo, (), OBJECT(cl_mem, memory), QUERY)
CALL(clGetImageInfo, (), OBJECT(cl_mem, image), QUERY)
CALL(clGetPipeInfo, (), OBJECT(cl_mem, pipe), QUERY)
MAKE(clCreateSampler, cl_sampler, "sampler", (), CONTEXT, NUMBER(cl_bool, normalized), BITS(cl_addressing_mode, addressing), BITS(cl_filter_mode, filter))
MAKE(clCreateSamplerWithProperties, cl_sampler, "sampler", (), CONTEXT, PROPERTIES(cl_sampler_properties))
CALL(clRetainSampler, (), COUNTED(cl_sampler))
CALL(clReleaseSampler, (), COUNTED(cl_sampler))
CALL(clGetSamplerInfo, (), OBJECT(cl_sampler, sampler), QUERY)

/* ---- Transfers ---- */
CALL(clEnqueueReadBuffer, (.settles = blocks), QUEUE, OBJECT(cl_mem, buffer), BLOCKS, SIZE(offset), SIZE(size), HOST_OUT(void *, host, size), EVENTS)
CALL(clEnqueueWriteBuffer, (), QUEUE, CHANGED(cl_mem, buffer), BLOCKS, SIZE(offset), SIZE(size), HOST_IN(const void *, host, size), EVENTS)
CALL(clEnqueueCopyBuffer, (), QUEUE, FROM_TO, SIZE(from_offset), SIZE(to_offset), SIZE(size), EVENTS)
CALL(clEnqueueFillBuffer, (), QUEUE, CHANGED(cl_mem, buffer), BYTES(pattern, period), SIZE(period), SIZE(offset), SIZE(size), EVENTS)
CALL(clEnqueueReadBufferRect, (.settles = blocks), QUEUE, OBJECT(cl_mem, buffer), BLOCKS, BOX, HOST_OUT(void *, host, box_end(b, region, 1, b_row, b_slice)), EVENTS)
CALL(clEnqueueWriteBufferRect, (), QUEUE, CHANGED(cl_mem, buffer), BLOCKS, BOX, HOST_IN(const void *, host, box_end(b, region, 1, b_row, b_slice)), EVENTS)
CALL(clEnqueueCopyBufferRect, (), QUEUE, FROM_TO, BOX, EVENTS)
CALL(clEnqueueReadImage, (.settles = blocks), QUEUE, OBJECT(cl_mem, image), BLOCKS, AREA, SIZE(row), SIZE(slice), HOST_OUT(void *, host, image_end(image, region, row, slice)), EVENTS)
CALL(clEnqueueWriteImage, (), QUEUE, CHANGED(cl_mem, image), BLOCKS, AREA, SIZE(row), SIZE(slice), HOST_IN(const void *, host, image_end(image, region, row, slice)), EVENTS)
CALL(clEnqueueCopyImage, (), QUEUE, FROM_TO, TRIPLE(from_origin), AREA, EVENTS)
CALL(clEnqueueCopyImageToBuffer, (), QUEUE, FROM_TO, AREA, SIZE(offset), EVENTS)
CALL(clEnqueueCopyBufferToImage, (), QUEUE, FROM_TO, SIZE(offset), AREA, EVENTS)
CALL(clEnqueueFillImage, (), QUEUE, CHANGED(cl_mem, image), NUMBERS_AT(const void *, cl_uint, colour, 4), AREA, EVENTS)
CALL(clEnqueueMigrateMemObjects, (.orders = true), QUEUE, OBJECTS(cl_mem, count, objects), BITS(cl_mem_migration_flags, flags), EVENTS)
SPECIAL(clEnqueueMapBuffer, void *, MAP_BUFFER_PARAMETERS, ERROR_PLACE)
SPECIAL(clEnqueueMapImage, void *, MAP_IMAGE_PARAMETERS(OUT(size_t, row), OUT(size_t, slice)), ERROR_PLACE)
CALL(clEnqueueUnmapMemObject, (.releases = host), QUEUE, CHANGED(cl_mem, memory), HOST_IN(void *, host, 1), EVENTS)

/* ---- Shared virtual memory ---- */
SPECIAL(clSVMAlloc, void *, CONTEXT, BITS(cl_svm_mem_flags, flags), SIZE(size), NUMBER(cl_uint, alignment))
SPECIAL(clSVMFree, void, CONTEXT, HOST_IN(void *, memory, 1))
CALL(clEnqueueSVMFree, (), QUEUE, NUMBER(cl_uint, count), ADDRESSES(void *, pointers, count), CALLBACK(free_callback), EVENTS)
CALL(clEnqueueSVMMemcpy, (.settles = blocks), QUEUE, BLOCKS, HOST_OUT(void *, to, size), HOST_IN(const void *, from, size), SIZE(size), EVENTS)
CALL(clEnqueueSVMMemFill, (), QUEUE, HOST_OUT(void *, to, size), BYTES(pattern, period), SIZE(period), SIZE(size), EVENTS)
CALL(clEnqueueSVMMap, (.settles = blocks), QUEUE, BLOCKS, BITS(cl_map_flags, flags), HOST_OUT(void *, memory, size), SIZE(size), EVENTS)
CALL(clEnqueueSVMUnmap, (), QUEUE, HOST_OUT(void *, memory, 1), EVENTS)
CALL(clEnqueueSVMMigrateMem, (.orders = true), QUEUE, NUMBER(cl_uint, count), ADDRESSES(const void *, pointers, count), NUMBERS(size_t, sizes, count), BITS(cl_mem_migration_flags, flags), EVENTS)

/* ---- Programs ---- */
MAKE(clCreateProgramWithSource, cl_program, "program", (.step = source_step(count, strings, lengths)), CONTEXT, SOURCE)
MAKE(clCreateProgramWithBinary, cl_program, "program", (), CONTEXT, DEVICES, NUMBERS(size_t, sizes, count), BINARIES, ANSWER(cl_int *, statuses, count * sizeof *statuses))
MAKE(clCreateProgramWithBuiltInKernels, cl_program, "program", (), CONTEXT, DEVICES, TEXT(names))
MAKE(clCreateProgramWithIL, cl_program, "program", (), CONTEXT, HOST_IN(const void *, il, size), SIZE(size))
MAKE(clCreateProgramWithILKHR, cl_program, "program", (), CONTEXT, HOST_IN(const void *, il, size), SIZE(size))
CALL(clRetainProgram, (), COUNTED(cl_program))
CALL(clReleaseProgram, (), COUNTED(cl_program))
CALL(clBuildProgram, (), CHANGED(cl_program, program), DEVICES, TEXT(options), CALLBACK(program_callback))
CALL(clCompileProgram, (), CHANGED(cl_program, program), DEVICES, TEXT(options), OBJECTS(cl_program, header_count, headers), TEXTS(names, header_count), CALLBACK(program_callback))
MAKE(clLinkProgram, cl_program, "program", (), CONTEXT, DEVICES, TEXT(options), OBJECTS(cl_program, part_count, parts), CALLBACK(program_callback))
CALL(clSetProgramReleaseCallback, (), COUNTED(cl_program), CALLBACK(program_callback))
CALL(clSetProgramSpecializationConstant, (), CHANGED(cl_program, program), NUMBER(cl_uint, id), SIZE(size), BYTES(value, size))
CALL(clGetProgramInfo, (), OBJECT(cl_program, program), BITS(cl_uint, query), SIZE(room), PROGRAM_ANSWER, OUT(size_t, size))
CALL(clGetProgramBuildInfo, (), OBJECT(cl_program, program), DEVICE, QUERY)

/* ---- Kernels ---- */
MAKE(clCreateKernel, cl_kernel, "kernel", (), OBJECT(cl_program, program), TEXT(name))
CALL(clCreateKernelsInProgram, (), OBJECT(cl_program, program), NUMBER(cl_uint, room), OUT_OBJECTS(cl_kernel, kernels, room), OUT(cl_uint, count))
MAKE(clCloneKernel, cl_kernel, "kernel", (.cloned = traced_find(kernel)), CONFIGURED)
CALL(clRetainKernel, (), COUNTED(cl_kernel))
CALL(clReleaseKernel, (), COUNTED(cl_kernel))
CALL(clSetKernelArg, (.step = setting_step(kernel, index, object_in(value, size))), KERNEL, NUMBER(cl_uint, index), SIZE(size), ARGUMENT(value, size))
CALL(clSetKernelArgSVMPointer, (.step = setting_step(kernel, index, memory ? host_region(memory, 1) : NULL)), KERNEL, NUMBER(cl_uint, index), HOST_IN(const void *, memory, 1))
CALL(clSetKernelExecInfo, (), CHANGED(cl_kernel, kernel), BITS(cl_kernel_exec_info, setting), SIZE(size), EXEC_INFO)
CALL(clGetKernelInfo, (), KERNEL, QUERY)
CALL(clGetKernelArgInfo, (), KERNEL, NUMBER(cl_uint, index), QUERY)
CALL(clGetKernelWorkGroupInfo, (), CONFIGURED, DEVICE, QUERY)
CALL(clGetKernelSubGroupInfo, (), KERNEL, DEVICE, BITS(cl_uint, query), SIZE(input_size), BYTES(input, input_size), SIZE(room), ANSWER(void *, value, room), OUT(size_t, size))
CALL(clEnqueueNDRangeKernel, (), QUEUE, LAUNCHED, NUMBER(cl_uint, dimensions), NUMBERS(size_t, offset, dimensions), NUMBERS(size_t, global, dimensions), NUMBERS(size_t, local, dimensions), EVENTS)
CALL(clEnqueueTask, (), QUEUE, LAUNCHED, EVENTS)
CALL(clEnqueueNativeKernel, (), QUEUE, UNTRACEABLE(native_function, function), HOST_IN(void *, arguments, size), SIZE(size), OBJECTS(cl_mem, count, objects), ADDRESSES(const void *, places, count), EVENTS)

/* ---- Events ---- */
MAKE(clCreateUserEvent, cl_event, "event", (), CONTEXT)
CALL(clSetUserEventStatus, (.orders = true), OBJECT(cl_event, event), SIGNED(cl_int, status))
CALL(clSetEventCallback, (.orders = true), OBJECT(cl_event, event), SIGNED(cl_int, status), CALLBACK(event_callback))
CALL(clRetainEvent, (), COUNTED(cl_event))
CALL(clReleaseEvent, (), COUNTED(cl_event))
CALL(clWaitForEvents, (.orders = true, .settles = true), OBJECTS(cl_event, count, events))
CALL(clGetEventInfo, (), OBJECT(cl_event, event), QUERY)
CALL(clGetEventProfilingInfo, (), OBJECT(cl_event, event), QUERY)
CALL(clEnqueueMarkerWithWaitList, (.orders = true), QUEUE, EVENTS)
CALL(clEnqueueBarrierWithWaitList, (.orders = true), QUEUE, EVENTS)
CALL(clEnqueueMarker, (.orders = true), QUEUE, EVENT_PLACE)
CALL(clEnqueueBarrier, (.orders = true), QUEUE)
CALL(clEnqueueWaitForEvents, (.orders = true), QUEUE, OBJECTS(cl_event, count, events))
