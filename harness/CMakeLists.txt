file(GLOB sources CONFIGURE_DEPENDS base/*.c calls/*.c device/*.c repro/*.c results/*.c runner/*.c test/*.c)
add_library(clvet_harness STATIC ${sources})
target_link_libraries(clvet_harness PUBLIC clvet_reference PkgConfig::OPENCL PkgConfig::CJSON PkgConfig::PCRE2
                                           PkgConfig::DW Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(clvet_harness PUBLIC CLVET_VERSION="${PROJECT_VERSION}")
# The loader's functions are looked up at run time, so nothing else would keep it among the libraries.
target_link_options(clvet_harness INTERFACE LINKER:--no-as-needed)
set_source_files_properties(calls/calls.c repro/special.c repro/special_extensions.c
                            PROPERTIES COMPILE_OPTIONS -Wno-missing-field-initializers)

# An object library, because each command registers itself.
file(GLOB commands CONFIGURE_DEPENDS cli/*.c)
list(FILTER commands EXCLUDE REGEX "/main\\.c$")
add_library(clvet_cli OBJECT ${commands})
target_link_libraries(clvet_cli PUBLIC clvet_harness)
file(RELATIVE_PATH data_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/clvet)
target_compile_definitions(clvet_cli PRIVATE CLVET_DATA_FROM_BIN="${data_from_bin}")
