/* Plays an editor to `corolint lsp`. */
#pragma once

#include "lsp/framing.h"
#include "lsp/message.h"

typedef struct editor {
    GPid server;
    int input, output; /* the server's */
    struct framer framer;
    json_int_t last_id, last_version;
    json_t *published; /* the parameters of every publishDiagnostics read so far */
    json_t *applied;   /* likewise for applyEdit */
} Editor;

/* Starts the server in the current folder. `option` may be NULL. */
struct editor *editor_launch(const char *option);
/* The same, and initializes it with these parameters, given as JSON. */
struct editor *editor_start(const char *parameters);
/* Closes the server's input, and gives its exit code. */
int editor_wait(struct editor *editor);
/* Shuts the server down, which must go well. */
void editor_stop(struct editor *editor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Editor, editor_stop)

void editor_write(struct editor *editor, const char *bytes);
void editor_send(struct editor *editor, const char *body);
/* These take the parameters, which may be NULL. A request gives the whole response. */
void editor_notify(struct editor *editor, const char *method, json_t *params);
void editor_ask(struct editor *editor, const char *method, json_t *params);
json_t *editor_request(struct editor *editor, const char *method, json_t *params);
json_t *editor_next_response(struct editor *editor);

/* Paths are below the current folder. */
json_t *uri_of(const char *path);
json_t *range_json(int line, int character, int end_line, int end_character);
void editor_open(struct editor *editor, const char *path, const char *text);
/* Takes the range. NULL stands for the whole text. */
void editor_change(struct editor *editor, const char *path, json_t *range, const char *text);

/* Waits for the file's next diagnostics that number so many. They belong to the editor. */
json_t *editor_await(struct editor *editor, const char *path, size_t count);

json_t *editor_hover(struct editor *editor, const char *path, int line, int character);
/* For the first line. The response comes once the present text has been checked; settling waits for it. */
void editor_ask_for_actions(struct editor *editor, const char *path);
void editor_settle(struct editor *editor, const char *path);

/* Compares with JSON text, in which ' stands for ". */
void assert_json(json_t *value, const char *expected);
