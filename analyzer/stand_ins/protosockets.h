/* Stands in for psock.h of uIP and Contiki. */
#pragma once

#if !defined(PT_INIT) && __has_include("pt.h")
#include "pt.h"
#elif !defined(PT_INIT) && __has_include("sys/pt.h")
#include "sys/pt.h"
#endif
#include "protothreads.h"

#ifndef PSOCK_BEGIN
struct psock {
    struct pt pt;
    struct pt psockpt;
    const unsigned char *sendptr;
    unsigned char *readptr;
    unsigned char *bufptr;
    unsigned bufsize;
    unsigned short sendlen;
    unsigned short readlen;
    unsigned char state;
};

void psock_init(struct psock *socket, void *buffer, unsigned size);
char psock_send(struct psock *socket, const void *data, unsigned length);
char psock_generator_send(struct psock *socket, unsigned short (*generate)(void *), void *argument);
char psock_readbuf_len(struct psock *socket, unsigned short length);
char psock_readto(struct psock *socket, unsigned char last);
unsigned short psock_datalen(struct psock *socket);
char psock_newdata(struct psock *socket);
#endif

void corolint_close_connection(void);

#ifndef PSOCK_INIT
#define PSOCK_INIT(socket, buffer, size) psock_init(socket, buffer, size)
#endif
#ifndef PSOCK_DATALEN
#define PSOCK_DATALEN(socket) psock_datalen(socket)
#endif
#ifndef PSOCK_NEWDATA
#define PSOCK_NEWDATA(socket) psock_newdata(socket)
#endif
#ifndef PSOCK_CLOSE
#define PSOCK_CLOSE(socket) corolint_close_connection()
#endif
#ifndef PSOCK_BEGIN
#define PSOCK_BEGIN(socket) PT_BEGIN(&(socket)->pt)
#endif
#ifndef PSOCK_END
#define PSOCK_END(socket) PT_END(&(socket)->pt)
#endif
#ifndef PSOCK_EXIT
#define PSOCK_EXIT(socket) PT_EXIT(&(socket)->pt)
#endif
#ifndef PSOCK_CLOSE_EXIT
#define PSOCK_CLOSE_EXIT(socket) \
    do { \
        PSOCK_CLOSE(socket); \
        PT_EXIT(&(socket)->pt); \
    } while (0)
#endif
#ifndef PSOCK_WAIT_UNTIL
#define PSOCK_WAIT_UNTIL(socket, condition) PT_WAIT_UNTIL(&(socket)->pt, condition);
#endif
#ifndef PSOCK_WAIT_THREAD
#define PSOCK_WAIT_THREAD(socket, call) PT_WAIT_THREAD(&(socket)->pt, call)
#endif
#ifndef PSOCK_SEND
#define PSOCK_SEND(socket, data, length) PSOCK_WAIT_THREAD(socket, psock_send(socket, data, length))
#endif
#ifndef PSOCK_SEND_STR
#define PSOCK_SEND_STR(socket, text) PSOCK_SEND(socket, text, __builtin_strlen((const char *)(text)))
#endif
#ifndef PSOCK_GENERATOR_SEND
#define PSOCK_GENERATOR_SEND(socket, generate, argument) \
    PSOCK_WAIT_THREAD(socket, psock_generator_send(socket, generate, argument))
#endif
#ifndef PSOCK_READBUF_LEN
#define PSOCK_READBUF_LEN(socket, length) PSOCK_WAIT_THREAD(socket, psock_readbuf_len(socket, length))
#endif
#ifndef PSOCK_READBUF
#define PSOCK_READBUF(socket) PSOCK_READBUF_LEN(socket, 1)
#endif
#ifndef PSOCK_READTO
#define PSOCK_READTO(socket, last) PSOCK_WAIT_THREAD(socket, psock_readto(socket, last))
#endif
