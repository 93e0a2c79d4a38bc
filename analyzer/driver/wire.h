/* Jobs and their results as GVariants, for the trip between processes and for the cache. */
#pragma once

#include "driver/run.h"

#define WIRE_JOB_TYPE "(ayaaya(ayay)baayaaybbaaybb)"
#define WIRE_LOCATION_TYPE "(ayuuuu)"
#define WIRE_NOTE_TYPE "(" WIRE_LOCATION_TYPE "ay)"
#define WIRE_FIX_TYPE "(ayba(ayuuay)ay(uayuay)b)"
#define WIRE_FINDING_TYPE "(ayu" WIRE_LOCATION_TYPE "amaya" WIRE_NOTE_TYPE "a" WIRE_FIX_TYPE "b)"
#define WIRE_SUSPENSION_TYPE "(" WIRE_LOCATION_TYPE "aay)"
#define WIRE_COROUTINE_TYPE "(ayuayua" WIRE_SUSPENSION_TYPE "baayaay)"
#define WIRE_INCOMPLETE_TYPE "(ayuaybbbayay)"
#define WIRE_SKIPPED_TYPE "(ayu)"
#define WIRE_REPORT_TYPE \
    "(a" WIRE_FINDING_TYPE "a" WIRE_COROUTINE_TYPE "a" WIRE_INCOMPLETE_TYPE "a" WIRE_SKIPPED_TYPE ")"
/* A report, and the dependencies of driver/dependencies.h. */
#define WIRE_RESULT_TYPE "(" WIRE_REPORT_TYPE "ay)"

/* The packing functions return floating references. */
GVariant *wire_pack_job(const struct job *job);
/* The job lives in the arena and points into `packed`. */
struct job wire_unpack_job(GVariant *packed, struct arena *arena);

GVariant *wire_pack_report(const struct report *report);
struct report *wire_unpack_report(GVariant *packed);

/* Writes one value to a socket. False if the other end is gone. */
bool wire_send(int socket, GVariant *value);
/* Waits for one value. NULL if the other end is gone. */
GVariant *wire_receive(int socket, const char *type);
