# The two GPU back ends. Neither links a driver, and one whose headers are missing is built to say so.
volta_library(volta_draw_gpu SOURCES gpu.c gpu_adopt.c gpu_device.c gpu_open.c gpu_textures.c
  USES volta_draw volta_shader volta_compiler volta_bytecode volta_vm)

function(volta_absent_backend name remedy)
  if(remedy)
    message(STATUS "The ${name} back end is left out: ${remedy}")
  endif()
  volta_library(volta_draw_${name} SOURCES gpu_absent.c USES volta_draw)
  target_compile_definitions(volta_draw_${name} PRIVATE ABSENT_BACKEND=exec_${name} ABSENT_NAME="${name}"
                                                        ABSENT_REMEDY="${remedy}")
endfunction()
volta_absent_backend(none "") # So that a machine with both back ends still compiles and lints the stand-in.

pkg_check_modules(EPOXY IMPORTED_TARGET epoxy)
if(EPOXY_FOUND)
  volta_library(volta_draw_gl SOURCES gl.c gl_context.c USES volta_draw_gpu PkgConfig::EPOXY ${CMAKE_DL_LIBS})
else()
  volta_absent_backend(gl "install libepoxy-dev")
endif()

find_path(WGPU_INCLUDE_DIR wgpu.h HINTS ${PROJECT_SOURCE_DIR}/.deps/wgpu/include PATH_SUFFIXES webgpu)
find_library(WGPU_LIBRARY wgpu_native HINTS ${PROJECT_SOURCE_DIR}/.deps/wgpu/lib)
if(WGPU_INCLUDE_DIR AND WGPU_LIBRARY)
  volta_library(volta_draw_wgpu SOURCES wgpu.c wgpu_device.c USES volta_draw_gpu ${CMAKE_DL_LIBS})
  target_include_directories(volta_draw_wgpu SYSTEM PRIVATE ${WGPU_INCLUDE_DIR})
  target_compile_definitions(volta_draw_wgpu PRIVATE WGPU_LIBRARY_PATH="${WGPU_LIBRARY}")
else()
  volta_absent_backend(wgpu "run ./run test --full to fetch wgpu-native 27")
endif()
