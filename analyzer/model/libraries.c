#include "model/libraries.h"

#include <glib.h>
#include <string.h>

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NO_NAMES ((const char *const[]){NULL})

/* Of two libraries that have a macro, the earlier is taken. */
const struct library known_libraries[] = {
    {"protothreads", "protothreads.h", NAMES("pt.h", "protothreads.h"), NAMES("PT_BEGIN"),
     NAMES("PT_YIELD", "PT_YIELD_UNTIL", "PT_WAIT_UNTIL", "PT_WAIT_WHILE", "PT_WAIT_THREAD", "PT_SPAWN",
           "PT_SLEEP"),
     NO_NAMES},
    {"protothreads", "protothread_semaphores.h", NAMES("pt-sem.h", "pt_sem.h"), NO_NAMES,
     NAMES("PT_SEM_WAIT"), NO_NAMES},
    {"protothreads", "local_continuations.h", NAMES("lc.h", "lc-switch.h"), NAMES("LC_RESUME"),
     NAMES("LC_SET"), NO_NAMES},
    {"Contiki", "contiki_processes.h",
     NAMES("contiki.h", "contiki-net.h", "contiki-lib.h", "sys/process.h", "sys/autostart.h", "sys/etimer.h"),
     NAMES("PROCESS_BEGIN"),
     NAMES("PROCESS_YIELD", "PROCESS_YIELD_UNTIL", "PROCESS_WAIT_EVENT", "PROCESS_WAIT_EVENT_UNTIL",
           "PROCESS_WAIT_UNTIL", "PROCESS_WAIT_WHILE", "PROCESS_PT_SPAWN", "PROCESS_PAUSE",
           "COAP_BLOCKING_REQUEST"),
     NO_NAMES},
    {"protosockets", "protosockets.h", NAMES("psock.h"), NAMES("PSOCK_BEGIN"),
     NAMES("PSOCK_WAIT_UNTIL", "PSOCK_WAIT_THREAD", "PSOCK_SEND", "PSOCK_SEND_STR", "PSOCK_GENERATOR_SEND",
           "PSOCK_READBUF", "PSOCK_READBUF_LEN", "PSOCK_READTO"),
     NO_NAMES},
    {"FreeRTOS", "freertos_coroutines.h", NAMES("croutine.h"), NAMES("crSTART"),
     NAMES("crDELAY", "crQUEUE_SEND", "crQUEUE_RECEIVE", "crSET_STATE0", "crSET_STATE1"), NO_NAMES},
    {"cocoOS", "cocoos_tasks.h", NAMES("cocoos.h", "os_applAPI.h"), NAMES("task_open"), NO_NAMES,
     NAMES("task_wait", "task_wait_id", "task_suspend", "task_resume", "event_wait", "event_wait_timeout",
           "event_wait_multiple", "event_signal", "sem_wait", "sem_signal", "msg_post", "msg_post_in",
           "msg_post_every", "msg_receive")},
    {"AceRoutine", "ace_routine.h",
     NAMES("AceRoutine.h", "ace_routine/Coroutine.h", "ace_routine/CoroutineScheduler.h",
           "ace_routine/Channel.h"),
     NAMES("COROUTINE_BEGIN", "COROUTINE_LOOP"),
     NAMES("COROUTINE_YIELD", "COROUTINE_YIELD_INTERNAL", "COROUTINE_AWAIT", "COROUTINE_DELAY",
           "COROUTINE_DELAY_MICROS", "COROUTINE_DELAY_SECONDS", "COROUTINE_CHANNEL_READ",
           "COROUTINE_CHANNEL_WRITE"),
     NO_NAMES},
    /* Boost's come first: their includes end in those of the standalone edition. */
    {"Boost.Asio", "boost_asio_coroutine.h", NAMES("boost/asio/coroutine.hpp", "boost/asio.hpp"),
     NAMES("BOOST_ASIO_CORO_REENTER"), NAMES("BOOST_ASIO_CORO_YIELD", "BOOST_ASIO_CORO_FORK"), NO_NAMES},
    {"Boost.Asio", "boost_asio_yield.h", NAMES("boost/asio/yield.hpp"), NAMES("reenter"), NO_NAMES,
     NAMES("yield", "fork")},
    {"Asio", "asio_coroutine.h", NAMES("asio/coroutine.hpp", "asio.hpp"), NAMES("ASIO_CORO_REENTER"),
     NAMES("ASIO_CORO_YIELD", "ASIO_CORO_FORK"), NO_NAMES},
    {"Asio", "asio_yield.h", NAMES("asio/yield.hpp"), NAMES("reenter"), NO_NAMES, NAMES("yield", "fork")},
    {"Asio", "asio_unyield.h", NAMES("asio/unyield.hpp"), NO_NAMES, NO_NAMES, NO_NAMES},
    {"modm", "modm_processing.h",
     NAMES("modm/processing.hpp", "modm/processing/protothread.hpp", "modm/processing/resumable.hpp",
           "modm/processing/protothread/protothread.hpp", "modm/processing/resumable/resumable.hpp",
           "modm/processing/resumable/nested_resumable.hpp"),
     NAMES("RF_BEGIN", "PT_BEGIN"),
     NAMES("RF_YIELD", "RF_WAIT_UNTIL", "RF_WAIT_WHILE", "RF_WAIT_THREAD", "RF_CALL", "RF_RETURN_CALL",
           "RF_END_RETURN_CALL", "PT_CALL", "PT_YIELD", "PT_WAIT_UNTIL", "PT_WAIT_WHILE", "PT_WAIT_THREAD",
           "PT_SPAWN"),
     NO_NAMES},
    {0},
};

const char *const other_opening_macros[] = {"ASYNC_BEGIN", "crBegin",   "crBeginState",    "scrBegin",
                                            "ccrBegin",    "beedef",    "cco_async",       "async_begin",
                                            "pt_begin",    "pt_resume", "CORO_BEGIN_CODE", NULL};
const char *const other_suspending_macros[] = {"AWAIT", "AWAIT_INTO", "AWAIT_POINTER", "ASYNC_YIELD", NULL};
const char *const executor_names[] = {"async_block_on",
                                      "async_spawn",
                                      "async_poll",
                                      "async_drop",
                                      "async_cancel",
                                      "block_on",
                                      "nova_rt_alloc",
                                      "nova_rt_task_block_on",
                                      "nova_rt_task_spawn",
                                      "POLL_PENDING",
                                      "POLL_READY",
                                      "ASYNC_PENDING",
                                      "ASYNC_READY",
                                      "nova_rt_task_take_output",
                                      NULL};

static bool ends_in_path(const char *name, const char *ending)
{
    if (strlen(name) < strlen(ending))
        return false;
    const char *rest = name + strlen(name) - strlen(ending);
    return g_ascii_strcasecmp(rest, ending) == 0 && (rest == name || rest[-1] == '/');
}

const struct library *library_of_include(const char *name)
{
    g_autofree char *forward = g_strdelimit(g_strdup(name), "\\", '/');
    for (const struct library *library = known_libraries; library->name; library++) {
        for (const char *const *include = library->includes; *include; include++) {
            if (ends_in_path(forward, *include))
                return library;
        }
    }
    return NULL;
}

const struct library *library_of_macro(const char *name)
{
    for (const struct library *library = known_libraries; library->name; library++) {
        if (g_strv_contains(library->opening, name) || g_strv_contains(library->suspending, name))
            return library;
    }
    return NULL;
}

bool is_library_opening_macro(const char *name)
{
    const struct library *library = library_of_macro(name);
    return g_strv_contains(library ? library->opening : other_opening_macros, name);
}

bool is_library_suspending_macro(const char *name)
{
    const struct library *library = library_of_macro(name);
    return g_strv_contains(library ? library->suspending : other_suspending_macros, name);
}
