#include "driver/run.h"

#include "base/limits.h"
#include "base/system.h"
#include "driver/cache.h"
#include "driver/interrupts.h"
#include "driver/progress.h"
#include "driver/runaway.h"
#include "driver/wire.h"
#include "driver/worker.h"

#include <errno.h>
#include <poll.h>
#include <sys/wait.h>

enum { MAX_WORKERS = 256, SLOW_MICROSECONDS = 300000 };

struct slot {
    struct worker worker;
    GVariant *job; /* packed; NULL while the slot is free */
    size_t index;
    bool has_sound_macros; /* as far as its text shows */
};

struct runner {
    struct loader *loader; /* here it only indexes: each worker starts from a copy */
    struct cache *cache;   /* may be NULL */
    struct worker_limits limits;
    bool show_progress;
    unsigned slot_count;
    struct slot slots[];
};

/* One call of runner_run. */
struct batch {
    struct runner *runner;
    const struct job *jobs;
    size_t count, started, finished, delivered;
    GVariant **reports; /* those that wait for their turn */
    report_receiver *receive;
    void *data;
    GBytes **dependencies; /* where to put those of the only job; may be NULL */
    struct progress progress;
    struct interrupts interrupts;
    gint64 next_look;
};

static unsigned choose_limit(unsigned given, const char *variable, unsigned usual)
{
    const char *text = g_getenv(variable);
    guint64 value = usual;
    if (given == 0 && text && *text &&
        !g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT / 1000, &value, NULL))
        g_printerr("corolint: %s is not a positive whole number, so the limit stays %u\n", variable, usual);
    return given ? given : (unsigned)value;
}

struct runner *runner_new(const struct runner_options *options, GError **error)
{
    /* libclang would catch its own crash and carry on with damaged memory. A new worker is safer. */
    g_setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", TRUE);
    /* Workers cannot be waited for if the caller left this ignored. */
    signal(SIGCHLD, SIG_DFL);

    unsigned slot_count = MIN(options->workers ? options->workers : system_processor_count(), MAX_WORKERS);
    struct runner *runner = g_malloc0(sizeof *runner + slot_count * sizeof(struct slot));
    runner->slot_count = slot_count;
    runner->show_progress = options->show_progress && !options->loader.verbose;
    runner->limits = (struct worker_limits){
        choose_limit(options->limits.processor_seconds, "COROLINT_TIME_LIMIT", LIMIT_PROCESSOR_SECONDS),
        choose_limit(options->limits.stalled_seconds, "COROLINT_STALL_LIMIT", LIMIT_STALLED_SECONDS),
        choose_limit(options->limits.memory_mib, "COROLINT_MEMORY_LIMIT", LIMIT_MEMORY_MIB),
    };
    /* A cached file is not loaded, so nothing would be said of its flags. */
    if (options->use_cache && !options->loader.verbose)
        runner->cache = cache_open(&options->loader);
    struct loader_options loader = options->loader;
    loader.index_store = runner->cache ? cache_index_store(runner->cache) : NULL;
    loader.index_threads = slot_count;
    runner->loader = loader_new(&loader, error);
    if (!runner->loader)
        g_clear_pointer(&runner, runner_free);
    return runner;
}

void runner_stop_workers(struct runner *runner)
{
    for (unsigned i = 0; i < runner->slot_count; i++)
        worker_kill(&runner->slots[i].worker);
}

void runner_free(struct runner *runner)
{
    runner_stop_workers(runner);
    g_clear_pointer(&runner->cache, cache_close);
    g_clear_pointer(&runner->loader, loader_free);
    g_free(runner);
}

/* Takes the report. */
static void finish(struct batch *batch, struct slot *slot, GVariant *report)
{
    g_clear_pointer(&slot->job, g_variant_unref);
    batch->reports[slot->index] = report;
    batch->finished++;
}

static void fail(struct batch *batch, struct slot *slot, uint32_t line, const char *reason)
{
    g_autoptr(Report) report = report_new();
    g_autofree char *path = real_path(batch->jobs[slot->index].load.path);
    struct incomplete *entry = report_add_incomplete(report, path, line, reason, true);
    /* Line 0: the file is not to blame. */
    if (line > 0)
        report_identify_file(report, entry);
    entry->line = MAX(line, 1);
    GVariant *packed = g_variant_ref_sink(wire_pack_report(report));
    finish(batch, slot, packed);
}

static void submit(struct batch *batch, struct slot *slot)
{
    if (slot->worker.pid == 0)
        loader_prepare(batch->runner->loader, &batch->jobs[slot->index].load);
    if (slot->worker.pid != 0 || worker_start(&slot->worker, batch->runner->loader, batch->runner->cache)) {
        worker_submit(&slot->worker, slot->job);
        return;
    }
    g_autofree char *reason =
        g_strdup_printf("cannot start a process to read the file: %s; try a lower -j", g_strerror(errno));
    fail(batch, slot, 0, reason);
}

static void start_next_job(struct batch *batch, struct slot *slot)
{
    slot->index = batch->started++;
    slot->has_sound_macros = false;
    const struct job *job = &batch->jobs[slot->index];
    GVariant *report =
        batch->runner->cache ? cache_find_report(batch->runner->cache, batch->runner->loader, job) : NULL;
    if (report) {
        finish(batch, slot, report);
        return;
    }
    slot->job = g_variant_ref_sink(wire_pack_job(job));
    submit(batch, slot);
}

/* Ends the job and its worker if the file's text shows that it cannot be finished. */
static bool refuse_runaway(struct batch *batch, struct slot *slot)
{
    const struct load_request *load = &batch->jobs[slot->index].load;
    uint32_t line = 1;
    g_autofree char *reason =
        slot->has_sound_macros ? NULL : describe_runaway_macro(load->path, load->overlays, &line);
    slot->has_sound_macros = !reason;
    if (reason) {
        worker_kill(&slot->worker);
        fail(batch, slot, line, reason);
    }
    return reason != NULL;
}

static void handle_death(struct batch *batch, struct slot *slot)
{
    bool was_fresh = slot->worker.jobs_done == 0;
    int status = worker_kill(&slot->worker);
    if (refuse_runaway(batch, slot))
        return;
    /* An earlier file may be to blame, and which files share a worker must not change the result. */
    if (!was_fresh) {
        submit(batch, slot);
        return;
    }
    g_autofree char *cause = WIFSIGNALED(status) ? g_strdup(g_strsignal(WTERMSIG(status)))
                                                 : g_strdup_printf("exit code %d", WEXITSTATUS(status));
    g_autofree char *reason = g_strdup_printf(
        "the parser crashed on this file (%s), perhaps on very deep nesting or for lack of memory; "
        "check that clang compiles it, or exclude it",
        cause);
    fail(batch, slot, 1, reason);
}

static void collect(struct batch *batch, struct slot *slot)
{
    g_autoptr(GVariant) result = worker_collect(&slot->worker);
    if (!result) {
        handle_death(batch, slot);
        return;
    }
    size_t index = slot->index;
    if (batch->dependencies) {
        g_autoptr(GVariant) dependencies = g_variant_get_child_value(result, 1);
        *batch->dependencies = g_variant_get_data_as_bytes(dependencies);
    }
    finish(batch, slot, g_variant_get_child_value(result, 0));
    /* What one file left behind must not count against the next. */
    if (worker_resident_mib(&slot->worker) > batch->runner->limits.memory_mib / 2)
        worker_kill(&slot->worker);
    /* The worker gets its next job first, so as not to wait while this one is stored. */
    if (batch->started < batch->count)
        start_next_job(batch, slot);
    if (batch->runner->cache)
        cache_store_result(batch->runner->cache, &batch->jobs[index], result);
}

static void enforce_limits(struct batch *batch)
{
    gint64 now = g_get_monotonic_time();
    if (now < batch->next_look)
        return;
    batch->next_look = now + WORKER_LOOK_MILLISECONDS * G_TIME_SPAN_MILLISECOND;
    for (unsigned i = 0; i < batch->runner->slot_count; i++) {
        struct slot *slot = &batch->runner->slots[i];
        if (!slot->job ||
            (worker_time_on_job(&slot->worker) > SLOW_MICROSECONDS && refuse_runaway(batch, slot)))
            continue;
        g_autofree char *reason = worker_overrun(&slot->worker, &batch->runner->limits);
        if (reason) {
            worker_kill(&slot->worker);
            fail(batch, slot, 1, reason);
        }
    }
}

static void tend_workers(struct batch *batch, int timeout)
{
    struct runner *runner = batch->runner;
    struct pollfd sockets[MAX_WORKERS];
    for (unsigned i = 0; i < runner->slot_count; i++) {
        const struct slot *slot = &runner->slots[i];
        sockets[i] = (struct pollfd){.fd = slot->job ? slot->worker.socket : -1, .events = POLLIN};
    }
    if (poll(sockets, runner->slot_count, timeout) > 0) {
        for (unsigned i = 0; i < runner->slot_count; i++) {
            if (sockets[i].revents)
                collect(batch, &runner->slots[i]);
        }
    }
    enforce_limits(batch);
}

static struct slot *free_slot(struct runner *runner)
{
    for (unsigned i = 0; i < runner->slot_count; i++) {
        if (!runner->slots[i].job)
            return &runner->slots[i];
    }
    return NULL;
}

static void deliver(struct batch *batch)
{
    for (; batch->delivered < batch->count && batch->reports[batch->delivered]; batch->delivered++) {
        g_autoptr(GVariant) packed = batch->reports[batch->delivered];
        batch->receive(batch->delivered, wire_unpack_report(packed), batch->data);
    }
}

static void end_if_interrupted(struct batch *batch)
{
    if (!interrupts_are_pending(&batch->interrupts))
        return;
    runner_stop_workers(batch->runner);
    progress_erase(&batch->progress);
    interrupts_release(&batch->interrupts);
    exit(EXIT_FAILURE);
}

static void run_batch(struct batch *batch)
{
    struct runner *runner = batch->runner;
    batch->reports = g_new0(GVariant *, batch->count);
    batch->progress = progress_begin(batch->count, runner->show_progress);
    batch->interrupts = interrupts_hold();
    if (runner->cache)
        cache_look_again(runner->cache, true);
    while (batch->delivered < batch->count) {
        struct slot *slot = batch->started < batch->count ? free_slot(runner) : NULL;
        if (slot)
            start_next_job(batch, slot);
        if (batch->finished < batch->started)
            tend_workers(batch, slot ? 0 : WORKER_LOOK_MILLISECONDS);
        end_if_interrupted(batch);
        deliver(batch);
        progress_update(&batch->progress, batch->finished);
    }
    progress_erase(&batch->progress);
    g_free(batch->reports);
    interrupts_release(&batch->interrupts);
}

void runner_run(struct runner *runner, const struct job *jobs, size_t count, report_receiver *receive,
                void *data)
{
    loader_look_again(runner->loader);
    g_autoptr(GHashTable) checked = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < count; i++)
        g_hash_table_add(checked, (void *)jobs[i].load.path);
    g_autofree struct job *shared = g_memdup2(jobs, count * sizeof *jobs);
    for (size_t i = 0; count > 1 && i < count; i++)
        shared[i].load.leaves_far_headers =
            loader_may_leave_far_headers(runner->loader, &jobs[i].load, checked);
    run_batch(&(struct batch){runner, shared, count, .receive = receive, .data = data});
}

static void keep_report(size_t index G_GNUC_UNUSED, struct report *report, void *data)
{
    *(struct report **)data = report;
}

struct report *runner_trace(struct runner *runner, const struct job *job, GBytes **dependencies)
{
    struct report *report = NULL;
    if (runner->cache || runner->slots[0].worker.pid == 0)
        loader_look_again(runner->loader);
    run_batch(&(struct batch){runner, job, 1, .receive = keep_report, .data = &report,
                              .dependencies = dependencies});
    return report;
}

struct report *runner_check(struct runner *runner, const struct job *job)
{
    return runner_trace(runner, job, NULL);
}
