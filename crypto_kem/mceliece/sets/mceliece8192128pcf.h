/* mceliece8192128pcf */
#define MCE_SEMI_SYSTEMATIC 1
#define MCE_CONFIRMATION 1
#include "mceliece8192128.h"
