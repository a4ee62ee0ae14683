/* mceliece8192128pc */
#define MCE_CONFIRMATION 1
#include "mceliece8192128.h"
