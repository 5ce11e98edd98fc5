"""The steps by which `tasks.release` builds a release."""
