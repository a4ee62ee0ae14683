/* mceliece348864pc */
#define MCE_CONFIRMATION 1
#include "mceliece348864.h"
