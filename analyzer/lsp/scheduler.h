/* Decides which backend works on what, and passes the results on to the editor. Nothing here waits for one.
 */
#pragma once

#include "lsp/backend.h"
#include "lsp/channel.h"
#include "lsp/tasks.h"

#include <poll.h>

/* The first does all checks while they are quick. The others start so that a slow file holds up no other. */
enum { CHECKING_BACKENDS = 3, BACKENDS = CHECKING_BACKENDS + 1 };

struct scheduler;

/* All three must outlive it. */
struct scheduler *scheduler_new(const struct lsp_options *options, struct workspace *workspace,
                                struct channel *channel);
void scheduler_free(struct scheduler *scheduler);

/* Has the document checked at that time, and gives up the work on its earlier state. */
void scheduler_check(struct scheduler *scheduler, struct document *document, gint64 due);
/* The same for the other documents that read this one. */
void scheduler_check_readers(struct scheduler *scheduler, const struct document *edited, gint64 due);
/* Gives up all work on a text that is edited or closed, and refuses the requests about it. */
void scheduler_abandon(struct scheduler *scheduler, const struct document *document);

/* Answers the request once the report of the task's document is up to date. */
void scheduler_answer(struct scheduler *scheduler, json_t *id, struct task task);
void scheduler_cancel(struct scheduler *scheduler, const json_t *id);

void scheduler_look_at_disk(struct scheduler *scheduler);
/* Forgets all that was read from the disk, and has every document checked again. */
void scheduler_reload(struct scheduler *scheduler);

/* Starts what is due. Gives the milliseconds until more is (-1: never), and the BACKENDS sockets to wait on.
 */
int scheduler_dispatch(struct scheduler *scheduler, struct pollfd *sockets);
/* Takes the results from those that poll() found ready. */
void scheduler_collect(struct scheduler *scheduler, const struct pollfd *sockets);
