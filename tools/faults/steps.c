/* Preloaded into a sandbox. Before each file, socket or spawn call, the daemon and the keeper ask
 * injector.py whether to make it. The answer is 0, or the errno to fail with. Linux only. */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pty.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

static struct sockaddr_un injector = {.sun_family = AF_UNIX};
static const char *role, *state, *runtime;
static int injector_pid;

/* Commands run as scripts, the daemon as `python -m` and the keeper as `python -S`. */
__attribute__((constructor)) static void start(int argc, char **argv) {
    const char *address = getenv("FAULTS_SOCKET"), *pid = getenv("FAULTS_PID");
    state = getenv("XDG_STATE_HOME");
    runtime = getenv("XDG_RUNTIME_DIR");
    if (!address || !pid || !state || !runtime) return;
    strncpy(injector.sun_path, address, sizeof injector.sun_path - 1);
    injector_pid = atoi(pid);
    for (int i = 1; i < argc && i < 3; i++) {
        if (!strcmp(argv[i], "-m")) role = "daemon";
        if (!strcmp(argv[i], "-S")) role = "keeper";
    }
}

static int fails(const char *call, const char *target) {
    if (!role || !target) return 0;
    int before = errno, fd = syscall(SYS_socket, AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    unsigned char answer = 0;
    char step[512];
    snprintf(step, sizeof step, "%d %s %s %s", getpid(), role, call, target);
    if (syscall(SYS_connect, fd, &injector, sizeof injector) == 0 &&
        syscall(SYS_sendto, fd, step, strlen(step), MSG_NOSIGNAL, NULL, 0) > 0)
        while (syscall(SYS_read, fd, &answer, 1) < 0 && errno == EINTR) {}
    syscall(SYS_close, fd);
    errno = answer ? answer : before;
    return answer;
}

static int starts(const char *text, const char *with) { return !strncmp(text, with, strlen(with)); }

/* Only tuios's own files count, and not its log. The keeper works inside the runtime folder. */
static const char *file(const char *path) {
    if (!role || strstr(path, ".log")) return NULL;
    return starts(path, state) || starts(path, runtime) || starts(path, "keeper.") ? path : NULL;
}

static const char *open_file(int fd) {
    static __thread char path[400];
    char link[40];
    if (!role || fd < 0) return NULL;
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    ssize_t size = readlink(link, path, sizeof path - 1);
    path[size < 0 ? 0 : size] = 0;
    return file(path);
}

/* Not the campaign's own requests. */
static const char *peer(int fd) {
    struct ucred who;
    socklen_t size = sizeof who;
    if (!role || getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &who, &size)) return NULL;
    return who.pid == injector_pid ? NULL : "-";
}

/* asyncio wakes its loop by sending itself one zero, which it reads with room for 4096 bytes. */
static int is_wakeup(int fd, const void *data, size_t size) {
    return size == 1 && !*(const char *)data && fcntl(fd, F_GETFL) & O_NONBLOCK;
}

#define STEP_AS(type, failure, name, target, parameters, arguments) \
    type name parameters {                                          \
        static type(*real) parameters;                              \
        if (!real) real = dlsym(RTLD_NEXT, #name);                  \
        return fails(#name, target) ? failure : real arguments;     \
    }
#define STEP(type, ...) STEP_AS(type, -1, __VA_ARGS__)

int open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    return fails("open64", file(path)) ? -1 : syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

int openat64(int folder, const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    return fails("openat64", open_file(folder)) ? -1 : syscall(SYS_openat, folder, path, flags, mode);
}

/* A child of vfork may not return from the function that called it, so this one forks. */
pid_t vfork(void) { return fork(); }

STEP_AS(DIR *, NULL, opendir, file(p), (const char *p), (p))
STEP_AS(DIR *, NULL, fdopendir, open_file(fd), (int fd), (fd))
STEP_AS(struct dirent64 *, NULL, readdir64, open_file(dirfd(d)), (DIR *d), (d))
STEP(int, lstat64, file(p), (const char *p, struct stat64 *s), (p, s))
STEP(int, fstat64, open_file(fd), (int fd, struct stat64 *s), (fd, s))
STEP(int, chdir, file(p), (const char *p), (p))
STEP(int, stat64, file(p), (const char *p, struct stat64 *s), (p, s))
STEP(int, mkdir, file(p), (const char *p, mode_t m), (p, m))
STEP(int, rmdir, file(p), (const char *p), (p))
STEP(int, unlink, file(p), (const char *p), (p))
STEP(int, unlinkat, open_file(fd), (int fd, const char *p, int f), (fd, p, f))
STEP(int, rename, file(p), (const char *p, const char *to), (p, to))
STEP(int, symlink, file(p), (const char *to, const char *p), (to, p))
STEP(int, chmod, file(p), (const char *p, mode_t m), (p, m))
STEP(ssize_t, read, open_file(fd), (int fd, void *b, size_t n), (fd, b, n))
STEP(ssize_t, write, open_file(fd), (int fd, const void *b, size_t n), (fd, b, n))
STEP(ssize_t, pwrite64, open_file(fd), (int fd, const void *b, size_t n, off64_t at), (fd, b, n, at))
STEP(int, ftruncate64, open_file(fd), (int fd, off64_t n), (fd, n))
STEP(int, fsync, open_file(fd), (int fd), (fd))
STEP(int, flock, open_file(fd), (int fd, int how), (fd, how))

STEP(int, socket, "-", (int a, int b, int c), (a, b, c))
STEP(int, socketpair, "-", (int a, int b, int c, int fds[2]), (a, b, c, fds))
STEP(int, bind, "-", (int fd, __CONST_SOCKADDR_ARG a, socklen_t n), (fd, a, n))
STEP(int, connect, "-", (int fd, __CONST_SOCKADDR_ARG a, socklen_t n), (fd, a, n))
STEP(int, listen, "-", (int fd, int n), (fd, n))
STEP(int, accept4, "-", (int fd, __SOCKADDR_ARG a, socklen_t *n, int f), (fd, a, n, f))
STEP(ssize_t, sendmsg, peer(fd), (int fd, const struct msghdr *m, int f), (fd, m, f))
STEP(ssize_t, recvmsg, peer(fd), (int fd, struct msghdr *m, int f), (fd, m, f))
STEP(ssize_t, send, is_wakeup(fd, b, n) ? NULL : peer(fd),
     (int fd, const void *b, size_t n, int f), (fd, b, n, f))
STEP(ssize_t, recv, n == 4096 ? NULL : peer(fd), (int fd, void *b, size_t n, int f), (fd, b, n, f))

STEP(pid_t, fork, "-", (void), ())
STEP(int, pipe2, "-", (int fds[2], int f), (fds, f))
STEP(int, execv, "-", (const char *p, char *const a[]), (p, a))
STEP(int, execve, "-", (const char *p, char *const a[], char *const e[]), (p, a, e))
STEP(int, openpty, "-", (int *m, int *s, char *n, const struct termios *t, const struct winsize *w),
     (m, s, n, t, w))
