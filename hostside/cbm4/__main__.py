"""`python -m cbm4` is `cbm4`."""

import sys

from cbm4.cli import main

sys.exit(main())
