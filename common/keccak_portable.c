/* Keccak-f[1600] on plain 64-bit lanes. Lane (x, y) is lanes[x + 5 * y]. */
#include "bytes.h"
#include "keccak.h"

#define ROUNDS 24

/* The rotations of rho, in the order in which pi visits the lanes: triangular numbers mod 64. */
static const uint8_t rho_offsets[24] = {1,  3,  6,  10, 15, 21, 28, 36, 45, 55, 2,  14,
                                        27, 41, 56, 8,  25, 43, 62, 18, 39, 61, 20, 44};

/* The orbit of lane (1, 0) under pi, which takes (x, y) to (y, 2x + 3y). */
static const uint8_t pi_orbit[24] = {10, 7,  11, 17, 18, 3, 5,  16, 8,  21, 24, 4,
                                     15, 23, 19, 13, 12, 2, 20, 14, 22, 9,  6,  1};

/* `count` is 1 to 63. */
CBM4_INLINE uint64_t rotate(uint64_t lane, unsigned count)
{
    return lane << count | lane >> (64 - count);
}

CBM4_INLINE void theta(uint64_t *lanes)
{
    uint64_t parity[5];
    for (unsigned x = 0; x < 5; x++) {
        parity[x] = lanes[x] ^ lanes[x + 5] ^ lanes[x + 10] ^ lanes[x + 15] ^ lanes[x + 20];
    }
    for (unsigned x = 0; x < 5; x++) {
        uint64_t effect = parity[x == 0 ? 4 : x - 1] ^ rotate(parity[x == 4 ? 0 : x + 1], 1);
        for (unsigned i = x; i < KECCAK_LANES; i += 5) {
            lanes[i] ^= effect;
        }
    }
}

CBM4_INLINE void rho_and_pi(uint64_t *lanes)
{
    uint64_t moving = lanes[1];
    for (unsigned i = 0; i < sizeof pi_orbit; i++) {
        uint64_t displaced = lanes[pi_orbit[i]];
        lanes[pi_orbit[i]] = rotate(moving, rho_offsets[i]);
        moving = displaced;
    }
}

CBM4_INLINE void chi(uint64_t *lanes)
{
    for (uint64_t *row = lanes; row < lanes + KECCAK_LANES; row += 5) {
        uint64_t first = row[0];
        uint64_t second = row[1];
        row[0] ^= ~second & row[2];
        row[1] ^= ~row[2] & row[3];
        row[2] ^= ~row[3] & row[4];
        row[3] ^= ~row[4] & first;
        row[4] ^= ~first & second;
    }
}

/* Takes the round constant from the shift register of algorithm 5, and returns its next state. */
CBM4_INLINE uint32_t iota(uint64_t *lanes, uint32_t shift_register)
{
    for (unsigned j = 0; j < 7; j++) {
        lanes[0] ^= (uint64_t)(shift_register & 1) << ((1U << j) - 1);
        shift_register = shift_register << 1 ^ (shift_register >> 7) * 0x171;
    }
    return shift_register;
}

void keccak_permute(uint64_t lanes[KECCAK_LANES])
{
    uint32_t shift_register = 1;
    for (unsigned round = 0; round < ROUNDS; round++) {
        theta(lanes);
        rho_and_pi(lanes);
        chi(lanes);
        shift_register = iota(lanes, shift_register);
    }
}

void keccak_add_lanes(uint64_t lanes[KECCAK_LANES], size_t first, const uint8_t *in, size_t count)
{
    for (size_t i = first; i < first + count; i++, in += KECCAK_LANE_BYTES) {
        lanes[i] ^= load32(in) | (uint64_t)load32(in + 4) << 32;
    }
}

void keccak_read_lanes(const uint64_t lanes[KECCAK_LANES], size_t first, uint8_t *out, size_t count)
{
    for (size_t i = first; i < first + count; i++, out += KECCAK_LANE_BYTES) {
        store32(out, (uint32_t)lanes[i]);
        store32(out + 4, (uint32_t)(lanes[i] >> 32));
    }
}
