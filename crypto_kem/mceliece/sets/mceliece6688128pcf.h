/* mceliece6688128pcf */
#define MCE_SEMI_SYSTEMATIC 1
#define MCE_CONFIRMATION 1
#include "mceliece6688128.h"
