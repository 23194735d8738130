"""What test_api.py counts the api suite against, and what the suite leaves to other tests or leaves out."""

# The errors that the API specification gives each call, without those of a lack of memory. A bare NAME is
# CL_INVALID_NAME, and a word in lower case is one of GROUPS.
GROUPS = {
    "enqueue": "COMMAND_QUEUE CONTEXT EVENT_WAIT_LIST",
    "blocking": "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
}
SPECIFIED = """
clBuildProgram: BINARY BUILD_OPTIONS DEVICE OPERATION PROGRAM VALUE CL_BUILD_PROGRAM_FAILURE
    CL_COMPILER_NOT_AVAILABLE
clCloneKernel: KERNEL
clCompileProgram: COMPILER_OPTIONS CONTEXT DEVICE OPERATION PROGRAM VALUE CL_COMPILER_NOT_AVAILABLE
    CL_COMPILE_PROGRAM_FAILURE
clCreateBuffer: BUFFER_SIZE CONTEXT HOST_PTR VALUE
clCreateBufferWithProperties: BUFFER_SIZE CONTEXT HOST_PTR PROPERTY VALUE
clCreateCommandQueue: CONTEXT DEVICE QUEUE_PROPERTIES VALUE
clCreateCommandQueueWithProperties: CONTEXT DEVICE QUEUE_PROPERTIES VALUE
clCreateContext: DEVICE PLATFORM PROPERTY VALUE CL_DEVICE_NOT_AVAILABLE
clCreateContextFromType: DEVICE_TYPE PLATFORM PROPERTY VALUE CL_DEVICE_NOT_AVAILABLE CL_DEVICE_NOT_FOUND
clCreateImage: CONTEXT HOST_PTR IMAGE_DESCRIPTOR IMAGE_FORMAT_DESCRIPTOR IMAGE_SIZE OPERATION VALUE
    CL_IMAGE_FORMAT_NOT_SUPPORTED
clCreateImage2D: CONTEXT HOST_PTR IMAGE_FORMAT_DESCRIPTOR IMAGE_SIZE OPERATION VALUE
    CL_IMAGE_FORMAT_NOT_SUPPORTED
clCreateImage3D: CONTEXT HOST_PTR IMAGE_FORMAT_DESCRIPTOR IMAGE_SIZE OPERATION VALUE
    CL_IMAGE_FORMAT_NOT_SUPPORTED
clCreateImageWithProperties: CONTEXT HOST_PTR IMAGE_DESCRIPTOR IMAGE_FORMAT_DESCRIPTOR IMAGE_SIZE OPERATION
    PROPERTY VALUE CL_IMAGE_FORMAT_NOT_SUPPORTED
clCreateKernel: KERNEL_DEFINITION KERNEL_NAME PROGRAM PROGRAM_EXECUTABLE VALUE
clCreateKernelsInProgram: PROGRAM PROGRAM_EXECUTABLE VALUE
clCreatePipe: CONTEXT OPERATION PIPE_SIZE VALUE
clCreateProgramWithBinary: BINARY CONTEXT DEVICE VALUE
clCreateProgramWithBuiltInKernels: CONTEXT DEVICE VALUE
clCreateProgramWithIL: CONTEXT OPERATION VALUE
clCreateProgramWithSource: CONTEXT VALUE
clCreateSampler: CONTEXT OPERATION VALUE
clCreateSamplerWithProperties: CONTEXT OPERATION VALUE
clCreateSubBuffer: BUFFER_SIZE MEM_OBJECT VALUE CL_MISALIGNED_SUB_BUFFER_OFFSET
clCreateSubDevices: DEVICE DEVICE_PARTITION_COUNT VALUE CL_DEVICE_PARTITION_FAILED
clCreateUserEvent: CONTEXT
clEnqueueBarrier: COMMAND_QUEUE
clEnqueueBarrierWithWaitList: enqueue
clEnqueueCopyBuffer: enqueue MEM_OBJECT VALUE CL_MEM_COPY_OVERLAP CL_MISALIGNED_SUB_BUFFER_OFFSET
clEnqueueCopyBufferRect: enqueue MEM_OBJECT VALUE CL_MEM_COPY_OVERLAP CL_MISALIGNED_SUB_BUFFER_OFFSET
clEnqueueCopyBufferToImage: enqueue IMAGE_SIZE MEM_OBJECT OPERATION VALUE CL_IMAGE_FORMAT_NOT_SUPPORTED
    CL_MISALIGNED_SUB_BUFFER_OFFSET
clEnqueueCopyImage: enqueue IMAGE_SIZE MEM_OBJECT OPERATION VALUE CL_IMAGE_FORMAT_MISMATCH
    CL_IMAGE_FORMAT_NOT_SUPPORTED CL_MEM_COPY_OVERLAP
clEnqueueCopyImageToBuffer: enqueue IMAGE_SIZE MEM_OBJECT OPERATION VALUE CL_IMAGE_FORMAT_NOT_SUPPORTED
    CL_MISALIGNED_SUB_BUFFER_OFFSET
clEnqueueFillBuffer: enqueue MEM_OBJECT VALUE CL_MISALIGNED_SUB_BUFFER_OFFSET
clEnqueueFillImage: enqueue IMAGE_SIZE MEM_OBJECT OPERATION VALUE CL_IMAGE_FORMAT_NOT_SUPPORTED
clEnqueueMapBuffer: enqueue blocking MEM_OBJECT OPERATION VALUE CL_MAP_FAILURE
    CL_MISALIGNED_SUB_BUFFER_OFFSET
clEnqueueMapImage: enqueue blocking IMAGE_SIZE MEM_OBJECT OPERATION VALUE CL_IMAGE_FORMAT_NOT_SUPPORTED
    CL_MAP_FAILURE
clEnqueueMarker: COMMAND_QUEUE VALUE
clEnqueueMarkerWithWaitList: enqueue
clEnqueueMigrateMemObjects: enqueue MEM_OBJECT VALUE
clEnqueueNDRangeKernel: enqueue GLOBAL_OFFSET GLOBAL_WORK_SIZE IMAGE_SIZE KERNEL KERNEL_ARGS OPERATION
    PROGRAM_EXECUTABLE WORK_DIMENSION WORK_GROUP_SIZE WORK_ITEM_SIZE CL_IMAGE_FORMAT_NOT_SUPPORTED
    CL_MISALIGNED_SUB_BUFFER_OFFSET
clEnqueueNativeKernel: enqueue MEM_OBJECT OPERATION VALUE
clEnqueueReadBuffer: enqueue blocking MEM_OBJECT OPERATION VALUE CL_MISALIGNED_SUB_BUFFER_OFFSET
clEnqueueReadBufferRect: enqueue blocking MEM_OBJECT OPERATION VALUE CL_MISALIGNED_SUB_BUFFER_OFFSET
clEnqueueReadImage: enqueue blocking IMAGE_SIZE MEM_OBJECT OPERATION VALUE CL_IMAGE_FORMAT_NOT_SUPPORTED
clEnqueueSVMFree: COMMAND_QUEUE EVENT_WAIT_LIST OPERATION VALUE
clEnqueueSVMMap: enqueue blocking OPERATION VALUE
clEnqueueSVMMemFill: enqueue OPERATION VALUE
clEnqueueSVMMemcpy: enqueue blocking OPERATION VALUE CL_MEM_COPY_OVERLAP
clEnqueueSVMMigrateMem: enqueue OPERATION VALUE
clEnqueueSVMUnmap: enqueue OPERATION VALUE
clEnqueueTask: enqueue IMAGE_SIZE KERNEL KERNEL_ARGS OPERATION PROGRAM_EXECUTABLE WORK_GROUP_SIZE
    CL_IMAGE_FORMAT_NOT_SUPPORTED CL_MISALIGNED_SUB_BUFFER_OFFSET
clEnqueueUnmapMemObject: enqueue MEM_OBJECT VALUE
clEnqueueWaitForEvents: COMMAND_QUEUE CONTEXT VALUE
clEnqueueWriteBuffer: enqueue blocking MEM_OBJECT OPERATION VALUE CL_MISALIGNED_SUB_BUFFER_OFFSET
clEnqueueWriteBufferRect: enqueue blocking MEM_OBJECT OPERATION VALUE CL_MISALIGNED_SUB_BUFFER_OFFSET
clEnqueueWriteImage: enqueue blocking IMAGE_SIZE MEM_OBJECT OPERATION VALUE CL_IMAGE_FORMAT_NOT_SUPPORTED
clFinish: COMMAND_QUEUE
clFlush: COMMAND_QUEUE
clGetCommandQueueInfo: COMMAND_QUEUE VALUE
clGetContextInfo: CONTEXT VALUE
clGetDeviceAndHostTimer: DEVICE OPERATION VALUE
clGetDeviceIDs: DEVICE_TYPE PLATFORM VALUE CL_DEVICE_NOT_FOUND
clGetDeviceInfo: DEVICE VALUE
clGetEventInfo: EVENT VALUE
clGetEventProfilingInfo: EVENT VALUE CL_PROFILING_INFO_NOT_AVAILABLE
clGetHostTimer: DEVICE OPERATION VALUE
clGetImageInfo: MEM_OBJECT VALUE
clGetKernelArgInfo: ARG_INDEX KERNEL VALUE CL_KERNEL_ARG_INFO_NOT_AVAILABLE
clGetKernelInfo: KERNEL VALUE
clGetKernelSubGroupInfo: DEVICE KERNEL OPERATION VALUE
clGetKernelWorkGroupInfo: DEVICE KERNEL VALUE
clGetMemObjectInfo: MEM_OBJECT VALUE
clGetPipeInfo: MEM_OBJECT VALUE
clGetPlatformIDs: VALUE
clGetPlatformInfo: PLATFORM VALUE
clGetProgramBuildInfo: DEVICE PROGRAM VALUE
clGetProgramInfo: PROGRAM PROGRAM_EXECUTABLE VALUE
clGetSamplerInfo: SAMPLER VALUE
clGetSupportedImageFormats: CONTEXT VALUE
clLinkProgram: CONTEXT DEVICE LINKER_OPTIONS OPERATION PROGRAM VALUE CL_LINKER_NOT_AVAILABLE
    CL_LINK_PROGRAM_FAILURE
clReleaseCommandQueue: COMMAND_QUEUE
clReleaseContext: CONTEXT
clReleaseDevice: DEVICE
clReleaseEvent: EVENT
clReleaseKernel: KERNEL
clReleaseMemObject: MEM_OBJECT
clReleaseProgram: PROGRAM
clReleaseSampler: SAMPLER
clRetainCommandQueue: COMMAND_QUEUE
clRetainContext: CONTEXT
clRetainDevice: DEVICE
clRetainEvent: EVENT
clRetainKernel: KERNEL
clRetainMemObject: MEM_OBJECT
clRetainProgram: PROGRAM
clRetainSampler: SAMPLER
clSetContextDestructorCallback: CONTEXT VALUE
clSetDefaultDeviceCommandQueue: COMMAND_QUEUE CONTEXT DEVICE OPERATION
clSetEventCallback: EVENT VALUE
clSetKernelArg: ARG_INDEX ARG_SIZE ARG_VALUE CONTEXT DEVICE_QUEUE KERNEL MEM_OBJECT SAMPLER
    CL_MAX_SIZE_RESTRICTION_EXCEEDED
clSetKernelArgSVMPointer: ARG_INDEX ARG_VALUE KERNEL OPERATION
clSetKernelExecInfo: KERNEL OPERATION VALUE
clSetMemObjectDestructorCallback: MEM_OBJECT VALUE
clSetProgramReleaseCallback: OPERATION PROGRAM VALUE
clSetProgramSpecializationConstant: OPERATION PROGRAM SPEC_ID VALUE CL_COMPILER_NOT_AVAILABLE
clSetUserEventStatus: EVENT OPERATION VALUE
clUnloadPlatformCompiler: PLATFORM
clWaitForEvents: blocking CONTEXT EVENT VALUE
"""

# Each key is a pattern for "CALL", "CALL QUERY" or "CALL ERROR". These name the test that judges it.
TESTED_ELSEWHERE = {
    "clGetKernelSubGroupInfo CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT": "subgroup/queries/size_for_count",
    "clCreateSubBuffer CL_INVALID_BUFFER_SIZE": "buffer/error/sub_buffer/empty",
    "clCreateSubBuffer CL_MISALIGNED_SUB_BUFFER_OFFSET": "buffer/error/sub_buffer/misaligned",
    "clEnqueueReadBuffer CL_INVALID_OPERATION": "buffer/error/read/host_no_access",
    "clEnqueueWriteBuffer CL_INVALID_OPERATION": "buffer/error/write/host_no_access",
    "clEnqueueCopyBuffer CL_MEM_COPY_OVERLAP": "buffer/error/copy/overlap",
    "clEnqueueCopyBufferRect CL_MEM_COPY_OVERLAP": "buffer/error/rect/overlap",
    "clEnqueueCopyImage CL_MEM_COPY_OVERLAP": "image/error/copy/overlap",
    "clEnqueueCopyImage CL_IMAGE_FORMAT_MISMATCH": "image/error/copy/format_mismatch",
    "clBuildProgram CL_BUILD_PROGRAM_FAILURE": "program/error/syntax",
    "clBuildProgram CL_INVALID_OPERATION": "program/build/again_with_kernel",
    "cl*Program* CL_INVALID_BINARY": "program/binary/invalid",
    "clCompileProgram CL_COMPILE_PROGRAM_FAILURE": "program/error/compile",
    "clLinkProgram CL_LINK_PROGRAM_FAILURE": "program/error/link",
}

UNLIKE_DEVICES = "It needs a context of devices that differ in this."
LEFT_OUT = {
    "clGetDeviceInfo CL_DEVICE_QUEUE_PROPERTIES": "It is the old name of CL_DEVICE_QUEUE_ON_HOST_PROPERTIES.",
    "clGetSamplerInfo CL_SAMPLER_MIP_FILTER_MODE": "It belongs to cl_khr_mipmap_image.",
    "clGetSamplerInfo CL_SAMPLER_LOD_M??": "It belongs to cl_khr_mipmap_image.",
    "clGetKernelWorkGroupInfo CL_KERNEL_GLOBAL_WORK_SIZE": "Only a built-in kernel has it.",
    "* CL_OUT_OF_*": "A test cannot make memory run out at a chosen call.",
    "* CL_MEM_OBJECT_ALLOCATION_FAILURE": "A test cannot make memory run out at a chosen call.",
    "* CL_MAP_FAILURE": "A test cannot make a mapping fail.",
    "* CL_INVALID_GL_OBJECT": "It belongs to sharing with OpenGL.",
    "* CL_INVALID_MIP_LEVEL": "It belongs to sharing with OpenGL, and to cl_khr_mipmap_image.",
    "* CL_INVALID_PLATFORM": "A NULL platform is the implementation's to define, and any other is undefined.",
    "* CL_DEVICE_NOT_AVAILABLE": "A test cannot make its device unavailable.",
    "* CL_COMPILER_NOT_AVAILABLE": "None of the stacks that clvet is tested on lacks a compiler.",
    "* CL_LINKER_NOT_AVAILABLE": "None of the stacks that clvet is tested on lacks a linker.",
    "clCreateSubDevices CL_DEVICE_PARTITION_FAILED": "No request is sure to meet only this condition.",
    "clEnqueue* CL_MISALIGNED_SUB_BUFFER_OFFSET": UNLIKE_DEVICES,
    "clEnqueue* CL_INVALID_IMAGE_SIZE": UNLIKE_DEVICES,
    "clEnqueue* CL_IMAGE_FORMAT_NOT_SUPPORTED": UNLIKE_DEVICES,
    "clEnqueue*Image* CL_INVALID_OPERATION": UNLIKE_DEVICES,
    "clEnqueue* CL_INVALID_PROGRAM_EXECUTABLE": UNLIKE_DEVICES,
    "clCreateKernel CL_INVALID_KERNEL_DEFINITION": UNLIKE_DEVICES,
    "clEnqueueNDRangeKernel CL_INVALID_OPERATION": "It needs SVM that the device cannot use.",
    "clEnqueueTask CL_INVALID_OPERATION": "It needs SVM that the device cannot use.",
    "clSetKernelArgSVMPointer CL_INVALID_ARG_VALUE": "The text does not say which values are invalid.",
    "clSetKernelArg CL_MAX_SIZE_RESTRICTION_EXCEEDED": "It needs SPIR-V 1.1's MaxByteOffset.",
    "clGetKernel*GroupInfo CL_INVALID_DEVICE": "It needs a second device: NULL stands for the only one.",
    "clGetKernelArgInfo CL_KERNEL_ARG_INFO_NOT_AVAILABLE": "A driver may always have the information.",
    "clSetProgramReleaseCallback CL_INVALID_[PV]*": "Only OpenCL 2.2 has the feature.",
}
