"""The images that one terminal holds, and the memory that all terminals share."""

import itertools
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from tuios_py.images.geometry import Fit
from tuios_py.images.limits import PANE_BYTES, PANE_IMAGES, PANE_PLACEMENTS, TOTAL_BYTES
from tuios_py.images.picture import Picture


@dataclass(eq=False)
class Image:
    picture: Picture
    is_alternate: bool
    """Each screen has its own images, and its own ids."""
    id: int = 0
    number: int = 0
    placements: dict[int, "Placement"] = field(default_factory=dict)


@dataclass(eq=False)
class Placement:
    serial: int
    """What its slices call it. None is used twice, so a deleted one's slices show nothing."""
    image: Image
    fit: Fit
    id: int = 0
    z: int = 0
    is_text: bool = False
    is_virtual: bool = False
    """It has no slices, and shows wherever placeholders name it."""

    @property
    def order(self) -> tuple[int, int, int]:
        """From back to front. At one z, kitty's protocol puts the lower id behind."""
        return self.z, -1 if self.is_text else self.image.id or 1 << 32, self.serial


class Budget:
    """Counts the pictures of several stores, and has the oldest go when there are too many."""

    def __init__(self, limit: int = TOTAL_BYTES) -> None:
        self.size = 0
        self._limit = limit
        self._owners: dict[Image, Store] = {}
        self._keys: Counter[str] = Counter()

    def holds(self, key: str) -> bool:
        return key in self._keys

    def add(self, image: Image, store: "Store") -> None:
        self._owners[image] = store
        self._keys[image.picture.key] += 1
        self.size += len(image.picture.data)
        while self.size > self._limit:
            oldest, owner = next(iter(self._owners.items()))
            owner.remove_image(oldest)
            if owner is not store:
                owner.on_evicted()

    def remove(self, image: Image) -> None:
        del self._owners[image]
        self.size -= len(image.picture.data)
        self._keys[key := image.picture.key] -= 1
        if not self._keys[key]:
            del self._keys[key]


# Of all this process's panes.
BUDGET = Budget()


class Store:
    def __init__(self, limit: int = PANE_BYTES) -> None:
        self.images: dict[Image, None] = {}  # the oldest first
        self.placements: dict[int, Placement] = {}
        self.last_serial = 0
        self.size = 0
        self.on_evicted: Callable[[], None] = lambda: None
        self._limit = limit
        self._budget: Budget | None = None
        self._by_id: dict[tuple[bool, int], Image] = {}

    def join(self, budget: Budget | None) -> None:
        """Count in this budget from now on, and no longer in the last."""
        if self._budget:
            for image in self.images:
                self._budget.remove(image)
        self._budget = budget
        if budget:
            for image in list(self.images):
                budget.add(image, self)

    def find(self, is_alternate: bool, id: int, number: int = 0) -> Image | None:
        """By its id, or else the newest with that number."""
        if id or not number:
            return self._by_id.get((is_alternate, id))
        wanted = is_alternate, number
        return next(
            (i for i in reversed(self.images) if (i.is_alternate, i.number) == wanted), None
        )

    def free_id(self, is_alternate: bool) -> int:
        return next(id for id in itertools.count(1) if (is_alternate, id) not in self._by_id)

    def add_image(self, image: Image) -> None:
        if old := self.find(image.is_alternate, image.id):
            self.remove_image(old)
        self.images[image] = None
        self.size += len(image.picture.data)
        if image.id:
            self._by_id[image.is_alternate, image.id] = image
        while len(self.images) > 1 and (self.size > self._limit or len(self.images) > PANE_IMAGES):
            self.remove_image(next(iter(self.images)))
        if self._budget:
            self._budget.add(image, self)

    def remove_image(self, image: Image) -> None:
        if image in self.images:
            for serial in image.placements:
                del self.placements[serial]
            image.placements.clear()
            del self.images[image]
            self._by_id.pop((image.is_alternate, image.id), None)
            self.size -= len(image.picture.data)
            if self._budget:
                self._budget.remove(image)

    def next_serial(self) -> int:
        self.last_serial += 1
        return self.last_serial

    def add_placement(self, placement: Placement) -> None:
        """It replaces one of the same image and id. So does a virtual one that has no id."""
        image = placement.image
        if placement.id or placement.is_virtual:
            for old in list(image.placements.values()):
                if old.id == placement.id and (old.id or old.is_virtual):
                    del self.placements[old.serial], image.placements[old.serial]
        self.placements[placement.serial] = image.placements[placement.serial] = placement
        if len(self.placements) > PANE_PLACEMENTS:
            self.remove_placement(next(iter(self.placements.values())))

    def remove_placement(self, placement: Placement, frees: bool = False) -> None:
        """An image that is placed no more goes too if `frees`, or if nothing could name it."""
        image = placement.image
        if self.placements.pop(placement.serial, None):
            del image.placements[placement.serial]
            if not image.placements and (frees or not image.id):
                self.remove_image(image)

    def clear(self) -> None:
        for image in list(self.images):
            self.remove_image(image)
