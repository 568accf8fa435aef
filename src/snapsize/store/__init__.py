"""Results by content, and the workers that compute them. It does not know what a result means."""

# The replay lives in this package and must start without typing or msgspec, hence the late imports.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from snapsize.store.store import Store
    from snapsize.store.watched import Watched
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(name)
        from snapsize.store import store

        return getattr(store, name)


__all__ = ["Store", "Watched"]
