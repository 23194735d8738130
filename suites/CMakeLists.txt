# An object library, because nothing refers to a suite: each registers itself when the program starts.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(clvet_suites OBJECT ${sources})
target_link_libraries(clvet_suites PUBLIC clvet_harness clvet_reference)
