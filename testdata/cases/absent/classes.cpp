// rules: all
// Namespaces, templates and base classes of absent libraries.
#include <absent/net.hpp> // expect-incomplete (harmless)
#include "co.h"

using namespace net::literals;
using net::ip::tcp;
namespace io = net::io;

namespace app {

class APP_EXPORT Session : public net::Handler<Session>, private Counted {
    APP_OBJECT
public:
    explicit Session(tcp::socket socket) : net::Handler<Session>(1), socket_(std::move(socket)) {}
    int run(const net::error_code &error, std::size_t length) override;

    int echo() // points: 1
    {
        String line; // expect: local-across-await
        CO_BEGIN(&state_);
        line = Serial.readStringUntil('\n');
        CO_WAIT(&state_, this->ready() && inherited_flag);
        Serial.println(line);
        CO_END(&state_);
    }

private:
    tcp::socket socket_;
    net::Buffer<byte, BUFFER_SIZE> buffer_;
    std::vector<net::Header> headers_;
    static const int limit = NET_LIMIT;
    byte scratch_[limit];
    co state_;
};

int Session::run(const net::error_code &error, std::size_t length) // points: 2
{
    std::size_t total = 0; // expect: local-across-await
    int filled;
    CO_BEGIN(&state_);
    socket_.read(filled);
    total = length + filled;
    io::async_write(socket_, net::buffer<char>(buffer_.data(), length), [this](net::error_code failure) { log(failure); });
    CO_PAUSE(&state_);
    if (error == net::error::eof || document["key"].as<int>() > 3)
        return -1;
    socket_.read(filled);
    for (auto &header : headers_)
        header.check(filled);
    total += static_cast<net::size_type>(filled);
    CO_PAUSE(&state_);
    CO_END(&state_);
}

} // namespace app

Servo arm(SERVO_PIN, 2);
co sweeping;

int sweep() // points: 1
{
    auto started = millis(); // expect: reset-every-poll
    byte angle = 0; // expect: local-across-await
    CO_BEGIN(&sweeping);
    for (angle = 0; angle < 180; angle++) {
        arm.write(angle);
        Gpio<3>::set(new Pulse(angle), Timer::Mode::once);
        CO_WAIT(&sweeping, millis() - started > 20);
    }
    CO_END(&sweeping);
}

// The class itself is in the absent header.
int Sensor::sample() // points: 1
{
    int sum = 0; // expect: local-across-await
    CO_BEGIN(&state);
    sum = this->read();
    CO_PAUSE(&state);
    last = sum;
    CO_END(&state);
}

// The compiler drops these loops whole, and says nothing.
int over_a_range(co *c, Panel panel) // points: 2
{
    int shown = 0; // expect: local-across-await
    CO_BEGIN(c);
    for (const Widget &widget : panel.widgets) {
        shown += widget.height;
        CO_PAUSE(c);
    }
    for (auto w : all())
        CO_PAUSE(c);
    CO_END(c);
}

// As Arduino's -fpermissive allows.
enum status { RUNNING, DONE };
#define LEAVE(failed) do { return (failed) ? 2 : 1; } while (0)
#define REST(c) do { (c)->at = __LINE__; return RUNNING; case __LINE__:; } while (0)

status returns_a_number(co *c) // points: 1
{
    int tries = 0; // expect: local-across-await
    CO_BEGIN(c);
    tries++;
    REST(c);
    synchronized { Bus::kick(); }
    if (Bus::is_busy())
        LEAVE(Bus::error());
    if (tries > 3)
        return 1;
    }
    return DONE;
}
