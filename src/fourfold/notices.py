"""Notices for the person who is waiting. Unless logging is set up, they go to standard error."""

import logging

notice = logging.getLogger("fourfold").warning
