// Stands in for each board's LittleFS, over files in the current folder.
#pragma once

struct File {
    FILE *stream;
    operator bool() const { return stream; }
    int read(uint8_t *bytes, size_t count) { return (int)fread(bytes, 1, count, stream); }
    size_t write(const uint8_t *bytes, size_t count) { return fwrite(bytes, 1, count, stream); }
    void close() { (void)(stream && fclose(stream)); }
};

struct FileSystem {
    bool exists(const char *path) { return !access(path + 1, F_OK); }
    bool remove(const char *path) { return !unlink(path + 1); }
#if defined(TEENSYDUINO)
    bool begin(uint32_t) { return true; }
    File open(const char *path, uint8_t mode) { return {fopen(path + 1, mode ? "a" : "r")}; } // A Teensy appends.
#else
    bool begin(bool = false) { return true; }
    File open(const char *path, const char *mode) { return {fopen(path + 1, mode)}; }
#endif
};

#if defined(TEENSYDUINO)
enum { FILE_READ, FILE_WRITE };
typedef FileSystem LittleFS_Program;
#else
static FileSystem LittleFS;
#endif
