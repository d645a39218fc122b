"""What tells a slip from a step that rests on something unread."""

from proofcheck.review.slips.excuses import may_be_right
from proofcheck.review.slips.mending import likeliest_mending
from proofcheck.review.slips.unmended import is_odd_one_out, why_false

__all__ = ["is_odd_one_out", "likeliest_mending", "may_be_right", "why_false"]
