# What the toolchain files share. They set `triplet` and `emulator`.
# The target's libraries are Debian's multiarch packages: installed, or unpacked under CLVET_SYSROOT.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_C_COMPILER ${triplet}-gcc)
set(CMAKE_LIBRARY_ARCHITECTURE ${triplet})
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CLVET_SYSROOT)

set(libraries ${CLVET_SYSROOT}/usr/lib/${triplet})
set(ENV{PKG_CONFIG_LIBDIR} ${libraries}/pkgconfig:${CLVET_SYSROOT}/usr/share/pkgconfig)
if(CLVET_SYSROOT)
    set(ENV{PKG_CONFIG_SYSROOT_DIR} ${CLVET_SYSROOT})
    set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES ${CLVET_SYSROOT}/usr/include ${CLVET_SYSROOT}/usr/include/${triplet})
    set(CMAKE_LIBRARY_PATH ${libraries})
endif()

# For ctest alone: the build runs no program of the target.
set(CMAKE_CROSSCOMPILING_EMULATOR ${emulator} -L /usr/${triplet} -E LD_LIBRARY_PATH=${libraries})
