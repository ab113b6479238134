volta_library(volta_media SOURCES midi.c midi_notes.c resample.c sheet.c transients.c type_small.c video_reader.c video_writer.c
  USES volta_ir volta_os volta_absent)
volta_optional(volta_media PICTURES decode.c deflate.c png.c)
volta_optional(volta_media FONTS font.c type.c type_shape.c)
volta_optional(volta_media SOUND_FILES sound.c)
