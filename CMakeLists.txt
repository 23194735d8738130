cmake_minimum_required(VERSION 3.18)
project(clvet VERSION 0.2.0 LANGUAGES C DESCRIPTION "OpenCL conformance and benchmark suite")

option(CLVET_WERROR "Treat warnings as errors" OFF)
option(CLVET_TESTS "Build clvet's own tests where cmocka is installed" ON)
option(CLVET_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(OPENCL REQUIRED IMPORTED_TARGET OpenCL)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(DW REQUIRED IMPORTED_TARGET libdw)
pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET mpfr>=4.2)
pkg_check_modules(SLEEF REQUIRED IMPORTED_TARGET sleef)

include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64 CL_TARGET_OPENCL_VERSION=300
                        CL_USE_DEPRECATED_OPENCL_1_0_APIS CL_USE_DEPRECATED_OPENCL_1_1_APIS
                        CL_USE_DEPRECATED_OPENCL_1_2_APIS CL_USE_DEPRECATED_OPENCL_2_2_APIS)
# A fused multiply-add in a reference would make the verdict depend on the host.
add_compile_options(-Wall -Wextra -ffp-contract=off $<$<BOOL:${CLVET_WERROR}>:-Werror>)
if(CLVET_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()

add_subdirectory(reference)
add_subdirectory(kernels)
add_subdirectory(harness)
add_subdirectory(libclc)
add_subdirectory(suites)

add_executable(clvet harness/cli/main.c)
target_link_libraries(clvet PRIVATE clvet_cli clvet_libclc clvet_suites clvet_suite_commands clvet_kernels)

# An installed clvet finds the reports package in its data folder; one in a build tree finds it here.
if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/reports ${PROJECT_BINARY_DIR}/reports SYMBOLIC)
endif()

include(scripts/cmake/packaging.cmake)

if(CLVET_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
