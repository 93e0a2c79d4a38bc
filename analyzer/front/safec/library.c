/* What SafeC's standard library declares, as far as types matter. Its headers are not read. */
#include "front/safec/parser.h"

#include <string.h>

static const char *const scalar_names[] = {
    "int8_t",    "int16_t",  "int32_t",   "int64_t",     "uint8_t",   "uint16_t",
    "uint32_t",  "uint64_t", "size_t",    "ssize_t",     "ptrdiff_t", "intptr_t",
    "uintptr_t", "intmax_t", "uintmax_t", "AsyncResume", NULL,
};

struct result {
    const char *owner; /* NULL for a free function; "*" for a method of any type */
    const char *name;
    const char *type;
};

static const struct result results[] = {
    {"*", "poll", "Poll"},
    {"Poll", "ready", "Poll"},
    {"Poll", "pending", "Poll"},
    {"Sleep", "until", "Sleep"},
    {"Waker", "counted", "Waker"},
    {"AsyncMutex", "lock", "MutexLock"},
    {"AsyncSemaphore", "acquire", "SemAcquire"},
    {"*", "notified", "Notified"},
    {"CancelToken", "cancelled_fut", "Cancelled"},
    {"CancelToken", "child_of", "CancelToken"},
    {"AsyncChannel", "send", "ChanSend"},
    {"AsyncChannel", "recv", "ChanRecv"},
    {"Oneshot", "recv", "OneshotRecv"},
    {"AsyncTcpListener", "bind", "AsyncTcpListener"},
    {"AsyncTcpListener", "accept", "AcceptFut"},
    {"AsyncTcpStream", "from_fd", "AsyncTcpStream"},
    {"AsyncTcpStream", "connect", "ConnectFut"},
    {"AsyncTcpStream", "read", "ReadFut"},
    {"AsyncTcpStream", "write", "WriteFut"},
    {"AsyncTcpStream", "write_all", "WriteAllFut"},
    {"LocalExecutor", "spawn", "JoinHandle"},
    {"Runtime", "spawn", "JoinHandle"},
    {"ThreadPool", "spawn", "JoinHandle"},
    {"Mutex", "lock", "MutexGuard"},
    {NULL, "async_spawn", "JoinHandle"},
    {NULL, "join_handle_for_", "JoinHandle"},
    {NULL, "join2", "Join2"},
    {NULL, "join3", "Join3"},
    {NULL, "join_all", "JoinAll"},
    {NULL, "select2", "Select2"},
    {NULL, "select_any", "SelectAny"},
    {NULL, "timeout", "Timeout"},
    {NULL, "map_fut", "MapFut"},
    {NULL, "and_then", "AndThen"},
    {NULL, "with_cancel", "Cancellable"},
};

const struct type *sc_library_type(const char *name)
{
    static const struct type scalar = {.kind = TYPE_SCALAR};
    return g_strv_contains(scalar_names, name) || g_str_equal(name, "vec") ? &scalar : NULL;
}

static bool gives(const struct result *result, const struct node *call)
{
    if (result->name[0] != call->name[0] || !g_str_equal(result->name, call->name))
        return false;
    if (!result->owner)
        return !call->owner && !(call->flags & FLAG_METHOD);
    return result->owner[0] == '*' ? (call->flags & FLAG_METHOD) != 0
                                   : g_strcmp0(result->owner, call->owner) == 0;
}

const struct type *sc_library_result(struct parser *parser, const struct node *call)
{
    if (call->owner && g_str_equal(call->name, "new"))
        return sc_record_type(parser, call->owner);
    const struct node *first = call_argument(call, 0);
    if (first && !call->owner && !(call->flags & FLAG_METHOD) && g_str_equal(call->name, "replace"))
        return first->type->target;
    for (size_t i = 0; i < G_N_ELEMENTS(results); i++) {
        if (gives(&results[i], call))
            return sc_record_type(parser, results[i].type);
    }
    return NULL;
}
