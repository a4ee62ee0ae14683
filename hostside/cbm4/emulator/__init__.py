"""The emulated Cortex-M4: a bare core for calling functions, and the virtual Discovery."""
