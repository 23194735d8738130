# Object libraries, because nothing refers to a suite or a command: each registers itself when the program starts.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB commands CONFIGURE_DEPENDS */command.c)
list(REMOVE_ITEM sources ${commands})
add_library(clvet_suites OBJECT ${sources})
target_link_libraries(clvet_suites PUBLIC clvet_harness clvet_reference)

add_library(clvet_suite_commands OBJECT ${commands})
target_link_libraries(clvet_suite_commands PUBLIC clvet_harness)
