#include "lsp/scheduler.h"

#include "base/each.h"
#include "base/system.h"
#include "lsp/diagnostics.h"
#include "lsp/preview.h"

enum {
    /* Until then it is quicker to wait for a warm backend than to kill it, or to start another. */
    SLOW_MICROSECONDS = 500000,
    PAUSE_MICROSECONDS = 200000, /* between a preview and the full check */
    LOOK_MICROSECONDS = G_USEC_PER_SEC,
    REST_PER_LOOK = 10, /* in a huge tree, looks get no more than a tenth of a processor */
    WATCHING_BACKEND = CHECKING_BACKENDS,
};

struct request {
    json_t *id;
    struct task task;
};

struct seat {
    struct backend backend;
    bool is_busy, is_previewing;
    gint64 started;
    /* Both are NULL once the result is of no use. Only a check has no request. */
    struct document *document;
    struct request *request;
    struct timespec file_time; /* at the start */
    GHashTable *edited;        /* since the start: paths, which the check may turn out to have read */
};

struct scheduler {
    const struct lsp_options *options;
    struct workspace *workspace;
    struct channel *channel;
    GPtrArray *requests; /* waiting or in a seat, oldest first */
    struct seat seats[BACKENDS];
    gint64 next_look;
    guint disk_changes;
};

static void request_free(void *data)
{
    struct request *request = data;
    json_decref(request->id);
    json_decref(request->task.params);
    g_free(request);
}

struct scheduler *scheduler_new(const struct lsp_options *options, struct workspace *workspace,
                                struct channel *channel)
{
    struct scheduler *scheduler = g_new(struct scheduler, 1);
    *scheduler = (struct scheduler){options, workspace, channel,
                                    .requests = g_ptr_array_new_with_free_func(request_free)};
    for (size_t i = 0; i < BACKENDS; i++)
        scheduler->seats[i].edited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return scheduler;
}

static void disown(struct seat *seat)
{
    seat->document = NULL;
    seat->request = NULL;
}

static void vacate(struct seat *seat)
{
    disown(seat);
    seat->is_busy = false;
}

static void stop(struct seat *seat)
{
    backend_stop(&seat->backend);
    vacate(seat);
}

void scheduler_free(struct scheduler *scheduler)
{
    for (size_t i = 0; i < BACKENDS; i++) {
        stop(&scheduler->seats[i]);
        g_hash_table_unref(scheduler->seats[i].edited);
    }
    g_ptr_array_unref(scheduler->requests);
    g_free(scheduler);
}

static void disown_work_on(struct scheduler *scheduler, const struct document *document)
{
    for (size_t i = 0; i < CHECKING_BACKENDS; i++) {
        if (scheduler->seats[i].document == document)
            disown(&scheduler->seats[i]);
    }
}

/* `request` is NULL for a check. */
static struct seat *seat_with(struct scheduler *scheduler, const struct document *document,
                              const struct request *request)
{
    for (size_t i = 0; i < CHECKING_BACKENDS; i++) {
        if (scheduler->seats[i].document == document && scheduler->seats[i].request == request)
            return &scheduler->seats[i];
    }
    return NULL;
}

static void refuse(struct scheduler *scheduler, struct request *request, enum rpc_error code,
                   const char *reason)
{
    struct seat *seat = seat_with(scheduler, request->task.document, request);
    if (seat)
        disown(seat);
    channel_refuse(scheduler->channel, request->id, code, reason);
    g_ptr_array_remove(scheduler->requests, request);
}

void scheduler_check(struct scheduler *scheduler, struct document *document, gint64 due)
{
    disown_work_on(scheduler, document);
    if (document->is_code)
        document->due = document->is_previewed ? due : MAX(document->due, due);
}

void scheduler_check_readers(struct scheduler *scheduler, const struct document *edited, gint64 due)
{
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(paths, edited->source->path);
    FOR_EACH(struct document *, document, scheduler->workspace->documents) {
        if (document != edited && document->dependencies &&
            dependencies_include_any(document->dependencies, paths))
            scheduler_check(scheduler, document, due);
    }
    for (size_t i = 0; i < CHECKING_BACKENDS; i++) {
        if (scheduler->seats[i].document)
            g_hash_table_add(scheduler->seats[i].edited, g_strdup(edited->source->path));
    }
}

void scheduler_abandon(struct scheduler *scheduler, const struct document *document)
{
    for (guint i = scheduler->requests->len; i-- > 0;) {
        struct request *request = scheduler->requests->pdata[i];
        if (request->task.document == document)
            refuse(scheduler, request, RPC_CONTENT_MODIFIED, "the file has changed since");
    }
    disown_work_on(scheduler, document);
}

void scheduler_answer(struct scheduler *scheduler, json_t *id, struct task task)
{
    struct request *request = g_new(struct request, 1);
    *request = (struct request){json_incref(id), task};
    json_incref(task.params);
    g_ptr_array_add(scheduler->requests, request);
}

void scheduler_cancel(struct scheduler *scheduler, const json_t *id)
{
    for (guint i = scheduler->requests->len; i-- > 0;) {
        struct request *request = scheduler->requests->pdata[i];
        if (json_equal(request->id, id))
            refuse(scheduler, request, RPC_CANCELLED, "the request was cancelled");
    }
}

void scheduler_look_at_disk(struct scheduler *scheduler)
{
    scheduler->next_look = 0;
}

void scheduler_reload(struct scheduler *scheduler)
{
    scheduler->disk_changes++;
    FOR_EACH(struct document *, document, scheduler->workspace->documents)
        scheduler_check(scheduler, document, g_get_monotonic_time());
}

/* The check's worker has limits of its own, so this is rare: the system is out of memory or of processes. */
static GVariant *failed_check(const struct document *document)
{
    g_autoptr(Report) report = report_new();
    report_add_incomplete(report, document->source->path, 1,
                          "the process that checks it ended or did not start; edit the file to try again",
                          true);
    return g_variant_ref_sink(g_variant_new("(*^ayb)", wire_pack_report(report), "", FALSE));
}

static bool is_edited(const struct document *document)
{
    return !document->report || !g_str_equal(document->checked_source->text, document->source->text);
}

static void take_report(struct scheduler *scheduler, const struct seat *seat, GVariant *result)
{
    struct document *document = seat->document;
    g_autoptr(GVariant) report = NULL;
    g_autoptr(GVariant) dependencies = NULL;
    gboolean has_failed;
    g_variant_get(result, "(**b)", &report, &dependencies, &has_failed);
    g_autoptr(Report) unpacked = wire_unpack_report(report);
    if (seat->is_previewing && !preview_may_be_shown(unpacked)) {
        document->gains_by_preview = false;
        return;
    }
    if (seat->is_previewing)
        preview_carry_over(unpacked, document);
    else
        document->gains_by_preview = preview_pays(unpacked, document->source);
    bool is_repeat = !is_edited(document) && (document->is_previewed || (has_failed && document->has_failed));
    document_set_report(document, g_steal_pointer(&unpacked), g_variant_get_data_as_bytes(dependencies));
    document->checks++;
    document->checked_at = seat->file_time;
    document->is_previewed = seat->is_previewing;
    document->due = seat->is_previewing ? g_get_monotonic_time() + PAUSE_MICROSECONDS : 0;
    document->has_failed = has_failed;
    diagnostics_publish(scheduler->channel, scheduler->workspace, document, is_repeat);
    if (dependencies_include_any(document->dependencies, seat->edited))
        scheduler_check(scheduler, document, g_get_monotonic_time());
}

static void take_answer(struct scheduler *scheduler, struct request *request, GVariant *result)
{
    if (!result) {
        refuse(scheduler, request, RPC_INTERNAL_ERROR,
               "the process that works out fixes ended or did not start");
        return;
    }
    channel_answer(scheduler->channel, request->id,
                   json_loads(g_variant_get_bytestring(result), JSON_ALLOW_NUL, NULL));
    g_ptr_array_remove(scheduler->requests, request);
}

static void take_outdated(struct scheduler *scheduler, const struct seat *seat, GVariant *ids)
{
    gint64 now = g_get_monotonic_time();
    gint64 rest = MAX(LOOK_MICROSECONDS, (now - seat->started) * REST_PER_LOOK);
    scheduler->next_look = MIN(scheduler->next_look, now + rest);
    gsize count = 0;
    const guint32 *outdated = ids ? g_variant_get_fixed_array(ids, &count, sizeof *outdated) : NULL;
    scheduler->disk_changes += count > 0;
    for (gsize i = 0; i < count; i++) {
        struct document *document = workspace_find_id(scheduler->workspace, outdated[i]);
        if (document)
            scheduler_check(scheduler, document, now);
    }
    FOR_EACH(struct document *, document, scheduler->workspace->documents) {
        if (document->has_failed && !document->due)
            scheduler_check(scheduler, document, now);
    }
}

/* `result` is NULL if the backend failed. */
static void finish(struct scheduler *scheduler, struct seat *seat, GVariant *result)
{
    if (seat == &scheduler->seats[WATCHING_BACKEND]) {
        take_outdated(scheduler, seat, result);
    } else if (seat->request) {
        take_answer(scheduler, seat->request, result);
    } else if (seat->document) {
        g_autoptr(GVariant) outcome = result ? g_variant_ref(result) : failed_check(seat->document);
        take_report(scheduler, seat, outcome);
    }
    vacate(seat);
}

static void start(struct scheduler *scheduler, struct seat *seat, struct task task)
{
    task.disk_changes = scheduler->disk_changes;
    seat->is_busy = true;
    seat->is_previewing = task.kind == TASK_PREVIEW;
    seat->started = g_get_monotonic_time();
    seat->file_time = system_file_clock();
    g_hash_table_remove_all(seat->edited);
    g_autoptr(GVariant) packed = task_pack(&task, scheduler->workspace);
    if (!backend_submit(&seat->backend, scheduler->options, packed))
        finish(scheduler, seat, NULL);
}

static bool is_slow(const struct seat *seat, gint64 now)
{
    return seat->is_busy && now >= seat->started + SLOW_MICROSECONDS;
}

/* The one that is warm for the document, unless that is held up. NULL if the document has to wait. */
static struct seat *take_seat(struct scheduler *scheduler, struct document *document, gint64 now)
{
    for (guint i = 0; i < CHECKING_BACKENDS; i++) {
        guint number = (document->backend + i) % CHECKING_BACKENDS;
        struct seat *seat = &scheduler->seats[number];
        if (!seat->is_busy) {
            document->backend = number;
            seat->document = document;
            return seat;
        }
        if (!is_slow(seat, now))
            break;
    }
    return NULL;
}

static void start_requests(struct scheduler *scheduler, gint64 now)
{
    g_autoptr(GPtrArray) requests = g_ptr_array_new();
    g_ptr_array_extend(requests, scheduler->requests, NULL, NULL);
    FOR_EACH(struct request *, request, requests) {
        struct document *document = workspace_find_id(scheduler->workspace, request->task.document->id);
        if (document->due || seat_with(scheduler, document, request))
            continue;
        if (request->task.kind == TASK_ACTIONS && document->report->findings->len == 0) {
            channel_answer(scheduler->channel, request->id, json_array());
            g_ptr_array_remove(scheduler->requests, request);
            continue;
        }
        struct seat *seat = take_seat(scheduler, document, now);
        if (seat) {
            seat->request = request;
            start(scheduler, seat, request->task);
        }
    }
}

/* What the user has just edited goes before the files that merely read it. */
static int last_edited_first(const void *left, const void *right)
{
    const struct document *a = *(void *const *)left;
    const struct document *b = *(void *const *)right;
    return (a->edited_at < b->edited_at) - (a->edited_at > b->edited_at);
}

static void start_checks(struct scheduler *scheduler, gint64 now)
{
    g_autoptr(GPtrArray) due = g_ptr_array_new();
    FOR_EACH(struct document *, document, scheduler->workspace->documents) {
        if (document->due && document->due <= now && !seat_with(scheduler, document, NULL))
            g_ptr_array_add(due, document);
    }
    g_ptr_array_sort(due, last_edited_first);
    FOR_EACH(struct document *, document, due) {
        struct seat *seat = take_seat(scheduler, document, now);
        enum task_kind kind = document->gains_by_preview && is_edited(document) ? TASK_PREVIEW : TASK_CHECK;
        if (seat)
            start(scheduler, seat, (struct task){.kind = kind, .document = document});
    }
}

static gint64 sooner(gint64 next, gint64 time, gint64 now)
{
    return time > now ? MIN(next, time) : next;
}

int scheduler_dispatch(struct scheduler *scheduler, struct pollfd *sockets)
{
    gint64 now = g_get_monotonic_time();
    for (size_t i = 0; i < CHECKING_BACKENDS; i++) {
        if (!scheduler->seats[i].document && is_slow(&scheduler->seats[i], now))
            stop(&scheduler->seats[i]);
    }
    start_requests(scheduler, now);
    start_checks(scheduler, now);
    struct seat *watcher = &scheduler->seats[WATCHING_BACKEND];
    bool has_documents = scheduler->workspace->documents->len > 0;
    if (has_documents && !watcher->is_busy && scheduler->next_look <= now) {
        scheduler->next_look = G_MAXINT64;
        start(scheduler, watcher, (struct task){.kind = TASK_LOOK});
    }

    gint64 next = has_documents ? sooner(G_MAXINT64, scheduler->next_look, now) : G_MAXINT64;
    FOR_EACH(const struct document *, document, scheduler->workspace->documents)
        next = sooner(next, document->due, now);
    for (size_t i = 0; i < BACKENDS; i++) {
        const struct seat *seat = &scheduler->seats[i];
        sockets[i] = (struct pollfd){.fd = seat->is_busy ? seat->backend.socket : -1, .events = POLLIN};
        if (seat->is_busy)
            next = sooner(next, seat->started + SLOW_MICROSECONDS, now);
    }
    return next == G_MAXINT64 ? -1 : (int)MIN((next - now) / G_TIME_SPAN_MILLISECOND + 1, G_MAXINT);
}

void scheduler_collect(struct scheduler *scheduler, const struct pollfd *sockets)
{
    for (size_t i = 0; i < BACKENDS; i++) {
        if (!sockets[i].revents)
            continue;
        g_autoptr(GVariant) result = backend_collect(&scheduler->seats[i].backend);
        finish(scheduler, &scheduler->seats[i], result);
    }
}
