/* Stands in for unyield.hpp of either edition. */
#undef reenter
#undef yield
#undef fork
