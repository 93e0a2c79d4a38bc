// rules: lock-not-released
#define BEGIN(at) switch (at) { case 0:
#define UNTIL(at, test) do { at = __LINE__; case __LINE__: if (!(test)) return 0; } while (0)
#define QUIT(at) do { at = 0; return 1; } while (0)
#define END(at) } at = 0; return 1
#define TAKE(at, semaphore) do { UNTIL(at, (semaphore)->count > 0); --(semaphore)->count; } while (0)
#define GIVE(semaphore) ++(semaphore)->count

struct semaphore { unsigned count; };
struct job { int at, is_shared, has_failed, is_done; };
static struct semaphore bus, filled, room, slots;

int quits_early(struct job *job)
{
    BEGIN(job->at);
    TAKE(job->at, &bus);
    UNTIL(job->at, job->is_done);
    if (job->has_failed)
        QUIT(job->at); // expect: lock-not-released
    GIVE(&bus);
    END(job->at);
}

int takes_it_if_shared(struct job *job)
{
    BEGIN(job->at);
    if (job->is_shared)
        TAKE(job->at, &bus);
    UNTIL(job->at, job->is_done);
    if (job->is_shared)
        GIVE(&bus);
    END(job->at);
}

int consumes(struct job *job)
{
    BEGIN(job->at);
    TAKE(job->at, &filled);
    GIVE(&room);
    END(job->at);
}

int starts_transfer(struct job *job)
{
    BEGIN(job->at);
    TAKE(job->at, &slots);
    if (job->has_failed)
        GIVE(&slots);
    END(job->at);
}

void on_transfer_done(void)
{
    GIVE(&slots);
}

struct reader { int at, bits, has_input; };
#define GET_BIT(reader) do { while ((reader)->bits == 0) { UNTIL((reader)->at, (reader)->has_input); (reader)->bits += 8; } (reader)->bits -= 1; } while (0)

int reads_bits(struct reader *reader)
{
    BEGIN(reader->at);
    reader->bits++;
    GET_BIT(reader);
    END(reader->at);
}
