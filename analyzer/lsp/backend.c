#include "lsp/backend.h"

#include "base/system.h"
#include "driver/wire.h"
#include "driver/worker.h"
#include "lsp/tasks.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

static bool send_boxed(int socket, GVariant *value)
{
    g_autoptr(GVariant) box = g_variant_ref_sink(g_variant_new_variant(value));
    return wire_send(socket, box);
}

static GVariant *receive_boxed(int socket)
{
    g_autoptr(GVariant) box = wire_receive(socket, "v");
    return box ? g_variant_get_variant(box) : NULL;
}

static _Noreturn void serve(int socket, const struct lsp_options *options)
{
    struct performer *performer = performer_new(options);
    for (;;) {
        g_autoptr(GVariant) task = receive_boxed(socket);
        if (!task || !send_boxed(socket, task_perform(performer, task)))
            _exit(EXIT_SUCCESS);
    }
}

static bool start(struct backend *backend, const struct lsp_options *options)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return false;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    pid_t parent = getpid();
    pid_t pid = fork();
    if (pid == 0) {
        close(ends[0]);
        worker_isolate(parent);
        serve(ends[1], options);
    }
    close(ends[1]);
    if (pid > 0)
        *backend = (struct backend){pid, ends[0]};
    else
        close(ends[0]);
    return pid > 0;
}

bool backend_submit(struct backend *backend, const struct lsp_options *options, GVariant *task)
{
    if (backend->pid != 0 && send_boxed(backend->socket, task))
        return true;
    backend_stop(backend);
    return start(backend, options) && send_boxed(backend->socket, task);
}

GVariant *backend_collect(struct backend *backend)
{
    GVariant *result = receive_boxed(backend->socket);
    if (!result)
        backend_stop(backend);
    return result;
}

/* Its worker dies with it. */
void backend_stop(struct backend *backend)
{
    if (backend->pid == 0)
        return;
    kill(backend->pid, SIGKILL);
    system_wait_for(backend->pid);
    close(backend->socket);
    *backend = (struct backend){0};
}
