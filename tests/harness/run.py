#!/usr/bin/env python3
"""Runs the live tests, off the network. It takes the options of unittest, such as `-k gemini`."""

import sys
import unittest
from pathlib import Path

from isolation import leave_the_network

if __name__ == "__main__":
    leave_the_network()
    here = str(Path(__file__).parent)
    unittest.main(module=None, argv=[sys.argv[0], "discover", "-v", "-s", here, *sys.argv[1:]])
