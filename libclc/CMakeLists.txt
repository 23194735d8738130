# An object library, because the command registers itself.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(clvet_libclc OBJECT ${sources})
target_link_libraries(clvet_libclc PUBLIC clvet_harness)
