file(GLOB sources CONFIGURE_DEPENDS base/*.c device/*.c repro/*.c results/*.c runner/*.c test/*.c)
add_library(clvet_harness STATIC ${sources})
target_link_libraries(clvet_harness PUBLIC clvet_reference PkgConfig::OPENCL PkgConfig::CJSON PkgConfig::PCRE2
                                           Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(clvet_harness PUBLIC CLVET_VERSION="${PROJECT_VERSION}")

# OpenCL calls pass through repro/wrap_*.c, which can write them down for `clvet repro`.
file(GLOB wrappers CONFIGURE_DEPENDS repro/wrap_*.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${wrappers})
foreach(file IN LISTS wrappers)
    file(READ ${file} text)
    string(REGEX MATCHALL "\nWRAP[A-Z_]*\\([ \n]*cl[A-Za-z]+" options "${text}")
    list(TRANSFORM options REPLACE ".*\\([ \n]*" "LINKER:--wrap=")
    target_link_options(clvet_harness INTERFACE ${options})
endforeach()

# An object library, because each command registers itself.
file(GLOB commands CONFIGURE_DEPENDS cli/*.c)
list(FILTER commands EXCLUDE REGEX "/main\\.c$")
add_library(clvet_cli OBJECT ${commands})
target_link_libraries(clvet_cli PUBLIC clvet_harness)
file(RELATIVE_PATH data_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/clvet)
target_compile_definitions(clvet_cli PRIVATE CLVET_DATA_FROM_BIN="${data_from_bin}")
