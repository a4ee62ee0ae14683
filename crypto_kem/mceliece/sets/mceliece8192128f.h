/* mceliece8192128f */
#define MCE_SEMI_SYSTEMATIC 1
#include "mceliece8192128.h"
