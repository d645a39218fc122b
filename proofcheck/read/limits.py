"""Limits on input, set well above real documents."""

FILE_BYTES = 20_000_000  # one document or included file
NOTEBOOK_BYTES = 200_000_000  # notebooks carry their pictures
INCLUDES = 2_000  # files read for one document
INCLUDE_DEPTH = 30
EXPANSION = 100_000  # tokens that one use of a macro may produce
DOCUMENT_EXPANSION = 3_000_000  # and that all uses in a document may
DISPLAY_TOKENS = 200_000
NESTING = 100  # brackets, braces and scripts inside each other
UNCLOSED = 5  # searches to the end of a file for a closing token, after which they are cut short
EXPONENT = 10_000  # a constant exponent, or the product of nested ones
DIGITS = 1_000  # in one number
