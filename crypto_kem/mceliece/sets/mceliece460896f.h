/* mceliece460896f */
#define MCE_SEMI_SYSTEMATIC 1
#include "mceliece460896.h"
