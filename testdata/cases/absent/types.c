// rules: all
// Types of an absent SDK, used as numbers, records, pointers and arrays.
#include <absent/sdk.h> // expect-incomplete (harmless)
#include "co.h"

struct job {
    struct co co;
    struct sdk_timer timer;
    sdk_queue_t queue;
    SDK_LIST_ENTRY(job) link;
    unsigned flags : SDK_FLAG_BITS;
    char name[SDK_NAME_MAX - SDK_PREFIX_MAX + 1];
    char spare[SDK_ALIGN(3)];
};

int member_by_member(struct job *job) // points: 1
{
    sdk_reading_t kept; // expect: local-across-await
    sdk_reading_t fresh;
    CO_BEGIN(&job->co);
    kept.raw = ADC1->DR;
    fresh.raw = 1;
    CO_WAIT(&job->co, ADC1->SR & ADC_DONE);
    fresh.raw = ADC1->DR;
    publish(kept.raw, fresh.raw);
    CO_END(&job->co);
}

int through_a_handle(struct job *job) // points: 1
{
    sdk_port_t port = job->queue.port;
    sdk_buffer_t *buffer; // expect: local-across-await
    CO_BEGIN(&job->co);
    port->mode = 1;
    buffer = (sdk_buffer_t *)sdk_take(port);
    CO_PAUSE(&job->co);
    buffer->length = port->mode;
    CO_END(&job->co);
}

int maybe_arrays(struct job *job) // points: 1
{
    sdk_address_t address;
    sdk_packet_t packet;
    CO_BEGIN(&job->co);
    sdk_clear(&address, &packet);
    CO_PAUSE(&job->co);
    address[0] = 1;
    packet.bytes[0] = address[0];
    CO_END(&job->co);
}

// The state is of an absent type too.
int absent_state(sdk_thread_t *thread) // points: 1
{
    int count = 0; // expect: local-across-await
    CO_BEGIN(thread);
    count = sdk_count();
    CO_PAUSE(thread);
    sdk_show(count);
    CO_END(thread);
}

int unknown_cases(struct job *job) // points: 1
{
    int speed = 0; // expect: local-across-await
    CO_BEGIN(&job->co);
    switch (sdk_mode()) {
    case SDK_FAST: speed = 2; break;
    case SDK_SLOW: speed = 1; break;
    case SDK_NAME_MAX: break;
    }
    CO_PAUSE(&job->co);
    sdk_drive(speed);
    CO_END(&job->co);
}
