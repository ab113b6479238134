volta_library(volta_draw
  SOURCES executor.c flush.c gpu.c gpu_adopt.c gpu_device.c gpu_open.c gpu_textures.c inherit.c jit.c reference.c
          vm.c vm_pixels.c
  USES volta_bytecode volta_compiler volta_os volta_reference volta_shader volta_absent)
volta_optional(volta_draw GL gl.c gl_context.c)
volta_optional(volta_draw WGPU HEADERS wgpu.c wgpu_device.c)
set_source_files_properties(jit.c PROPERTIES COMPILE_DEFINITIONS VOLTA_VERSION="${PROJECT_VERSION}")
set_source_files_properties(wgpu_device.c PROPERTIES COMPILE_DEFINITIONS WGPU_LIBRARY_PATH="${WGPU_LIBRARY}")
