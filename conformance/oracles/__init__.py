"""Checks of the shipped languages against lexers that others wrote, since Gram's own two can be wrong together."""
