#include "runtime/compare/playback.h"

bool playback_start(playback *self, executor *opened, play_program *program, double start) {
    self->drawer = opened;
    if (opened)
        transport_open(&self->transport, program, start);
    return opened != NULL;
}

bool playback_draw(playback *self, int64_t tick, picture *frame, exec_error *error) {
    const exec_backend *backend = self->drawer->backend;
    while (self->transport.tick < tick)
        if (transport_advance(&self->transport, tick) && !backend->step(self->drawer, &self->transport.given, error))
            return false;
    return backend->finish(self->drawer, error) && backend->read(self->drawer, frame->rgba, error);
}

void playback_close(playback *self) {
    transport_close(&self->transport);
    if (self->drawer)
        self->drawer->backend->close(self->drawer);
    *self = (playback){0};
}
