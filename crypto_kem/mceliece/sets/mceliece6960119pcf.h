/* mceliece6960119pcf */
#define MCE_SEMI_SYSTEMATIC 1
#define MCE_CONFIRMATION 1
#include "mceliece6960119.h"
