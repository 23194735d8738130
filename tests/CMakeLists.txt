pkg_check_modules(CMOCKA QUIET IMPORTED_TARGET cmocka)
if(NOT CMOCKA_FOUND)
    message(STATUS "cmocka is not installed: clvet's own tests are not built")
    return()
endif()

# One program for each file under unit/. They need no device.
file(GLOB units CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS units)
    get_filename_component(name ${source} NAME_WE)
    add_executable(unit_${name} ${source})
    target_link_libraries(unit_${name} PRIVATE clvet_suites clvet_kernels PkgConfig::CMOCKA)
    add_test(NAME ${name} COMMAND unit_${name})
endforeach()

add_executable(toy toy.c ../harness/cli/main.c)
target_link_libraries(toy PRIVATE clvet_cli clvet_kernels)

add_executable(list_api list_api.c)
target_link_libraries(list_api PRIVATE clvet_suites clvet_kernels)

# Shared libraries through which Python tests compare a reference with an oracle written in Python.
set_target_properties(clvet_reference PROPERTIES POSITION_INDEPENDENT_CODE ON)
file(GLOB bridges CONFIGURE_DEPENDS bridges/*.c)
foreach(source IN LISTS bridges)
    get_filename_component(name ${source} NAME_WE)
    add_library(bridge_${name} MODULE ${source})
    target_link_libraries(bridge_${name} PRIVATE clvet_reference Threads::Threads)
endforeach()

# The loader layer that makes a good driver faulty, and the program that lists its faults.
file(GLOB faults CONFIGURE_DEPENDS faults/*.c)
list(FILTER faults EXCLUDE REGEX "/list\\.c$")
add_library(fault_objects OBJECT ${faults})
set_target_properties(fault_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(fault_objects PUBLIC ${OPENCL_INCLUDE_DIRS})
target_link_libraries(fault_objects PUBLIC Threads::Threads m)
add_library(fault_layer MODULE)
target_link_libraries(fault_layer PRIVATE fault_objects)
add_executable(list_faults faults/list.c)
target_link_libraries(list_faults PRIVATE fault_objects)
