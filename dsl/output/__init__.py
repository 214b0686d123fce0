"""What the front ends share for showing a result, and for writing it to a file."""
