"""Rewrites measured tables. Arguments, if any, name the measurements to run."""

import sys

from scripts import load_scripts, script_names

BY_NAME_ONLY = ("host_times",)
"""These depend on the machine and its load. All others give the same figures on every run."""

if __name__ == "__main__":
    names = sys.argv[1:] or [name for name in script_names("measure") if name not in BY_NAME_ONLY]
    for measurement in load_scripts("measure", names):
        measurement.main()
