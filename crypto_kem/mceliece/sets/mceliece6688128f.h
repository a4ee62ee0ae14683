/* mceliece6688128f */
#define MCE_SEMI_SYSTEMATIC 1
#include "mceliece6688128.h"
