"""Host tools of cbm4, a library of code-based post-quantum KEMs for the Cortex-M4."""

__version__ = "0.1.0"
