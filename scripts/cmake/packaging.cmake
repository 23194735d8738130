# Install rules, and CPack's Debian package and source archive.

# Failure messages name source files, so without this the binary would depend on where it was built.
foreach(target clvet clvet_cli clvet_harness clvet_kernels clvet_libclc clvet_reference clvet_suites)
    target_compile_options(${target} PRIVATE "SHELL:\"-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=\""
                                             "SHELL:\"-ffile-prefix-map=${PROJECT_BINARY_DIR}=build\"")
endforeach()

set(mode_755 OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

install(TARGETS clvet)
install(DIRECTORY reports/clvet_reports DESTINATION ${CMAKE_INSTALL_DATADIR}/clvet/reports
        PATTERN __pycache__ EXCLUDE)
install(FILES docs/results.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/clvet)
install(FILES docs/clvet.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES scripts/completion.bash RENAME clvet
        DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/bash-completion/completions)
# The manual links to the templates and baselines in ci/, so the two keep their places side by side.
install(DIRECTORY docs ci DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN clvet.1 EXCLUDE
        REGEX "/(slurm\\.sh|smoke)$" PERMISSIONS ${mode_755})
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE RENAME copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The clvet contributors" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION "Checks that an OpenCL driver is right, and measures how fast it is.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS ${mode_755}) # whatever the umask

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "python3 (>= 3.10), python3-jinja2")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd, gnuplot-nox | gnuplot")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang, llvm, spirv-tools")

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME clvet-${PROJECT_VERSION})
# The archive leaves out build folders, hidden folders and __pycache__.
# These expressions are matched against whole paths, and the folders above the source may have any name,
# so what is special in them is escaped.
string(REGEX REPLACE "[][+.*()^$?|\\\\]" "\\\\\\0" source_pattern "${PROJECT_SOURCE_DIR}")
string(REGEX REPLACE "[][+.*()^$?|\\\\]" "\\\\\\0" binary_pattern "${PROJECT_BINARY_DIR}")
set(CPACK_SOURCE_IGNORE_FILES "^${binary_pattern}/" "^${source_pattern}/build[^/]*/"
                              "^${source_pattern}/(.*/)?(\\.[^/]*|__pycache__)/")
include(CPack)
