file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(clvet_reference STATIC ${sources})
target_link_libraries(clvet_reference PUBLIC PkgConfig::MPFR PkgConfig::SLEEF m)
