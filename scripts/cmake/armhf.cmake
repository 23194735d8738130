# cmake -B build-armhf -DCMAKE_TOOLCHAIN_FILE=scripts/cmake/armhf.cmake
set(CMAKE_SYSTEM_PROCESSOR arm)
set(triplet arm-linux-gnueabihf)
set(emulator qemu-arm)
include(${CMAKE_CURRENT_LIST_DIR}/cross.cmake)
