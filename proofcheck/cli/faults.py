"""One message and an exit status for whatever stops a command: bad input, the system, or Ctrl-C."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

from proofcheck import interrupts
from proofcheck.errors import ProofcheckError

BAD_INPUT = 2
_NO_MEMORY = "there is too little memory: allow the run more, or use a smaller input or fewer --jobs"
_WRITE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EBADF, errno.EIO)
# What the loader and the threading module say when they run out of memory.
_MEMORY_MESSAGES = ("failed to map segment", "cannot allocate", "cannot map zero-fill", "can't start new thread")


def complain(error: ProofcheckError) -> None:
    """Print bad input as one message on standard error."""
    from proofcheck.report.console import print_error

    print_error(error)


def prepare_streams() -> None:
    # Python gives a closed stream as None, and click then drops all output in silence.
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")  # every write fails, as it should
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", errors="replace")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every terminal has ‖ and ≤


@contextmanager
def without_tracebacks() -> Iterator[None]:
    """Any other exception is a fault of proofcheck's own, and keeps its traceback."""
    try:
        with interrupts.never_lost():
            try:
                yield
            except ProofcheckError as error:
                complain(error)
                sys.exit(BAD_INPUT)
            except click.ClickException as error:
                _show(error)
                sys.exit(error.exit_code)
    except KeyboardInterrupt:
        message, status = "interrupted", interrupts.INTERRUPTED
    except BrokenPipeError:
        message, status = "", BAD_INPUT  # a reader such as `head` has seen enough
    except Exception as error:
        if not (cause := _system_cause(error)):
            raise
        message, status = f"error: {cause}", BAD_INPUT
    else:
        return
    with suppress(OSError):
        click.echo(message, err=True, nl=bool(message))
    _drop_unwritten_output()
    sys.exit(status)


def _show(error: click.ClickException) -> None:
    from proofcheck.report.console import harmless_lines

    shown = io.StringIO()
    error.show(shown)
    click.echo(harmless_lines(shown.getvalue()), err=True, nl=False)


def _system_cause(error: Exception) -> str:
    if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
        return _NO_MEMORY
    if isinstance(error, ImportError | RuntimeError) and any(text in str(error).lower() for text in _MEMORY_MESSAGES):
        return _NO_MEMORY
    if isinstance(error, OSError) and error.errno in _WRITE_ERRORS and error.filename is None:
        return f"cannot write the output: {'it is closed' if error.errno == errno.EBADF else error.strerror}"
    if isinstance(error, OSError):
        return f"the system refused: {error}"
    earlier = error.__cause__ or error.__context__  # cleaning up after such a fault may fail in its turn
    return _NO_MEMORY if isinstance(earlier, Exception) and _system_cause(earlier) == _NO_MEMORY else ""


def _drop_unwritten_output() -> None:
    """Python would try it again at exit, and then print the error and change the status."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
