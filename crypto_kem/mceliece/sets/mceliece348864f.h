/* mceliece348864f */
#define MCE_SEMI_SYSTEMATIC 1
#include "mceliece348864.h"
