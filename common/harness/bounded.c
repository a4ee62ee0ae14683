/* Classic McEliece on the Discovery, where the public key is never in RAM. */
#include "meter.h"
#include "shared.h"

#if HARNESS_PK != HARNESS_PK_IN_RAM
#include "compiler.h"
#include "env.h"
#include "wipe.h"

#define ROW_ORDER 0

#if HARNESS_SCRATCH_IN_RAM
static HAL_SRAM uint8_t scratch_ram[MCE_SCRATCH_BYTES];
#define SCRATCH_RAM_BYTES MCE_SCRATCH_BYTES
#else
#define SCRATCH_RAM_BYTES 0
#endif
#define KEYPAIR_RAM_BYTES (sizeof harness_workspace.keypair + SCRATCH_RAM_BYTES)

/* Apart from the workspace, since key generation feeds it. */
static CBM4_NAME(crypto_kem_enc_stream) stream;
static harness_cost stream_cost;

int harness_enc_begin(void)
{
    meter_span span;
    meter_open_account(&stream_cost, NULL, sizeof stream);
    meter_begin(&span);
    int status = CBM4_NAME(enc_init)(&stream, ROW_ORDER, &harness_env);
    meter_end(&span, &stream_cost);
    return status;
}

int harness_enc_update(const uint8_t *pk_piece, size_t length)
{
    meter_span span;
    meter_begin(&span);
    int status = CBM4_NAME(enc_update)(&stream, pk_piece, length);
    meter_end(&span, &stream_cost);
    return status;
}

int harness_enc_end(uint8_t *ct, uint8_t *ss, harness_cost *cost)
{
    meter_span span;
    meter_begin(&span);
    int status = CBM4_NAME(enc_final)(&stream, ct, ss);
    meter_end(&span, &stream_cost);
    if (cost) {
        *cost = stream_cost;
    }
    return status;
}

void harness_enc_abandon(void)
{
    CBM4_NAME(enc_abort)(&stream);
}

static int find_room(flash_area *scratch, flash_area *pk, size_t pk_bytes)
{
    CBM4_TRY(flash_borrow(scratch, MCE_SCRATCH_BYTES - SCRATCH_RAM_BYTES, pk, pk_bytes));
#if HARNESS_SCRATCH_IN_RAM
    scratch->storage = CBM4_NAME(ram_storage)(scratch_ram);
#endif
    return CBM4_OK;
}

/* Adds to `cost`. */
static int generate(const cbm4_sink *pk, uint8_t *sk, const uint8_t *seed,
                    const cbm4_storage *scratch, harness_cost *cost)
{
    const cbm4_sink paused = meter_paused_sink(pk);
    meter_span span;
    hal_watchdog_feed();
    meter_begin(&span);
    int status = CBM4_NAME(keypair_to_sink)(pk ? &paused : NULL, NULL, sk, seed, scratch,
                                            &harness_workspace.keypair, &harness_env);
    meter_end(&span, cost);
    return status;
}

int harness_keypair(const cbm4_sink *pk, uint8_t *sk, harness_cost *cost)
{
    harness_cost spare;
    flash_area scratch, unused;
    cost = meter_open_account(cost, &spare, KEYPAIR_RAM_BYTES);
    CBM4_TRY(find_room(&scratch, &unused, 0));
    return generate(pk, sk, NULL, &scratch.storage, cost);
}

/* Where an exchange's public key goes: to `copy`, and into flash or else the open stream. */
typedef struct {
    const cbm4_sink *copy;
    flash_writer *flash;
    int status;
} pk_route;

static int route_piece(void *context, const uint8_t *data, size_t length)
{
    pk_route *route = context;
    if (route->copy && route->copy->write(route->copy->context, data, length) != 0) {
        return CBM4_ERROR_SINK;
    }
    route->status =
        route->flash ? flash_append(route->flash, data, length) : harness_enc_update(data, length);
    return route->status;
}

static int generate_along(pk_route *route, harness_exchange *exchange, const uint8_t *seed,
                          const cbm4_storage *scratch)
{
    const cbm4_sink sink = {route_piece, route};
    int status = generate(&sink, exchange->sk, seed, scratch, &exchange->keypair);
    return route->status != CBM4_OK ? route->status : status;
}

static int exchange_through_flash(harness_exchange *exchange)
{
    flash_area scratch, pk;
    CBM4_TRY(find_room(&scratch, &pk, KEM_PK_BYTES));
    flash_writer writer = {.area = &pk, .remaining = KEM_PK_BYTES};
    pk_route route = {exchange->pk_copy, &writer, CBM4_OK};
    CBM4_TRY(generate_along(&route, exchange, NULL, &scratch.storage));
    exchange->pk = pk.memory;
    return harness_enc(exchange->ct, exchange->ss, pk.memory, &exchange->enc);
}

/* The stream draws its randomness before key generation runs. Drawing the seed still earlier keeps
 * the order, and so the bytes, of two separate calls. */
static int stream_new_key(harness_exchange *exchange, uint8_t seed[MCE_SEED_BYTES])
{
    flash_area scratch, unused;
    pk_route route = {exchange->pk_copy, NULL, CBM4_OK};
    CBM4_TRY(find_room(&scratch, &unused, 0));
    CBM4_TRY(env_random(&harness_env, seed, MCE_SEED_BYTES));
    CBM4_TRY(harness_enc_begin());
    CBM4_TRY(generate_along(&route, exchange, seed, &scratch.storage));
    return harness_enc_end(exchange->ct, exchange->ss, &exchange->enc);
}

int harness_keypair_and_enc(harness_exchange *exchange)
{
    exchange->pk = NULL;
    meter_open_account(&exchange->keypair, NULL, KEYPAIR_RAM_BYTES);
    meter_open_account(&exchange->enc, NULL, 0);
    if (HARNESS_PK == HARNESS_PK_IN_FLASH && exchange->keep_pk) {
        return exchange_through_flash(exchange);
    }
    uint8_t seed[MCE_SEED_BYTES];
    int status = stream_new_key(exchange, seed);
    harness_enc_abandon();
    wipe(seed, sizeof seed);
    return status;
}
#endif
