#include "../include/relay.h"

bool Relay::is_late() const {
    match (self.st) {
        case 2..4: return true;
        default: return false;
    }
}

void Relay::drop() {
    match (self.st) {
        case 1: self.first.drop();
        case 2, 3: self.second.drop();
        default: {}
    }
}
