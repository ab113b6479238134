volta_library(volta_compiler
  SOURCES elaborate/call.c elaborate/coerce.c elaborate/core_colours.c elaborate/core_controls.c
          elaborate/core_data.c elaborate/core_edges.c elaborate/core_fields.c elaborate/core_patterns.c
          elaborate/core_host.c elaborate/core_lights.c elaborate/core_loops.c elaborate/core_media.c
          elaborate/core_planes.c elaborate/core_scenes.c elaborate/core_songs.c elaborate/core_synth.c
          elaborate/bindings.c elaborate/bounds.c elaborate/core_memories.c elaborate/expr.c elaborate/externs.c
          elaborate/modules.c elaborate/namesakes.c elaborate/operators.c elaborate/outline.c elaborate/program.c
          elaborate/core_strings.c elaborate/core_tempo.c elaborate/resolve.c elaborate/shapes.c
          elaborate/arrangement.c elaborate/imports.c elaborate/index.c elaborate/probe.c elaborate/siblings.c
          elaborate/quantities.c elaborate/units.c elaborate/unknown.c elaborate/values.c
          link/columns.c link/gain.c link/grid.c link/homes.c link/lights.c link/link.c link/media.c link/nearest.c
          link/copy.c link/macro.c link/segments.c link/signals.c link/sleep.c link/slices.c link/substitute.c
          plan/affine.c plan/build.c plan/cautions.c plan/derive.c plan/edges.c plan/forward.c plan/fuse.c plan/gates.c
          plan/fuse_loops.c plan/improve.c plan/loops.c plan/passes.c plan/periods.c plan/planner.c plan/pool.c plan/refine.c
          plan/diagonals.c plan/reuse.c plan/schedule.c plan/simplify.c plan/unseen.c
  USES volta_ir volta_lang volta_stdlib)
