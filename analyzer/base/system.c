#include "base/system.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int system_wait_for(pid_t child)
{
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

#ifdef __linux__

#include <malloc.h>
#include <sched.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>

enum { KEPT_HEAP_BYTES = 32 * 1024 * 1024 };

/* A bare chroot has no /proc. */
char *system_program_path(void)
{
    char *path = g_file_read_link("/proc/self/exe", NULL);
    const char *started_as = (const char *)getauxval(AT_EXECFN); /* NOLINT(performance-no-int-to-ptr) */
    return path ? path : realpath(started_as, NULL);
}

/* GLib counts all of the machine's before version 2.80. */
unsigned system_processor_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed)
                                                               : g_get_num_processors();
}

/* Each parse would otherwise take from the system the memory that the last gave back. */
void system_prepare_for_parsing(void)
{
    mallopt(M_TRIM_THRESHOLD, KEPT_HEAP_BYTES);
    mallopt(M_MMAP_THRESHOLD, KEPT_HEAP_BYTES / 4);
}

struct timespec system_modified_time(const struct stat *file)
{
    return file->st_mtim;
}

struct timespec system_changed_time(const struct stat *file)
{
    return file->st_ctim;
}

struct timespec system_file_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return now;
}

int system_nameless_file(void)
{
    return memfd_create("corolint", MFD_CLOEXEC);
}

bool system_die_with_parent(pid_t parent)
{
    return prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent;
}

int64_t system_processor_time(pid_t child)
{
    clockid_t clock;
    struct timespec used = {0};
    if (clock_getcpuclockid(child, &clock) == 0)
        clock_gettime(clock, &used);
    return used.tv_sec * G_USEC_PER_SEC + used.tv_nsec / 1000;
}

uint64_t system_resident_bytes(pid_t child)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/statm", (int)child);
    g_autofree char *pages = NULL;
    const char *resident = g_file_get_contents(path, &pages, NULL, NULL) ? strchr(pages, ' ') : NULL;
    return resident ? g_ascii_strtoull(resident, NULL, 10) * (uint64_t)getpagesize() : 0;
}

#elif defined(__APPLE__)

#include <fcntl.h>
#include <libproc.h>
#include <mach/mach_time.h>
#include <pthread.h>
#include <sys/event.h>

char *system_program_path(void)
{
    char path[PROC_PIDPATHINFO_MAXSIZE];
    return proc_pidpath(getpid(), path, sizeof path) > 0 ? g_strdup(path) : NULL;
}

unsigned system_processor_count(void)
{
    return g_get_num_processors();
}

/* The C library's headers are in the SDK, which clang looks for in SDKROOT. */
void system_prepare_for_parsing(void)
{
    g_autofree char *sdk = NULL;
    g_autofree char *complaint = NULL;
    int status = 0;
    if (!g_getenv("SDKROOT") &&
        g_spawn_command_line_sync("/usr/bin/xcrun --show-sdk-path", &sdk, &complaint, &status, NULL) &&
        status == 0)
        g_setenv("SDKROOT", g_strchomp(sdk), FALSE);
}

struct timespec system_modified_time(const struct stat *file)
{
    return file->st_mtimespec;
}

struct timespec system_changed_time(const struct stat *file)
{
    return file->st_ctimespec;
}

struct timespec system_file_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now;
}

int system_nameless_file(void)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "corolint-XXXXXX", NULL);
    int file = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file >= 0)
        unlink(path);
    return file;
}

static void *die_on_event(void *queue)
{
    struct kevent event;
    while (kevent(GPOINTER_TO_INT(queue), NULL, 0, &event, 1, NULL) < 0 && errno == EINTR)
        continue;
    kill(getpid(), SIGKILL);
    return NULL;
}

bool system_die_with_parent(pid_t parent)
{
    int queue = kqueue();
    struct kevent parent_exit;
    EV_SET(&parent_exit, parent, EVFILT_PROC, EV_ADD, NOTE_EXIT, 0, NULL);
    pthread_t watcher;
    return queue >= 0 && kevent(queue, &parent_exit, 1, NULL, 0, NULL) == 0 && getppid() == parent &&
           pthread_create(&watcher, NULL, die_on_event, GINT_TO_POINTER(queue)) == 0;
}

static struct proc_taskinfo usage_of(pid_t child)
{
    struct proc_taskinfo usage = {0};
    proc_pidinfo(child, PROC_PIDTASKINFO, 0, &usage, sizeof usage);
    return usage;
}

int64_t system_processor_time(pid_t child)
{
    struct proc_taskinfo usage = usage_of(child);
    mach_timebase_info_data_t tick; /* in nanoseconds */
    mach_timebase_info(&tick);
    return (int64_t)((usage.pti_total_user + usage.pti_total_system) * tick.numer / tick.denom / 1000);
}

uint64_t system_resident_bytes(pid_t child)
{
    return usage_of(child).pti_resident_size;
}

#else
#error "corolint runs on Linux and macOS. On Windows, use WSL."
#endif
