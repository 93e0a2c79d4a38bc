/* What POSIX and GLib leave to the operating system. No other file tells Linux from macOS. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <time.h>

/* The real path of the running program, or NULL. */
char *system_program_path(void);
/* Those that this process may run on. */
unsigned system_processor_count(void);
/* Sets the process up for running clang many times. */
void system_prepare_for_parsing(void);

struct timespec system_modified_time(const struct stat *file);
struct timespec system_changed_time(const struct stat *file);
/* The present time by the clock that stamps files. */
struct timespec system_file_clock(void);
/* An open, empty file that has no name and is closed on exec; or -1, with errno set. */
int system_nameless_file(void);

/* Has the calling process killed when its parent ends. False if that fails, or the parent has ended. */
bool system_die_with_parent(pid_t parent);
/* Waits for the child's end, through any signal. Gives its wait status, or -1. */
int system_wait_for(pid_t child);
/* What a child process has used: processor time in microseconds, and memory in bytes. 0 if it is gone. */
int64_t system_processor_time(pid_t child);
uint64_t system_resident_bytes(pid_t child);
