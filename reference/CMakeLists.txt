file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(clvet_reference STATIC ${sources})
target_link_libraries(clvet_reference PUBLIC PkgConfig::MPFR PkgConfig::SLEEF m)

# The math judge picks among these at run time, so the program still runs on any x86-64.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$")
    set_source_files_properties(math/vector/avx2.c PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
    set_source_files_properties(math/vector/avx512.c PROPERTIES COMPILE_OPTIONS "-mavx512f;-mavx512dq")
endif()
