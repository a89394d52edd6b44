"""An edge map in, a picture out."""
