#include "runtime/devices/camera.h"

#include "runtime/draw/executor.h"
#include "runtime/media/child.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { FILLING, READY, SHOWN, FRAMES };

struct live_camera {
    arena memory;
    uint32_t number;
    const char *label;
    child_arguments command;
    device_witness witness;
    presence seen;
    child grabber;
    pthread_t reader;
    atomic_bool ended;
    pthread_mutex_t lock;
    picture frames[FRAMES];
    uint64_t read, shown, read_before; // Counts of frames; the last when the grabber started.
};

static void swap(picture *one, picture *other) {
    const picture held = *one;
    *one = *other;
    *other = held;
}

static void *read_frames(void *argument) {
    live_camera *self = argument;
    const size_t pixels = picture_pixels(&self->frames[FILLING]);
    while (fread(self->frames[FILLING].rgba, 4, pixels, self->grabber.pipe) == pixels) {
        pthread_mutex_lock(&self->lock);
        swap(&self->frames[FILLING], &self->frames[READY]);
        self->read++;
        pthread_mutex_unlock(&self->lock);
    }
    self->ended = true;
    return NULL;
}

static void prepare(void *argument) {
    live_camera *self = argument;
    const uint32_t width = self->frames[0].width, height = self->frames[0].height;
    for (int i = 0; i < FRAMES; i++)
        self->frames[i] = picture_new(&self->memory, width, height, false);
    self->label = text_format(&self->memory, "camera %u", self->number);
    child_add_words(
        &self->memory, &self->command,
        text_format(&self->memory,
                    "ffmpeg -nostdin -v quiet -f v4l2 -video_size %ux%u -i /dev/video%u -vf "
                    "scale=%u:%u:force_original_aspect_ratio=increase,crop=%u:%u -f rawvideo -pix_fmt rgba pipe:1",
                    width, height, self->number, width, height, width, height));
    VEC_PUSH(&self->memory, self->command, NULL); // Room for the end of the list, so that a start allocates nothing.
    self->command.count--;
}

live_camera *camera_new(uint32_t number, uint32_t width, uint32_t height, device_witness witness) {
    live_camera *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    *self = (live_camera){.number = number,
                          .witness = witness,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .frames = {{.width = width, .height = height}}};
    if (arena_guard(&self->memory, prepare, self))
        return self;
    camera_close(self);
    return NULL;
}

static void stop(live_camera *self) {
    kill(self->grabber.process, SIGKILL);
    pthread_join(self->reader, NULL);
    child_finish(&self->grabber);
}

void camera_tend(live_camera *self) {
    if (!presence_is_due(&self->seen, exec_seconds()))
        return;
    if (!self->grabber.process) {
        self->ended = false;
        self->read_before = self->read;
        int error = child_start(&self->memory, self->command, CHILD_SPEAKS, &self->grabber);
        error = error ? error : pthread_create(&self->reader, NULL, read_frames, self);
        if (error) {
            child_kill(&self->grabber);
            presence_note(&self->seen, &self->witness, self->label, "ffmpeg cannot start");
        }
    } else if (self->ended) {
        stop(self);
        presence_note(&self->seen, &self->witness, self->label, "it gives no picture");
    } else if (self->shown > self->read_before) {
        presence_note(&self->seen, &self->witness, self->label, NULL);
    }
}

const picture *camera_frame(live_camera *self, uint64_t *serial) {
    pthread_mutex_lock(&self->lock);
    if (self->shown != self->read)
        swap(&self->frames[READY], &self->frames[SHOWN]);
    *serial = self->shown = self->read;
    pthread_mutex_unlock(&self->lock);
    return *serial ? &self->frames[SHOWN] : NULL;
}

void camera_close(live_camera *self) {
    if (!self)
        return;
    if (self->grabber.process)
        stop(self);
    arena_release(&self->memory);
    free(self);
}
