"""What the library and the package keep between calls."""

from ._kernels import forget_kernels
from ._library import library, turn
from ._scratch import forget_pools
from ._shared_memory import keep_until_done


def release_resources() -> None:
    """Gives back the workspace on every device, and the kernels. Work that is enqueued still completes.

    Later calls allocate and load what they need again.
    """
    with turn:
        library.clblasReleaseResources()
        forget_kernels()
        forget_pools()
        keep_until_done(())
