// What a program needs to run on QEMU's Xtensa simulator, for which picolibc has no support: a stack, its arguments and
// the host's files. It also has the 64-bit routines that GCC leaves to the ESP8266's ROM. board.sh links it in.
#ifdef __XTENSA__
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

// The simulator's system calls. It passes the flags of `open` to the host as they are, so these are Linux's.
enum { EXIT = 1, READ = 3, WRITE = 4, OPEN = 5, CLOSE = 6, SEEK = 19, ARGC = 1000, ARGV_BYTES = 1001, ARGV = 1002 };
enum { HOST_READ = 0, HOST_REPLACE = 01101 };

__asm__(".pushsection .text.reset, \"ax\"\n.literal_position\n.align 4\n.global reset\n"
        "reset: movi a1, __stack\ncall0 _start\n.popsection");

static int ask(int request, intptr_t first, intptr_t second, intptr_t third) {
    register intptr_t a2 __asm__("a2") = request, a3 __asm__("a3") = first;
    register intptr_t a4 __asm__("a4") = second, a5 __asm__("a5") = third;
    __asm__ volatile("simcall" : "+r"(a2), "+r"(a3) : "r"(a4), "r"(a5) : "memory");
    return a2;
}

int open(const char *path, int flags, ...) {
    return ask(OPEN, (intptr_t)path, flags & O_CREAT ? HOST_REPLACE : HOST_READ, 0644);
}
ssize_t read(int file, void *bytes, size_t count) { return ask(READ, file, (intptr_t)bytes, (intptr_t)count); }
ssize_t write(int file, const void *bytes, size_t count) { return ask(WRITE, file, (intptr_t)bytes, (intptr_t)count); }
off_t lseek(int file, off_t offset, int from) { return ask(SEEK, file, offset, from); }
int close(int file) { return ask(CLOSE, file, 0, 0); }

void _exit(int status) {
    for (;;)
        ask(EXIT, status, 0, 0);
}

static int put(char letter, FILE *stream) {
    (void)stream;
    return write(STDERR_FILENO, &letter, 1) == 1 ? (unsigned char)letter : EOF;
}
static FILE terminal = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);
FILE *const stdin = &terminal, *const stdout = &terminal, *const stderr = &terminal;

int __real_main(int count, char **arguments);

int __wrap_main(void) {
    static char *arguments[256] = {"firmware"}; // The simulator adds the other pointers, and then their strings.
    if (ask(ARGV_BYTES, 0, 0, 0) > (int)(sizeof arguments - sizeof *arguments))
        return 2;
    ask(ARGV, (intptr_t)(arguments + 1), 0, 0);
    return __real_main(1 + ask(ARGC, 0, 0, 0), arguments);
}

uint64_t __udivmoddi4(uint64_t a, uint64_t b, uint64_t *rest);
int64_t __divmoddi4(int64_t a, int64_t b, int64_t *rest);
uint64_t __umulsidi3(uint32_t a, uint32_t b);

uint64_t __udivdi3(uint64_t a, uint64_t b) { return __udivmoddi4(a, b, NULL); }
uint64_t __umoddi3(uint64_t a, uint64_t b) { return __udivmoddi4(a, b, &a), a; }
int64_t __divdi3(int64_t a, int64_t b) { return __divmoddi4(a, b, &a); }

uint64_t __muldi3(uint64_t a, uint64_t b) {
    const uint32_t crossed = (uint32_t)a * (uint32_t)(b >> 32) + (uint32_t)(a >> 32) * (uint32_t)b;
    return __umulsidi3((uint32_t)a, (uint32_t)b) + ((uint64_t)crossed << 32);
}
#endif
