pkg_check_modules(PICTURES REQUIRED IMPORTED_TARGET GLOBAL libpng libjpeg libexif)
pkg_check_modules(TYPE REQUIRED IMPORTED_TARGET GLOBAL freetype2 harfbuzz fribidi fontconfig)
pkg_check_modules(SOUND REQUIRED IMPORTED_TARGET GLOBAL sndfile soxr)
volta_library(volta_media
  SOURCES child.c decode.c files.c video_writer.c font.c midi.c picture.c video_reader.c resample.c sheet.c sound.c transients.c type.c
          type_shape.c type_small.c
  USES volta_ir PkgConfig::PICTURES PkgConfig::TYPE PkgConfig::SOUND m)
