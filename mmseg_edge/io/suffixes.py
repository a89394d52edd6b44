"""Which files are images, edge maps, labels and videos, by their lower-case suffixes."""

IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp")
# Pillow needs a plugin for HEIC, but such a photo must be reported, not passed over.
PHOTO_SUFFIXES = (
    *IMAGE_SUFFIXES,
    *(".avif", ".gif", ".heic", ".heif", ".jfif", ".jp2", ".pgm", ".ppm"),
)
MAP_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".npy", ".mat")
# JPEG is missing because it cannot keep a map binary.
LABEL_SUFFIXES = (".mat", ".png", ".tif", ".tiff", ".bmp", ".gif", ".npy")
KNOWN_SUFFIXES = {*PHOTO_SUFFIXES, *MAP_SUFFIXES, *LABEL_SUFFIXES, ".pbm", ".npz"}
VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".webm", ".mkv", ".avi")
