file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *.cl)
set(themes ${PROJECT_SOURCE_DIR}/suites/api/themes)
file(GLOB_RECURSE scenarios CONFIGURE_DEPENDS ${themes}/*.[ch])
set(embed ${PROJECT_SOURCE_DIR}/scripts/cmake/embed.cmake)
set(replay ${PROJECT_SOURCE_DIR}/harness/repro/replay.h)
add_custom_command(OUTPUT kernels.c DEPENDS ${kernels} ${scenarios} ${replay} ${embed} COMMENT "Embedding kernels"
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR} -DREPLAY_HEADER=${replay}
            -DSCENARIOS=${themes} -DOUTPUT=kernels.c -P ${embed})
add_library(clvet_kernels OBJECT kernels.c)
