"""TeX, run as far as is needed to find its displays and to expand their macros."""
