# Builds the examples for the STM32F4 Discovery as a product would: from a vendored directory,
# with the compiler alone. It needs `cbm4` (pip install ..) and arm-none-eabi-gcc.
CBM4 ?= cbm4
BUILD ?= ../build/examples
STREAMING_SET ?= mceliece8192128f
BAUD ?= 38400

CFLAGS = -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 -std=gnu99 -O2 \
         -Wall -Wextra -Wshadow -Werror -ffunction-sections -fdata-sections -DHAL_BAUD=$(BAUD)
LDFLAGS = -nostartfiles --specs=nano.specs -Wl,--gc-sections -L../ldscripts -Tstm32f4discovery.ld
BOARD = -I../common/hal -I../common/hal/stm32f4 ../common/hal/*.c ../common/hal/stm32f4/*.c
KEY_STORE = -I../common/keystore ../common/keystore/*.c

# $(call image,<set>,<further sources>,<options of cbm4 vendor>)
define image
	$(CBM4) vendor $(3) $(1) $(BUILD)/$(1)
	arm-none-eabi-gcc $(CFLAGS) $(LDFLAGS) -I$(BUILD)/$(1) $(BUILD)/$(1)/*.[cS] $(BOARD) $(2) \
	    $@.c -o $(BUILD)/$@.elf
	arm-none-eabi-objcopy -O binary $(BUILD)/$@.elf $(BUILD)/$@.bin
endef

.PHONY: all bare_qcmdpc flash_resident_key streaming
all: bare_qcmdpc flash_resident_key streaming

bare_qcmdpc:
	$(call image,qcmdpc80,,--impl m4f-nocache)

flash_resident_key:
	$(call image,mceliece348864,$(KEY_STORE))

streaming:
	$(call image,$(STREAMING_SET))
