/* mceliece460896pcf */
#define MCE_SEMI_SYSTEMATIC 1
#define MCE_CONFIRMATION 1
#include "mceliece460896.h"
