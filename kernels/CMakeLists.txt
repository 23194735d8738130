file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *.cl)
set(embed ${PROJECT_SOURCE_DIR}/scripts/cmake/embed.cmake)
set(replay ${PROJECT_SOURCE_DIR}/harness/repro/replay.h)
add_custom_command(OUTPUT kernels.c DEPENDS ${kernels} ${replay} ${embed} COMMENT "Embedding kernels"
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR} -DREPLAY_HEADER=${replay}
            -DOUTPUT=kernels.c -P ${embed})
add_library(clvet_kernels OBJECT kernels.c)
