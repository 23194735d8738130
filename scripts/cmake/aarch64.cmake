# cmake -B build-aarch64 -DCMAKE_TOOLCHAIN_FILE=scripts/cmake/aarch64.cmake
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(triplet aarch64-linux-gnu)
set(emulator qemu-aarch64)
include(${CMAKE_CURRENT_LIST_DIR}/cross.cmake)
