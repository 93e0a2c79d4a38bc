// rules: all
unsigned short generate(void *argument);
PT_THREAD(child(struct pt *pt));
int length(void);

PT_THREAD(correct(struct psock *socket)) // points: 8
{
    static struct pt inner;
    PSOCK_BEGIN(socket);
    PSOCK_WAIT_UNTIL(socket, PSOCK_NEWDATA(socket));
    PSOCK_READTO(socket, '\n');
    PSOCK_READBUF(socket);
    PSOCK_READBUF_LEN(socket, 4);
    if (PSOCK_DATALEN(socket) == 0)
        PSOCK_CLOSE_EXIT(socket);
    PSOCK_SEND(socket, "ok", 2);
    PSOCK_SEND_STR(socket, "ok");
    PSOCK_GENERATOR_SEND(socket, generate, socket);
    PT_INIT(&inner);
    PSOCK_WAIT_THREAD(socket, child(&inner));
    PSOCK_CLOSE(socket);
    PSOCK_END(socket);
}

PT_THREAD(faulty(struct psock *socket)) // points: 1
{
    int size; // expect: local-across-await
    PSOCK_BEGIN(socket);
    size = length();
    PSOCK_SEND(socket, "some text", size);
    PSOCK_END(socket);
}
