"""The trusted bridge from claims to the kernel."""
