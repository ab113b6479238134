#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for cfmakeraw and flock.
#include "runtime/os/serial.h"

#include "runtime/os/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/file.h>
#include <termios.h>
#include <unistd.h>

static const char *set_up(int port, unsigned baud) {
    static const struct {
        unsigned baud;
        speed_t speed;
    } rates[] = {{9600, B9600},     {19200, B19200},   {38400, B38400},   {57600, B57600},     {115200, B115200},
                 {230400, B230400}, {460800, B460800}, {921600, B921600}, {1000000, B1000000}, {2000000, B2000000}};
    struct termios settings;
    if (tcgetattr(port, &settings))
        return "it is not a serial port";
    cfmakeraw(&settings);
    // Many boards restart when DTR drops, so it stays up after the port is closed.
    settings.c_cflag = (settings.c_cflag | CLOCAL | CREAD) & ~(tcflag_t)(HUPCL | CRTSCTS | CSTOPB);
    settings.c_iflag &= ~(tcflag_t)IXOFF;
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++)
        if (rates[i].baud == baud)
            return cfsetspeed(&settings, rates[i].speed) || tcsetattr(port, TCSANOW, &settings) ? strerror(errno)
                                                                                                : NULL;
    return "that is not a standard baud rate";
}

const char *serial_open(const char *path, unsigned baud, int *port) {
    *port = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    const char *reason = *port >= 0        ? set_up(*port, baud)
                         : errno == EACCES ? "permission denied; on Debian, join the group dialout"
                                           : strerror(errno);
    if (reason) {
        port_close(*port);
        *port = -1;
    }
    return reason;
}

bool serial_claim(int port) {
    if (flock(port, LOCK_EX | LOCK_NB))
        return false;
    (void)tcflush(port, TCIFLUSH);
    return true;
}

void serial_release(int port) { (void)flock(port, LOCK_UN); }

const char *serial_write(int port, const void *bytes, size_t length, double seconds) {
    const double deadline = clock_seconds() + seconds;
    for (const char *next = bytes; length;) {
        const ssize_t written = write(port, next, length);
        if (written > 0) {
            next += written;
            length -= (size_t)written;
        } else if (errno != EAGAIN && errno != EINTR) {
            return strerror(errno);
        } else if (clock_seconds() > deadline) {
            return "it takes no more bytes";
        } else {
            (void)poll(&(struct pollfd){port, POLLOUT, 0}, 1, 100);
        }
    }
    return NULL;
}
