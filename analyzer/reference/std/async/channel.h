/*
 * A bounded queue between the tasks of one thread, with any number of senders and receivers.
 *
 *     static int slots[8];
 *     struct async_channel numbers = ASYNC_CHANNEL(slots);
 *
 *     self->send = async_channel_send(&numbers, &self->number);
 *     AWAIT_INTO(1, self->is_sent, self->send);
 *
 * Items are copied as bytes, in the poll that gives ASYNC_READY. A send or receive that is dropped has
 * therefore done nothing. The channel and the item stay in place until then.
 */
#ifndef STD_ASYNC_CHANNEL_H
#define STD_ASYNC_CHANNEL_H

#include "task.h"

#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__cplusplus) && defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

struct async_channel {
    unsigned char *slots_;
    size_t item_size_, capacity_, oldest_, length_;
    bool is_closed_;
    /* All are woken at each change, since the one that was chosen might be dropped before its poll. */
    struct async_waiter_ *senders_, *receivers_;
};

/* An empty channel that keeps its items in `slots`. */
static inline struct async_channel async_channel(void *slots, size_t item_size, size_t capacity)
{
    if (!slots || capacity == 0)
        ASYNC_PANIC("a channel needs room for one item or more");
    struct async_channel made = {(unsigned char *)slots, item_size, capacity, 0, 0, false, NULL, NULL};
    return made;
}

#define ASYNC_CHANNEL(array) async_channel(array, sizeof((array)[0]), sizeof(array) / sizeof((array)[0]))

static inline size_t async_channel_length(const struct async_channel *channel)
{
    return channel->length_;
}

static inline bool async_channel_is_closed(const struct async_channel *channel)
{
    return channel->is_closed_;
}

/* Sends fail from now on. Receivers still get what the channel holds. */
static inline void async_channel_close(struct async_channel *channel)
{
    channel->is_closed_ = true;
    async_wake_all_(&channel->senders_);
    async_wake_all_(&channel->receivers_);
}

static inline void *async_channel_slot_(const struct async_channel *channel, size_t position)
{
    if (!channel->slots_)
        ASYNC_PANIC("a channel was used before it was made");
    return channel->slots_ + (((channel->oldest_ + position) % channel->capacity_) * channel->item_size_);
}

/* False if the channel is full or closed. */
static inline bool async_channel_try_send(struct async_channel *channel, const void *item)
{
    void *slot = async_channel_slot_(channel, channel->length_);
    if (channel->is_closed_ || channel->length_ == channel->capacity_)
        return false;
    memcpy(slot, item, channel->item_size_);
    channel->length_++;
    async_wake_all_(&channel->receivers_);
    return true;
}

/* False if the channel is empty. */
static inline bool async_channel_try_recv(struct async_channel *channel, void *item)
{
    const void *slot = async_channel_slot_(channel, 0);
    if (channel->length_ == 0)
        return false;
    memcpy(item, slot, channel->item_size_);
    channel->oldest_ = (channel->oldest_ + 1) % channel->capacity_;
    channel->length_--;
    async_wake_all_(&channel->senders_);
    return true;
}

struct async_channel_send {
    ASYNC_FUTURE(bool);
    struct async_channel *channel_; /* NULL once it has finished or been dropped */
    const void *item_;
};

static inline void async_channel_send_drop(struct async_channel_send *self)
{
    if (self->channel_)
        async_remove_waiter_(&self->channel_->senders_, self);
    self->channel_ = NULL;
}

static inline enum async_poll async_channel_send_poll(struct async_channel_send *self,
                                                      struct async_context *cx)
{
    if (!self->channel_)
        ASYNC_PANIC("a send was polled after it completed or was dropped");
    self->output = async_channel_try_send(self->channel_, self->item_);
    if (self->output || self->channel_->is_closed_) {
        async_channel_send_drop(self);
        return ASYNC_READY;
    }
    async_add_waiter_(&self->channel_->senders_, self, cx->waker, 0);
    return ASYNC_PENDING;
}

ASYNC_IMPLEMENT(async_channel_send);

/* True once the item is in the channel; false if that is closed first. */
static inline struct async_channel_send async_channel_send(struct async_channel *channel, const void *item)
{
    struct async_channel_send made = {ASYNC_METHODS(async_channel_send), false, channel, item};
    return made;
}

struct async_channel_recv {
    ASYNC_FUTURE(bool);
    struct async_channel *channel_; /* NULL once it has finished or been dropped */
    void *item_;
};

static inline void async_channel_recv_drop(struct async_channel_recv *self)
{
    if (self->channel_)
        async_remove_waiter_(&self->channel_->receivers_, self);
    self->channel_ = NULL;
}

static inline enum async_poll async_channel_recv_poll(struct async_channel_recv *self,
                                                      struct async_context *cx)
{
    if (!self->channel_)
        ASYNC_PANIC("a receive was polled after it completed or was dropped");
    self->output = async_channel_try_recv(self->channel_, self->item_);
    if (self->output || self->channel_->is_closed_) {
        async_channel_recv_drop(self);
        return ASYNC_READY;
    }
    async_add_waiter_(&self->channel_->receivers_, self, cx->waker, 0);
    return ASYNC_PENDING;
}

ASYNC_IMPLEMENT(async_channel_recv);

/* True once the oldest item is in `*item`; false once the channel is closed and empty. */
static inline struct async_channel_recv async_channel_recv(struct async_channel *channel, void *item)
{
    struct async_channel_recv made = {ASYNC_METHODS(async_channel_recv), false, channel, item};
    return made;
}

#if defined(__cplusplus) && defined(__GNUC__)
#pragma GCC diagnostic pop
#endif

#ifdef __cplusplus
}
#endif

#endif /* STD_ASYNC_CHANNEL_H */
