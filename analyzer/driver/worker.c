#include "driver/worker.h"

#include "base/arena.h"
#include "base/system.h"
#include "driver/check.h"
#include "driver/dependencies.h"
#include "driver/summary_cache.h"
#include "driver/wire.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

static GVariant *analyse_job(struct loader *loader, struct summary_store *store, GVariant *packed)
{
    struct arena *arena = arena_new();
    struct job job = wire_unpack_job(packed, arena);
    g_autoptr(Report) report = report_new();
    summary_cache_look_again(store);
    struct unit *unit = check_file(loader, &job.load, &job.analysis, store, report);
    g_autoptr(GBytes) dependencies = dependencies_of(unit);
    GVariant *result = g_variant_new("(**)", wire_pack_report(report),
                                     g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, dependencies, TRUE));
    unit_free(unit);
    arena_free(arena);
    return g_variant_ref_sink(result);
}

void worker_isolate(pid_t parent)
{
    if (!system_die_with_parent(parent))
        _exit(EXIT_FAILURE);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (nothing < 0)
        _exit(EXIT_FAILURE);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static _Noreturn void serve(int socket, struct loader *loader, struct cache *cache)
{
    struct summary_store *store = summary_cache_new(loader, cache);
    for (;;) {
        g_autoptr(GVariant) job = wire_receive(socket, WIRE_JOB_TYPE);
        g_autoptr(GVariant) result = job ? analyse_job(loader, store, job) : NULL;
        if (!result || !wire_send(socket, result))
            _exit(EXIT_SUCCESS);
    }
}

bool worker_start(struct worker *worker, struct loader *loader, struct cache *cache)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return false;
    pid_t parent = getpid();
    gint *loads = mmap(NULL, sizeof *loads, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t pid = loads == MAP_FAILED ? -1 : fork();
    if (pid == 0) {
        close(ends[0]);
        /* Above the standard streams, in case the program was started with one of them closed. */
        int socket = fcntl(ends[1], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close(ends[1]);
        worker_isolate(parent);
        loader_count_loads_in(loader, loads);
        serve(socket, loader, cache);
    }
    int cause = errno;
    if (pid > 0)
        *worker = (struct worker){
            .pid = pid, .socket = fcntl(ends[0], F_DUPFD_CLOEXEC, STDERR_FILENO + 1), .loads = loads};
    else if (loads != MAP_FAILED)
        munmap(loads, sizeof *loads);
    close(ends[0]);
    close(ends[1]);
    errno = cause;
    return pid > 0;
}

gint64 worker_time_on_job(const struct worker *worker)
{
    return system_processor_time(worker->pid) - worker->time_at_submit;
}

void worker_submit(struct worker *worker, GVariant *job)
{
    worker->time_at_submit = worker->time_at_last_look = system_processor_time(worker->pid);
    worker->stalled_looks = 0;
    wire_send(worker->socket, job);
}

GVariant *worker_collect(struct worker *worker)
{
    GVariant *result = wire_receive(worker->socket, WIRE_RESULT_TYPE);
    worker->jobs_done += result != NULL;
    return result;
}

unsigned worker_resident_mib(const struct worker *worker)
{
    return (unsigned)(system_resident_bytes(worker->pid) >> 20);
}

/* Processor time and a count of looks, unlike the wall clock, stand still on a busy or suspended machine. */
char *worker_overrun(struct worker *worker, const struct worker_limits *limits)
{
    gint64 used = system_processor_time(worker->pid);
    worker->stalled_looks = used == worker->time_at_last_look ? worker->stalled_looks + 1 : 0;
    worker->time_at_last_look = used;
    gint loads = g_atomic_int_get(worker->loads);
    if (loads != worker->loads_at_last_look)
        worker->time_at_submit = used;
    worker->loads_at_last_look = loads;
    if (worker_resident_mib(worker) > limits->memory_mib)
        return g_strdup_printf("reading the file takes more than the limit of %u MiB of memory; look for a "
                               "macro or an #include that expands without end, or exclude the file",
                               limits->memory_mib);
    if (used - worker->time_at_submit > (gint64)limits->processor_seconds * G_USEC_PER_SEC)
        return g_strdup_printf("reading the file takes more than the limit of %u s; look for a macro or an "
                               "#include that expands without end, or exclude the file",
                               limits->processor_seconds);
    if (worker->stalled_looks >= limits->stalled_seconds * (1000 / WORKER_LOOK_MILLISECONDS))
        return g_strdup_printf("reading the file stood still for %u s; check that it includes no pipe or "
                               "device, and that its disk answers",
                               limits->stalled_seconds);
    return NULL;
}

int worker_kill(struct worker *worker)
{
    if (worker->pid == 0)
        return 0;
    kill(worker->pid, SIGKILL);
    int status = system_wait_for(worker->pid);
    close(worker->socket);
    munmap(worker->loads, sizeof *worker->loads);
    *worker = (struct worker){0};
    return status;
}
