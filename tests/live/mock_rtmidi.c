#include <rtmidi_c.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

RtMidiInPtr rtmidi_in_create(enum RtMidiApi api, const char *clientName, unsigned queueSizeLimit) {
    (void)api, (void)clientName, (void)queueSizeLimit;
    RtMidiInPtr made = calloc(1, sizeof *made);
    if (made)
        made->ok = true;
    return made;
}

void rtmidi_in_free(RtMidiInPtr device) {
    if (device->data)
        (void)fclose(device->data);
    free(device);
}

void rtmidi_in_ignore_types(RtMidiInPtr device, bool midiSysex, bool midiTime, bool midiSense) {
    (void)midiSysex, (void)midiSense;
    device->ok = !midiTime;
}

unsigned rtmidi_get_port_count(RtMidiPtr device) { return device->ok && !access("plugged", F_OK); }

int rtmidi_get_port_name(RtMidiPtr device, unsigned portNumber, char *bufOut, int *bufLen) {
    (void)device;
    return *bufLen = snprintf(bufOut, (size_t)*bufLen, "Tiny Keys %u", portNumber);
}

void rtmidi_open_port(RtMidiPtr device, unsigned portNumber, const char *portName) {
    (void)portNumber, (void)portName;
    device->data = fopen("plugged", "rb");
    device->ok = device->data;
}

double rtmidi_in_get_message(RtMidiInPtr device, unsigned char *message, size_t *size) {
    *size = feof(device->data) || ferror(device->data) ? 0 : fread(message, 1, 3, device->data);
    return 0;
}
