#include "flow/names.h"

#include <string.h>

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* `*::method` stands for a method of any type. */
static const char *const *const tables[MEANS_COUNT] = {
    [MEANS_BLOCKING] = NAMES(
        /* C, POSIX and Windows */
        "sleep", "usleep", "nanosleep", "clock_nanosleep", "pause", "sigwait", "sigsuspend", "thrd_sleep",
        "thrd_join", "cnd_wait", "cnd_timedwait", "pthread_join", "pthread_cond_wait",
        "pthread_cond_timedwait", "pthread_barrier_wait", "sem_wait", "sem_timedwait", "Sleep", "SleepEx",
        /* C++ and GLib */
        "sleep_for", "sleep_until", "thread::join", "jthread::join", "condition_variable::wait", "g_usleep",
        "g_thread_join", "g_cond_wait",
        /* real-time kernels */
        "vTaskDelay", "vTaskDelayUntil", "k_sleep", "k_msleep", "osDelay", "HAL_Delay",
        /* executors */
        "async_block_on", "nova_rt_task_block_on"),
    [MEANS_BLOCKING_IN_SAFEC] = NAMES(
        /* executors */
        "block_on", "LocalExecutor::block_on", "Runtime::block_on", "ThreadPool::block_on",
        "LocalExecutor::run", "Runtime::run", "ThreadPool::wait_idle", "ThreadPool::shutdown",
        "ThreadPool::run", "Runtime::wait_idle", "Runtime::shutdown", "Runtime::park",
        "LocalExecutor::wait_idle", "LocalExecutor::shutdown", "LocalExecutor::park", "HostPark::park",
        "IoDriver::park",
        /* threads */
        "thread_sleep_ms", "time_sleep_ns", "thread_join", "SpawnedThread::join", "SpawnedThread::drop",
        "cond_wait", "cond_timedwait_ms", "chan_send", "chan_recv", "chan_send_t", "chan_recv_t",
        "spawn_scoped", "join"),
    [MEANS_LOCK] =
        NAMES("pthread_mutex_lock", "pthread_spin_lock", "pthread_rwlock_rdlock", "pthread_rwlock_wrlock",
              "mtx_lock", "flockfile", "EnterCriticalSection", "AcquireSRWLockExclusive",
              "AcquireSRWLockShared", "g_mutex_lock", "g_rec_mutex_lock", "mutex_lock", "rwlock_rdlock",
              "rwlock_wrlock", "mutex::lock", "recursive_mutex::lock", "shared_mutex::lock", "Mutex::lock",
              "RwLock::read", "RwLock::write", "RwLock::read_lock", "RwLock::write_lock", "Spinlock::lock"),
    [MEANS_TRY_LOCK] = NAMES("pthread_mutex_trylock", "pthread_mutex_timedlock", "pthread_spin_trylock",
                             "pthread_rwlock_tryrdlock", "pthread_rwlock_trywrlock"),
    [MEANS_TRY_LOCK_IN_SAFEC] = NAMES("mutex_trylock"),
    [MEANS_TRY_LOCK_WITH_TRUTH] =
        NAMES("TryEnterCriticalSection", "g_mutex_trylock", "g_rec_mutex_trylock", "mutex::try_lock",
              "recursive_mutex::try_lock", "shared_mutex::try_lock", "Spinlock::trylock"),
    [MEANS_UNLOCK] =
        NAMES("pthread_mutex_unlock", "pthread_spin_unlock", "pthread_rwlock_unlock", "mtx_unlock",
              "funlockfile", "LeaveCriticalSection", "ReleaseSRWLockExclusive", "ReleaseSRWLockShared",
              "g_mutex_unlock", "g_rec_mutex_unlock", "mutex_unlock", "rwlock_unlock", "rwlock_rdunlock",
              "rwlock_wrunlock", "*::unlock", "*::read_unlock", "*::write_unlock"),
    [MEANS_FREEING] = NAMES("free", "g_free", "sfree", "safefree", "kfree", "vPortFree", "heapmem_free",
                            "heapmem_free_debug", "memb_free", "dealloc", "operator delete"),
    [MEANS_KEEPING] = NAMES(
        /* Contiki */
        "etimer_set", "etimer_reset", "etimer_restart", "etimer_reset_with_new_interval", "ctimer_set",
        "ctimer_set_with_process", "rtimer_set", "list_add", "list_push", "list_insert", "process_post",
        "simple_udp_register", "udp_socket_register", "tcp_socket_register", "psock_init",
        /* C and POSIX */
        "setbuf", "setvbuf", "putenv", "aio_read", "aio_write",
        /* executors */
        "async_spawn", "nova_rt_task_spawn", "LocalExecutor::spawn", "Runtime::spawn", "ThreadPool::spawn"),
    [MEANS_BORROWING] = NAMES("*::read", "*::write", "*::write_all", "join_all", "select_any", "with_cancel",
                              "AsyncChannel::new", "CancelToken::child_of", "Waker::new", "Waker::counted",
                              "async_join", "fmemopen"),
    [MEANS_BORROWING_RECEIVER] = NAMES("*::lock", "*::acquire", "*::notified", "*::cancelled_fut", "*::recv",
                                       "AsyncChannel::send", "*::c_str", "*::data"),
    [MEANS_POINTING_INTO] =
        NAMES("strchr", "strrchr", "strstr", "strpbrk", "strtok", "strtok_r", "memchr", "memmem", "memcpy",
              "memmove", "memset", "strcpy", "strncpy", "stpcpy", "strcat", "strncat", "fgets", "getcwd",
              "basename", "basic_string::c_str", "basic_string::data", "vector::data", "array::data"),
    [MEANS_LETTING_GO] = NAMES("etimer_stop", "ctimer_stop", "list_remove", "udp_socket_close",
                               "tcp_socket_unregister", "aio_suspend", "aio_return"),
    [MEANS_STREAM] = NAMES("Interval", "async_join"),
    [MEANS_NEVER_RETURNING] = NAMES("abort", "exit", "_Exit", "_exit", "quick_exit", "panic_at", "PANIC",
                                    "__builtin_unreachable", "__builtin_trap"),
    [MEANS_NOT_EVALUATING] = NAMES("__builtin_constant_p", "__builtin_object_size",
                                   "__builtin_dynamic_object_size", "__builtin_classify_type"),
    [MEANS_UNWINDING] =
        NAMES("longjmp", "_longjmp", "siglongjmp", "__builtin_longjmp", "pthread_exit", "thrd_exit",
              "ExitThread", "rethrow_exception", "__cxa_throw", "_Unwind_RaiseException"),
    [MEANS_STACK_MEMORY] = NAMES("alloca", "_alloca", "__builtin_alloca"),
    [MEANS_SAVING_CONTEXT] = NAMES("setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp", "__builtin_setjmp"),
    [MEANS_RESTORING_CONTEXT] = NAMES("longjmp", "_longjmp", "siglongjmp", "__builtin_longjmp"),
    [MEANS_RUNNING] = NAMES("block_on", "async_block_on", "nova_rt_task_block_on", "*::block_on"),
    [MEANS_SPAWNING] = NAMES("async_spawn", "nova_rt_task_spawn", "LocalExecutor::spawn", "Runtime::spawn",
                             "ThreadPool::spawn"),
    [MEANS_AWAITING_TASK] =
        NAMES("*::run", "*::turn", "*::wait_idle", "*::shutdown", "*::abort", "*::is_finished",
              "nova_rt_task_is_done", "nova_rt_task_take_output", "nova_rt_task_release"),
    [MEANS_POLLING] = NAMES("*::poll", "async_poll"),
    [MEANS_DROPPING] = NAMES("drop", "*::drop", "async_drop"),
    [MEANS_RESETTING] = NAMES("*::reset"),
    [MEANS_REPLACING] = NAMES("replace", "swap"),
};

static const char *const *extra_table(const struct extra_names *extra, enum meaning meaning)
{
    switch (meaning) {
    case MEANS_BLOCKING:
        return (const char *const *)extra->blocking_calls;
    case MEANS_LOCK:
        return (const char *const *)extra->lock_calls;
    case MEANS_UNLOCK:
        return (const char *const *)extra->unlock_calls;
    case MEANS_FREEING:
        return (const char *const *)extra->freeing_calls;
    case MEANS_KEEPING:
        return (const char *const *)extra->keeping_calls;
    case MEANS_STREAM:
        return (const char *const *)extra->streams;
    default:
        return NULL;
    }
}

static bool entry_matches(const char *entry, const char *owner, const char *name)
{
    const char *colons = strstr(entry, "::");
    if (!colons)
        return !owner && g_str_equal(entry, name);
    if (!owner || !g_str_equal(colons + 2, name))
        return false;
    size_t length = (size_t)(colons - entry);
    return entry[0] == '*' || (strncmp(entry, owner, length) == 0 && owner[length] == '\0');
}

static bool table_has(const char *const *table, const char *owner, const char *name)
{
    for (; table && *table; table++) {
        if (entry_matches(*table, owner, name))
            return true;
    }
    return false;
}

bool name_means(const struct extra_names *extra, enum meaning meaning, const char *owner, const char *name)
{
    return name && (table_has(tables[meaning], owner, name) ||
                    (extra && table_has(extra_table(extra, meaning), owner, name)));
}

/* A call keeps no namespace, so `space::function` is looked for in its text. */
static bool lists_qualified_name(const char *const *table, const struct node *call)
{
    for (; call->name && call->span.source && table && *table; table++) {
        const char *colons = g_strrstr(*table, "::");
        if (!colons || !g_str_equal(colons + 2, call->name))
            continue;
        const char *text = call->span.source->text + call->span.begin;
        g_autofree char *typed = g_strndup(text, strcspn(text, "(< \t\r\n"));
        g_autofree char *ending = g_strconcat("::", *table, NULL);
        if (g_str_equal(typed, *table) || g_str_has_suffix(typed, ending))
            return true;
    }
    return false;
}

bool call_means(const struct extra_names *extra, enum meaning meaning, const struct node *call)
{
    if (call->kind != NODE_CALL)
        return false;
    /* A method of an unknown type is no free function of that name. */
    const char *owner = !call->owner && (call->flags & FLAG_METHOD) ? "" : call->owner;
    return name_means(extra, meaning, owner, call->name) ||
           (extra && !owner && lists_qualified_name(extra_table(extra, meaning), call));
}
