volta_library(volta_bytecode
  SOURCES caches.c code.c decode.c emit.c gains.c image.c leeway.c listing.c lower.c lower_edges.c lower_floats.c
          lower_maths.c lower_waves.c measurements.c native.c native_block.c peephole.c points.c precision.c profile.c
          profile_ops.c reasons.c sizes.c song.c tick.c tick_waves.c uniforms.c watches.c
  USES volta_ir volta_vm)
