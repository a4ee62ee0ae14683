#include "exchange.h"

const char *exchange_error_text(int status)
{
    switch (status) {
    case CBM4_OK:
        return "no error";
    case CBM4_ERROR_PADDING:
        return "a padding bit of the key or the ciphertext is set";
    case CBM4_ERROR_RANDOM:
        return "the random source failed";
    case CBM4_ERROR_CANCELLED:
        return "the exchange was cancelled";
    case CBM4_ERROR_SINK:
        return "the exchange could not be sent";
    case CBM4_ERROR_KEY:
        return "the key is not one of " CBM4_SET_NAME;
    case CBM4_ERROR_SOURCE:
        return "the exchange was cut short";
    case CBM4_ERROR_VERSION:
        return "the other side does not speak version 1 of the exchange";
    case CBM4_ERROR_SET:
        return "the offer names a set other than " CBM4_SET_NAME;
    case CBM4_ERROR_TRUST:
        return "the two sides disagree on whether the key is pinned or signed";
    case CBM4_ERROR_PIN:
        return "the key is not the pinned one";
    case CBM4_ERROR_SIGNATURE:
        return "the signature does not match the key";
    case CBM4_ERROR_EPHEMERAL:
        return "keys of " CBM4_SET_NAME " are for one use, and cannot be pinned";
    default:
        return "an unknown error";
    }
}
