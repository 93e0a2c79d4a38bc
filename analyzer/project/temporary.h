/* A temporary folder that does not outlive the program, however that ends. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct temporary {
    char *path;   /* real */
    GPid remover; /* a process that deletes the folder when its input ends */
    int input;
};

/* The path follows from `name`, unless that one is taken. */
bool temporary_open(struct temporary *folder, const char *name, GError **error);
void temporary_close(struct temporary *folder);
