// Stands in for WLED's header, with only what ports/wled/volta.cpp uses. Its file system is the working folder.
#pragma once

#include <ctype.h>
#include <dirent.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#define BLACK 0U
#define RGBW32(r, g, b, w) (uint32_t(w) << 24 | uint32_t(r) << 16 | uint32_t(g) << 8 | uint32_t(b))
#define R(colour) uint8_t((colour) >> 16)
#define G(colour) uint8_t((colour) >> 8)
#define B(colour) uint8_t(colour)
#define SEGMENT (*strip.current)
#define SEGENV SEGMENT
#define SEGCOLOR(i) SEGMENT.colours[i]
#define SEG_W SEGMENT.width
#define SEG_H SEGMENT.height
#define SEGLEN (SEG_W * SEG_H)
#define REGISTER_USERMOD(name) Usermod *const usermod = &name

#include "tests/wled/host.h"

struct Segment : host_segment {
    bool is2D() const { return width > 1 && height > 1; }
    void setPixelColor(int i, uint32_t colour) { pixels[i] = colour; }
    void setPixelColorXY(int x, int y, uint32_t colour) { pixels[y * width + x] = colour; }
    void fill(uint32_t colour) {
        for (int i = 0; i < width * height; i++)
            pixels[i] = colour;
    }
};

struct Strip {
    unsigned long now;
    Segment *current;
    uint8_t addEffect(uint8_t id, void (*draw)(), const char *description);
};

// A copy takes the open file over, which is all of the real class's sharing that the usermod needs.
class File {
    FILE *file = nullptr;
    DIR *folder = nullptr;
    char path[256] = "";

  public:
    File() = default;
    File(const char *name, const char *mode) {
        snprintf(path, sizeof path, "%s", name);
        folder = *name ? nullptr : opendir(".");
        file = *name ? fopen(name, mode) : nullptr;
    }
    File(File &&other) { *this = static_cast<File &&>(other); }
    File &operator=(File &&other) {
        close();
        file = other.file, folder = other.folder;
        memcpy(path, other.path, sizeof path);
        other.file = nullptr, other.folder = nullptr;
        return *this;
    }
    ~File() { close(); }
    explicit operator bool() const { return file || folder; }
    const char *name() const { return path; }
    size_t size() const {
        struct stat about;
        return stat(path, &about) ? 0 : size_t(about.st_size);
    }
    int read() { return fgetc(file); }
    size_t read(uint8_t *bytes, size_t count) { return fread(bytes, 1, count, file); }
    size_t write(uint8_t byte) { return write(&byte, 1); }
    size_t write(const uint8_t *bytes, size_t count) { return fwrite(bytes, 1, count, file); }
    File openNextFile() {
        const dirent *entry = readdir(folder);
        return entry ? File(entry->d_name, "r") : File();
    }
    void close() {
        if (file)
            fclose(file);
        if (folder)
            closedir(folder);
        file = nullptr, folder = nullptr;
    }
};

struct FileSystem {
    File open(const char *path, const char *mode) { return File(path + 1, mode); }
};

// Stands for any part of a JSON document, and prints each value as a line "key=value".
struct JsonObject {
    FILE *out;
    const char *key;
    bool isNull() const { return false; }
    JsonObject operator[](const char *inner) const { return {out, inner}; }
    JsonObject createNestedObject(const char *inner) const { return {out, inner}; }
    JsonObject createNestedArray(const char *inner) const { return {out, inner}; }
    void operator=(int value) const { fprintf(out, "%s=%d\n", key, value); }
    void add(const char *value) const { fprintf(out, "%s=%s\n", key, value); }
};

struct Usermod {
    virtual void setup() {}
    virtual void loop() {}
    virtual void addToJsonInfo(JsonObject &) {}
};

enum { TOKI_TS_NONE };
struct Toki {
    uint8_t getTimeSource() const;
};

extern Toki toki;
extern time_t localTime;
extern Usermod *const usermod;
extern Strip strip;
extern FileSystem WLED_FS;
extern bool gammaCorrectCol;
extern uint8_t cacheInvalidate;
uint8_t gamma8(uint8_t byte);
unsigned long millis();
void *d_malloc(size_t bytes);
void *d_calloc(size_t count, size_t bytes);
void d_free(void *block);
