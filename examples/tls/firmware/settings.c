/* A file of its own, so that the compiler cannot fold the zeros into their users. */
#include "settings.h"

const device_settings settings = {0};
