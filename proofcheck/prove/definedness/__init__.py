"""Whether a step's sides are defined nowhere. This can withdraw a verdict, but never make one."""
