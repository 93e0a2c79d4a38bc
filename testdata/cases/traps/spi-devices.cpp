// rules: lock-not-released
// modm's drivers share a bus. Its end macro has a default for a state that no suspension leaves.
#define BEGIN() switch (at) { case 0:
#define UNTIL(test) do { at = __LINE__; case __LINE__: if (!(test)) return 1; } while (0)
#define FINISH() do { at = 0; return 0; } while (0)
#define END() FINISH(); default: return -1; }

template <class Spi> struct SpiDevice { bool acquireMaster(); bool releaseMaster(); };

template <class Spi> struct Sensor : SpiDevice<Spi> {
    int at;

    int write() {
        BEGIN();
        UNTIL(this->acquireMaster());
        UNTIL(Spi::transfer(1));
        if (this->releaseMaster())
            Spi::deselect();
        END();
    }

    int read(int length) {
        BEGIN();
        UNTIL(this->acquireMaster());
        if (length == 0)
            FINISH(); // expect: lock-not-released
        UNTIL(Spi::transfer(length));
        this->releaseMaster();
        END();
    }
};
