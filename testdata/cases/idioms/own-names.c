// rules: all
// A C project may use the name of a blocking call for something else.
#include "../libraries/lib/thread.h"

struct player { struct thread th; int is_paused; };
int chan_send(void *channel, int byte);
static void pause(struct player *player) { player->is_paused = 1; }

int play(struct player *player) {
    TH_BEGIN(&player->th);
    chan_send(player, 1);
    pause(player);
    TH_UNTIL(&player->th, !player->is_paused);
    TH_END(&player->th);
}

/* Code that needs a stand-in, whose stores and cases are no resume points. */
int resize(int mode) {
    static int first_time = 1;
    static WINDOW_SIZE size;
    switch (first_time) {
    case 1:
        first_time = 0;
        break;
    case 0:
        mode = 2;
        switch (mode) {
        case 2:
            return size.width;
        }
    }
    return 0;
}
