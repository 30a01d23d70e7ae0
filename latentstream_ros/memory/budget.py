"""How the two settings that bound the memory are shared out."""

from dataclasses import dataclass

from latentstream_ros.config import MemoryConfig

_LOG_BYTES = 4e6
THIN_FROM = 0.9
"""The fill at which thinning starts. The rest takes new frames while it works."""
ROOM_TO_SPARE = 0.8
"""The fill below which there is room for what the memory can do without."""


@dataclass(frozen=True)
class Budget:
    """In bytes. The fiftieth of the RAM that is left over is for the queues."""

    tokens: float
    hsm: float
    """An HSM in the RAM outgrows the paper's budget only up to this size."""
    regions: float
    searchable: float
    """For the SigLIP cache, and any frames that are held in RAM."""
    disk: float

    @classmethod
    def of(cls, config: MemoryConfig) -> "Budget":
        ram = config.ram_mb * 1e6
        disk = config.disk_mb * 1e6 - _LOG_BYTES
        return cls(0.1 * ram, 0.08 * ram, 0.15 * ram, 0.65 * ram, disk)

    def fill(self, index_bytes: int, ram_bytes: int, disk_bytes: int) -> tuple[float, float]:
        """Of the RAM and the disk, from 0 to 1. The index counts twice: thinning copies it."""
        return (2 * index_bytes + ram_bytes) / self.searchable, disk_bytes / self.disk
